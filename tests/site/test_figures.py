"""The lessons' own interactive figures, in the built site."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from estimation import coin_likelihood

DOCS = Path(__file__).parents[2] / "docs"
LESSONS = [f"lessons/{file.stem}/" for file in sorted(DOCS.glob("lessons/*.md"))]
CONTROL = ".fig-controls :is(input:not([type=radio]), :checked, button:enabled)"


def ready(figure):
    figure.scroll_into_view_if_needed()
    expect(figure).to_have_attribute("data-ready", "")
    return figure


@pytest.mark.parametrize("path", ["", *LESSONS])
def test_every_figure_fits_a_phone_and_changes_on_a_key_press(visit, path):
    page = visit(path, width=375)
    figures = page.locator("figure.interactive").all()
    assert figures
    for figure in map(ready, figures):
        name = figure.get_attribute("id")
        controls = figure.locator(".fig-controls").bounding_box()
        assert controls["y"] + controls["height"] - figure.bounding_box()["y"] <= 667, name

        drawing = figure.locator(".fig-panels")
        before = drawing.inner_html()
        control = figure.locator(CONTROL).first
        is_slider = control.get_attribute("type") in ("range", "radio")
        at_end = is_slider and control.input_value() == control.get_attribute("max")
        control.press(("ArrowLeft" if at_end else "ArrowRight") if is_slider else "Space")
        page.wait_for_function(
            "([drawing, before]) => drawing.innerHTML !== before",
            arg=[drawing.element_handle(), before],
            timeout=5000,
        )
    assert page.faults == []


def test_a_readout_matches_the_package(visit):
    figure = ready(visit("lessons/what-is-estimation/").locator("#figure-candidate_coins"))
    slider = figure.get_by_role("slider")
    slider.fill(str(int(slider.get_attribute("max")) * 3 // 5))
    expect(slider).to_have_attribute("aria-valuetext", re.compile(r"0\.[56]\d*"))
    p = float(slider.get_attribute("aria-valuetext"))
    shown = figure.locator(".fig-readout b").first.inner_text()
    assert float(shown) == pytest.approx(coin_likelihood(p, 9, 3), rel=0.01)


def test_the_default_frame_shows_without_javascript(visit):
    figure = visit("lessons/priors/", javascript=False).locator("figure.interactive").first
    expect(figure.locator("svg").first).to_be_visible()
    expect(figure.locator(".fig-controls")).to_be_hidden()
