"""What a page states, as far as can be told without running anything."""

import doctest
import re

from textbook.scanner import Code, Page

_NOTEBOOK = re.compile(r"---[ \t]*\n(?:(?!---).*\n)*?(?:jupytext|jupyter):")


def is_lab(page: Page) -> bool:
    return bool(_NOTEBOOK.match(page.text))


def runnable(page: Page) -> list[Code]:
    languages = ("pycon", "python") if is_lab(page) else ("pycon",)
    return [code for code in page.all(Code) if code.language in languages]


def examples_in(code: Code) -> list[doctest.Example]:
    """A block's prompts. One that doctest cannot read has none; `flaws` reports it."""
    try:
        return doctest.DocTestParser().get_examples(code.source)
    except ValueError:
        return []
