"""Gives the API reference the same maths as the lessons."""

from typing import Any

from griffe import Extension, Object

from textbook.render.placeholders import hide
from textbook.scanner import Formula, scan


class DocstringMaths(Extension):
    def on_instance(self, *, obj: Object, **_: Any) -> None:
        if obj.docstring and "$" in obj.docstring.value:
            page = scan(obj.docstring.value, obj.path)
            obj.docstring.value = page.edited(
                (each.start, each.end, hide("display" if each.display else "inline", each.tex))
                for each in page.all(Formula)
            )
