"""Every example, number and formula on every page is true: `textbook check`, a page at a time."""

from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from textbook.checks.watchdog import findings, in_order
from textbook.cli import check
from textbook.project import Project
from textbook.scanner import read_page
from textbook.workers import Workers

PROJECT = Project.at(Path(__file__).parent.parent)


@pytest.fixture(scope="module")
def workers():
    with closing(Workers(PROJECT)) as workers:
        yield workers


@pytest.mark.parametrize("file", PROJECT.pages(), ids=PROJECT.relative)
def test_page_is_true(workers, file):
    page = read_page(file, PROJECT.relative(file))
    progress = workers.submit(partial(check, PROJECT, page)).result()
    if problems := in_order(findings(page, progress)):
        pytest.fail("\n".join(map(str, problems)), pytrace=False)
