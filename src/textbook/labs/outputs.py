"""A cell's outputs as HTML. Only plots and pandas' tables are markup; all else stays text."""

import re
from dataclasses import dataclass
from html import escape, unescape
from typing import Any

from textbook.labs.plots import themed
from textbook.problems import AuthorError

_DATA_FRAME = re.compile(r'<table[^>]*class="dataframe">(.*)</table>', re.S)
_PIECE = re.compile(r"\s*<(/?(?:thead|tbody|tr|th|td))\b([^<>]*)>\s*|(.[^<]*)", re.S)
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+>")


@dataclass(frozen=True)
class Output:
    html: str
    is_plot: bool = False


def output_of(output: Any) -> Output:
    """Refuses warnings, and what would differ between builds or be lost in the dark theme."""
    if output.get("name") == "stderr":
        warning = re.sub(r"^\S+:\d+: ", "", output.text.strip().partition("\n")[0])
        raise AuthorError(f"this cell warns `{warning}`. Remove the cause.")
    if output.output_type == "stream":
        return Output(_text(output.text))
    if "drawings" in (json := output.data.get("application/json", {})):
        return Output("".join(themed(svg, size) for size, svg in json["drawings"].items()), True)
    if frame := _DATA_FRAME.search(output.data.get("text/html", "")):
        return Output(_table(frame[1]))
    return Output(_text(output.data.get("text/plain", "")))


def _text(text: str) -> str:
    if _ADDRESS.search(text):
        raise AuthorError(
            "this cell shows an object's address, which changes from run to run. "
            "If it draws a plot, end it with `plt.show()`."
        )
    return f'<pre class="printed"><code>{escape(text.rstrip())}</code></pre>'


def _table(rows: str) -> str:
    def piece(match: re.Match[str]) -> str:
        tag, attributes, text = match.groups()
        if not tag:
            return escape(unescape(text))
        spans = "".join(re.findall(r' (?:row|col)span="\d+"', attributes))
        return f"<{tag}{spans}>"

    # A heading with nothing in it would be read out as one.
    rows = _PIECE.sub(piece, rows).replace("<th></th>", "<td></td>")
    return f'<div class="table"><table>{rows}</table></div>'
