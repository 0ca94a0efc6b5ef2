"""The stylesheet, scripts and fonts that pages load, and the notices that go with them."""

import re
from collections.abc import Callable
from importlib.metadata import distribution
from importlib.resources import files

from textbook.deno import BROWSER, deno, package_folder
from textbook.render.fonts import maths_fonts, text_fonts
from textbook.workshop import Workshop

_SCRIPTS = ("main", "search", "practice")
_STYLESHEETS = (
    *("theme", "layout", "contents", "search"),
    *("prose", "asides", "code", "maths", "revision", "home"),
    *("figures/colours", "figures/panels", "figures/marks", "figures/tray", "figures/controls"),
    *("questions", "practice", "labs", "print"),
)
_BUNDLED = {
    "KaTeX (styles and fonts)": "katex",
    "MiniSearch": "minisearch",
    "Source Serif 4": "@fontsource/source-serif-4",
    "Source Sans 3": "@fontsource/source-sans-3",
    "Source Code Pro": "@fontsource/source-code-pro",
}
_RULE = re.compile(r"([^{}]+)\{[^{}]*\}")
# Material's rules for text are kept. Those for its header, drawer, blog and so on have no use here.
_UNUSED_SELECTOR = re.compile(
    r"\.(?!md-typeset\b|md-toggle\b|footnote)[a-z]|details|summary|\[dir=rtl"
)


def start_assets(workshop: Workshop) -> Callable[[], dict[str, bytes]]:
    """Starts making the files of `assets/`. Call the result to wait for them."""
    fonts = [workshop.submit(f"assets/{job.__name__}", job) for job in (text_fonts, maths_fonts)]
    code = workshop.submit("assets/browser_code", _browser_code)

    def assets() -> dict[str, bytes]:
        made = dict(code())
        for job in fonts:
            rules, font_files = job()
            made["book.css"] = rules.encode() + made["book.css"]
            made |= font_files
        return made

    return assets


def _browser_code() -> dict[str, bytes]:
    made = {
        f"{name}.js": deno("bundle", "--minify", "--platform=browser", str(BROWSER / f"{name}.ts"))
        for name in _SCRIPTS
    }
    ours = "".join((BROWSER / f"styles/{name}.css").read_text("utf-8") for name in _STYLESHEETS)
    made["book.css"] = _material_css() + re.sub(
        r"/\*.*?\*/|(?<=[{};,])\n|^ +", "", ours, flags=re.S | re.M
    )
    made["notices.txt"] = _notices()
    return {name: text.encode() for name, text in made.items()}


def _material_css() -> str:
    folder = files("material") / "templates" / "assets" / "stylesheets"
    sheet = next(f for f in folder.iterdir() if re.fullmatch(r"main\..*\.css", f.name))

    def if_used(rule: re.Match[str]) -> str:
        selectors = re.split(r",(?![^(]*\))", rule[1])
        kept = [selector for selector in selectors if not _UNUSED_SELECTOR.search(selector)]
        has_icon = "data:image" in rule[0]
        return ",".join(kept) + rule[0][len(rule[1]) :] if kept and not has_icon else ""

    css = re.sub(
        r'@charset "[^"]*";|@keyframes[^{]*\{(?:[^{}]*\{[^{}]*\})*\}', "", sheet.read_text("utf-8")
    )
    return re.sub(r"@media[^{]*\{\}", "", _RULE.sub(if_used, css))


def _notices() -> str:
    licences = {
        "Material for MkDocs": distribution("mkdocs-material").read_text("licenses/LICENSE")
    }
    for title, package in _BUNDLED.items():
        licences[title] = next(package_folder(package).glob("LICENSE*")).read_text("utf-8")
    return "\n\n".join(f"{title}\n{'=' * len(title)}\n\n{text}" for title, text in licences.items())
