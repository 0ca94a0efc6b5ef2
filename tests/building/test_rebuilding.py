"""Caches never show: a rebuild gives what a first build would."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.servers import free_port, page_at, until
from textbook import workers
from textbook.jobs import JobRunner
from textbook.project import Project
from textbook.render.book import Book

ASSETS = ".cache/textbook/assets"
EDITS = {
    "page": ("docs/lessons/first.md", "# First\n", "# One\n\n$$ a \\label{earlier} $$\n"),
    "formula on the sheet": ("docs/lessons/first.md", "h / n", "h : n"),
    "figure": ("scripts/figures/lines.py", "rising", "upward"),
    "given": ("scripts/givens/tosses.py", "11, 49", "51, 99"),
    "package": (
        "src/estimation/distributions/bernoulli.py",
        "return self.p\n",
        "return self.p / 2\n",
    ),
    "navigation": ("mkdocs.yml", "first.md, lessons/second.md", "second.md, lessons/first.md"),
    "macro": ("docs/macros.tex", "\\newcommand{\\E}{\\operatorname{E}}", "\\newcommand{\\E}{Z}"),
    "glossary": ("docs/glossary.md", "#likelihood", "#how-likely"),
}


def contents(site):
    found = os.walk(site, followlinks=True)  # a server links to the browser's Python
    files = (Path(folder, name) for folder, _, names in found for name in names)
    return {str(file.relative_to(site)): file.read_bytes() for file in files}


@pytest.mark.parametrize(
    "names", [["formula on the sheet"], pytest.param(EDITS, marks=pytest.mark.sweep)]
)
def test_a_warm_build_equals_a_cold_one(book, tmp_path_factory, names):
    before = contents(book.build(strict=True))
    for name in names:
        book.edit(*EDITS[name])
        warm = contents(book.build(strict=True))
        assert warm != before, f"the edit to the {name} did not show"
        before = warm

        fresh = tmp_path_factory.mktemp("cold") / "book"
        shutil.copytree(book.root, fresh, ignore=shutil.ignore_patterns("site", ".cache"))
        if name != "page":  # fonts are slow to make and no edit touches them, so once is enough
            shutil.copytree(book.root / ASSETS, fresh / ASSETS)
        command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--quiet"]
        subprocess.run(command, cwd=fresh, check=True)
        cold = contents(fresh / "site")
        assert [file for file in cold | warm if cold.get(file) != warm.get(file)] == [], name


def test_an_edit_to_prose_leaves_the_other_chapters_alone(book, monkeypatch):
    book.build(strict=True)
    finished, finish = [], Book.finish
    monkeypatch.setattr(Book, "finish", lambda *given: (finished.append(given[1]), finish(*given)))
    book.edit("docs/lessons/second.md", "Recall", "Remember")
    assert "Remember" in (book.build(strict=True) / "lessons/second/index.html").read_text("utf-8")
    assert set(finished) == {"lessons/second.md", "formulas.md"}


def test_a_rebuild_sees_an_edit_to_whatever_a_figure_imports(book):
    book.write("words.py", "LABEL = 'rising'")
    book.edit("scripts/figures/lines.py", '"rising"', "LABEL")
    book.edit("scripts/figures/lines.py", "from textbook", "from words import LABEL\nfrom textbook")
    book.build(strict=True)
    book.write("words.py", "LABEL = 'upward'")
    assert "upward" in (book.build(strict=True) / "lessons/first/index.html").read_text("utf-8")


def test_a_link_breaks_and_mends_with_the_heading_that_it_names(book):
    book.edit("docs/lessons/second.md", "Recall", "See [this](first.md#first). Recall")
    book.build(strict=True)
    book.edit("docs/lessons/first.md", "# First", "# First { #other }")
    for _ in range(2):
        book.build()
        assert [each.partition(": ")[0] for each in book.complaints] == ["docs/lessons/second.md:3"]
    book.edit("docs/lessons/first.md", " { #other }", "")
    assert "mistakes" not in (book.build(strict=True) / "lessons/second/index.html").read_text(
        "utf-8"
    )


def test_a_damaged_cache_changes_nothing(book):
    whole = contents(book.build(strict=True))
    saved = list(book.root.glob(".cache/textbook/figures/*"))
    assert saved
    for file in saved:
        file.write_bytes(file.read_bytes()[:100])
        file.with_suffix(".1.partial").write_bytes(b"half")
    assert contents(book.build(strict=True)) == whole


def test_a_cache_that_cannot_be_written_only_costs_time(book):
    whole = contents(book.build(strict=True))
    shutil.rmtree(book.root / ".cache/textbook/figures")
    book.write(".cache/textbook/figures", "")  # unlike permissions, this stops root too
    assert contents(book.build(strict=True)) == whole


def test_a_first_build_without_the_network_says_so(book, tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        registry = f"http://127.0.0.1:{refusing.getsockname()[1]}/"
        offline = {"DENO_DIR": str(tmp_path / "deno"), "NPM_CONFIG_REGISTRY": registry}
        done = subprocess.run(
            [sys.executable, "-m", "mkdocs", "build"],
            cwd=book.root,
            env=os.environ | offline | {"NO_PROXY": "127.0.0.1"},
            capture_output=True,
            encoding="utf-8",
        )
    assert done.returncode == 1
    assert "needs the network" in done.stdout
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("limit", "first", "says"),
    [("TIME_LIMIT", "pass", "stopped after"), ("PATIENCE", "open(__file__, 'w')", "was edited")],
)
def test_a_hanging_figure_is_given_up(book, monkeypatch, limit, first, says):
    monkeypatch.setattr(workers, limit, 1)
    book.write("docs/lessons/first.md", "# A\n\n![A.](figures/endless.svg)\n")
    book.write("scripts/figures/loops.py", f"def endless():\n    {first}\n    while True: pass\n")
    book.build()
    assert any(
        each.startswith("docs/lessons/first.md:3:") and says in each for each in book.complaints
    )


@pytest.fixture
def serve(book):
    """Starts `mkdocs serve`, and gives a function that waits until a page holds some text."""
    address = f"127.0.0.1:{free_port()}"
    log, servers = book.root / "log", []

    def wait_for(path, text):
        def is_shown():
            assert servers[0].poll() is None, log.read_text()
            return text in page_at(f"http://{address}/{path}")

        try:
            until(is_shown, f"{path} to show {text!r}")
        except TimeoutError as error:
            pytest.fail(f"{error}\n{log.read_text()}")
        return log.read_text()

    def start():
        with log.open("w") as output:
            command = [sys.executable, "-m", "mkdocs", "serve", "--dev-addr", address]
            environment = {k: v for k, v in os.environ.items() if k != "SITE_URL"}
            servers.append(subprocess.Popen(command, cwd=book.root, stderr=output, env=environment))
        return wait_for

    yield start
    for server in servers:
        server.terminate()
        server.wait()


def test_the_server_shows_mistakes_and_recovers(book, serve):
    book.write("docs/index.md", "# Home\n\n$\\oops$\n")
    wait_for = serve()
    assert "docs/index.md:3:" in wait_for("", "docs/index.md:3:")
    book.write("docs/index.md", "# Mended\n")
    wait_for("", "Mended")

    book.edit("mkdocs.yml", "nav: [", "nav: [[")
    wait_for("", "cannot be built")
    book.edit("mkdocs.yml", "nav: [[", "nav: [")

    book.edit("src/estimation/distributions/bernoulli.py", "class Bernoulli", "clas Bernoulli")
    wait_for("lessons/first/", "SyntaxError")
    book.edit("src/estimation/distributions/bernoulli.py", "clas Bernoulli", "class Bernoulli")
    wait_for("lessons/first/", "rising")
    book.edit("scripts/figures/lines.py", "rising", "upward")
    wait_for("lessons/first/", "upward")


@pytest.mark.parametrize(
    "statement",
    [
        "from scripts import tool",
        "import os, scripts.tool as t",
        "from ..tool import *",
        "from .. import (\n    a,  # one, two\n    tool,\n)",
    ],
)
def test_a_figure_depends_on_a_script_only_if_it_imports_it(book, statement):
    def key():
        project = Project.at(book.root)
        return JobRunner(project).fingerprint(
            project.sources_of(project.locate("figures", "slope"))
        )

    before = key()
    book.write("scripts/tool.py", "")
    assert key() == before
    book.edit("scripts/figures/lines.py", "from textbook", f"{statement}\nfrom textbook")
    before = key()
    book.write("scripts/tool.py", "size = 2")
    assert key() != before
