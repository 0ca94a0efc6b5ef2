"""Turns matplotlib's SVG into a light one that takes its colours and type from the page."""

import re
from hashlib import sha256
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from textbook.problems import AuthorError

# Each of matplotlib's colours, by its value, with its name and the CSS variable that replaces it.
COLOURS = {
    "#1f77b4": ("C0", "posterior"),
    "#ff7f0e": ("C1", "group2"),
    "#2ca02c": ("C2", "prior"),
    "#d62728": ("C3", "likelihood"),
    "#9467bd": ("C4", "violet"),
    "#daa520": ("goldenrod", "data"),
    "#808080": ("grey", "grey"),
    "#000000": ("black", "ink"),
    "#ffffff": ("white", "paper"),
}
_NAMESPACE = re.compile(r' xmlns(?::\w+)?="[^"]*"|xlink:(?=href=")|<metadata>.*?</metadata>', re.S)
_GEOMETRY = ("d", "x", "y", "width", "height")


def themed(svg: str, size: str) -> str:
    """`size` is the class by which the stylesheet picks one drawing of a plot."""
    root = ElementTree.fromstring(_NAMESPACE.sub("", svg))
    for parent in root.findall(".//style/.."):  # it would style the whole page
        parent.clear()
    for element in root.iter():
        _lighten(element)
    for group in root.iter("g"):
        _share_style(group)
    root.attrib = {"class": size, "viewBox": root.attrib["viewBox"], "aria-hidden": "true"}
    return _own_ids(ElementTree.tostring(root, encoding="unicode"))


def _lighten(element: Element) -> None:
    element.tail = None
    if len(element):
        element.text = None
    if element.tag == "g":
        element.attrib.pop("id", None)
    for name in _GEOMETRY:
        if value := element.get(name):
            rounded = re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.1f}", value)
            element.set(name, re.sub(r"\.0\b|\s+(?=[A-Za-z]|$)|(?<=[A-Z]) ", "", rounded))
    if element.get("transform", "").startswith("rotate(-0 "):
        del element.attrib["transform"]
    if style := element.get("style"):
        style = re.sub(r"font[\w-]*:[^;]*;? ?", "", style)
        element.set("style", re.sub(r"#[0-9a-f]{6}", _variable, style))


def _variable(colour: re.Match[str]) -> str:
    if colour[0] not in COLOURS:
        names = ", ".join(name for name, _ in COLOURS.values())
        raise AuthorError(f"this plot's colour {colour[0]} cannot follow the theme. Use {names}.")
    return f"var(--{COLOURS[colour[0]][1]})"


def _share_style(group: Element) -> None:
    """Says once what the hundreds of points of a scatter plot have in common."""
    styles = {point.get("style") for point in group}
    if len(styles) == 1 and all(point.tag == "use" and "style" in point.attrib for point in group):
        for point in group:
            group.set("style", point.attrib.pop("style"))


def _own_ids(svg: str) -> str:
    """Matplotlib gives the same id to like shapes in different plots, which share a page here."""
    prefix = sha256(svg.encode()).hexdigest()[:5]
    for number, name in enumerate(re.findall(r'<\w+ id="([^"]+)"', svg)):
        svg = svg.replace(name, f"p{prefix}{number}")
    return svg
