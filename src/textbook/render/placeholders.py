"""Carries maths and figures through Markdown as plain words, which nothing there can mangle.

A placeholder spells out its content in hexadecimal, so it needs no table to be read back.
"""

import re
from typing import Literal

Kind = Literal["inline", "display", "figure", "code", "output"]


def hide(kind: Kind, content: str) -> str:
    return f"zz{kind}z{content.encode().hex()}z"


def pattern(*kinds: Kind) -> str:
    """A regular expression for placeholders, with the groups `kind` and `content`."""
    return rf"zz(?P<kind>{'|'.join(kinds)})z(?P<content>[0-9a-f]*)z"


def content(placeholder: re.Match[str]) -> str:
    return bytes.fromhex(placeholder["content"]).decode()
