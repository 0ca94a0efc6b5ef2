"""Every public name is in the API reference, with an example."""

import inspect
import re
from pathlib import Path

import pytest

import estimation

REFERENCE = Path(__file__).parents[2] / "docs" / "reference"
PAGES = {page.name: page.read_text(encoding="utf-8") for page in REFERENCE.glob("*.md")}


def test_every_public_name_is_listed_once():
    listed = re.findall(r"^::: estimation\.(\w+)$", "\n".join(PAGES.values()), re.MULTILINE)
    assert sorted(listed) == sorted(estimation.__all__)


def test_the_index_links_to_every_page():
    linked = re.findall(r"\]\(([\w-]+\.md)\)", PAGES["index.md"])
    assert set(linked) == PAGES.keys() - {"index.md"}


@pytest.mark.parametrize("name", estimation.__all__)
def test_every_public_function_class_and_method_has_an_example(name):
    public = getattr(estimation, name)
    methods = inspect.getmembers(public, callable) if inspect.isclass(public) else []
    for each in [public, *(method for key, method in methods if not key.startswith("_"))]:
        _, _, examples = (inspect.getdoc(each) or "").partition("\nExamples:\n")
        assert ">>> " in examples, each
