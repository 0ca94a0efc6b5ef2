"""The figures' colours, as readers who lack one kind of cone see them."""

import re
from itertools import combinations

import numpy as np
import pytest

from textbook.deno import BROWSER
from textbook.figures import GROUPS

# Machado, Oliveira and Fernandes's matrices for linear RGB, at full severity.
VISION = {
    "typical": np.eye(3),
    "protanopia": [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    "deuteranopia": [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.011820, 0.042940, 0.968881],
    ],
}
# The two steps to Oklab, in which black and white lie 1 apart.
TO_CONES = [[0.41222, 0.53633, 0.05145], [0.21190, 0.68070, 0.10740], [0.08830, 0.28172, 0.62998]]
TO_OKLAB = [[0.21045, 0.79362, -0.00407], [1.978, -2.42859, 0.45059], [0.0259, 0.78277, -0.80868]]
ROLES = ("data", "truth", "likelihood", "prior", "posterior")


def linear_rgb(name, theme):
    variables = {}
    for sheet in ("theme", "figures/colours"):
        light, _, dark = (BROWSER / f"styles/{sheet}.css").read_text("utf-8").partition("@media")
        variables.update(re.findall(r"--([\w-]+): (.*);", light + dark * (theme == "dark")))
    value = variables[name]
    while alias := re.fullmatch(r"var\(--(.*)\)", value):
        value = variables[alias[1]]
    rgb = np.array(list(bytes.fromhex(value[1:]))) / 255
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def seen(name, theme, vision):
    return TO_OKLAB @ np.cbrt(TO_CONES @ np.clip(VISION[vision] @ linear_rgb(name, theme), 0, 1))


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("vision", VISION)
@pytest.mark.parametrize(("names", "least"), [(ROLES, 0.1), (GROUPS, 0.08)])
def test_colours_that_share_a_plot_stay_apart(names, least, vision, theme):
    for one, other in combinations(names, 2):
        distance = np.linalg.norm(seen(one, theme, vision) - seen(other, theme, vision))
        assert distance >= least, (one, other)


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("ground", ["paper", "wash"])
def test_every_colour_is_legible_as_text(ground, theme):
    def luminance(name):
        return linear_rgb(name, theme) @ [0.2126, 0.7152, 0.0722]

    for name in (*ROLES, *GROUPS, "grey"):
        darker, lighter = sorted([luminance(name), luminance(ground)])
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, name
