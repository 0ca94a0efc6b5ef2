"""Labs in a small book: their outputs, their failures and their notebooks.

Each kernel costs seconds, so what can be tested without one is.
"""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from html import escape
from pathlib import Path

import jupytext
import nbformat
import numpy as np
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from statsmodels.datasets import co2

from scripts.servers import until
from textbook import workers
from textbook.cli import main
from textbook.labs.outputs import output_of
from textbook.problems import AuthorError
from textbook.scanner import read_page

PAGE = r"""---
jupyter:
  kernelspec: {name: python3, display_name: Python 3, language: python}
---

# A lab

<!-- generated: notebook -->

/// task | Task 1
Find $\E[x]$, as in [the lesson](lessons/first.md).<!-- a remark -->
///

```python
import matplotlib.pyplot as plt, pandas as pd, estimation
print("<b>mean</b>", estimation.Bernoulli(0.25).mean)
plt.plot([0, 1], [0, 1], "C0")
plt.show()
pd.DataFrame({"<i>": ["<script>"]})
```

<!-- alt: A "rising" line. -->

```python
import os
print("run", os.getpid(), hasattr(estimation, "new"))
```
"""


def with_cell(source):
    return PAGE.partition("```python")[0] + f"```python\n{source}\n```\n"


def test_a_lab_from_its_first_build_through_edits(book, monkeypatch, tmp_path):
    impostor = '{"argv": ["false"], "display_name": "Other", "language": "python"}'
    book.write("jupyter/kernels/python3/kernel.json", impostor)
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    html = book.render(PAGE)
    assert book.complaints == []
    assert "&lt;b&gt;mean&lt;/b&gt; 0.25" in html
    assert "<td>&lt;script&gt;</td>" in html
    assert 'aria-label="A &quot;rising&quot; line."' in html
    assert "stroke: var(--posterior)" in html
    first_run = re.search(r"run \d+ False", html)[0]

    # Prose runs nothing, but is still checked against the outputs.
    assert first_run in book.render(re.sub("<!-- alt.*", "More words.", PAGE))
    (complaint,) = book.complaints
    assert complaint.startswith("docs/index.md:14: this cell draws 1 and describes 0")

    # The package runs the cells again, and the same cells give the same bytes.
    book.edit("src/estimation/__init__.py", "__all__", "new = 1\n__all__")
    again = book.render(PAGE)
    assert again.replace(re.search(r"run \d+ True", again)[0], first_run) == html


RED = '<svg viewBox="0 0 1 1"><path style="stroke: #ff0000"/></svg>'


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (
            ("application/vnd.jupyter.stderr", "/tmp/7.py:1: RuntimeWarning: overflow\n  x"),
            "warns `RuntimeWarning: overflow`",
        ),
        (("text/plain", repr(object())), "an object's address"),
        (
            ("text/html", f"<template>{escape(json.dumps({'wide': RED}))}</template>"),
            "#ff0000 cannot follow the theme. Use C0, ",
        ),
    ],
)
def test_what_would_spoil_the_page_is_refused(output, message):
    with pytest.raises(AuthorError, match=message):
        output_of(*output)


def test_a_failing_cell_is_reported_at_its_line(book):
    html = book.render(with_cell("\nx = 1\nx / 0"))
    (complaint,) = book.complaints
    assert complaint.startswith("docs/index.md:17: this cell raises ZeroDivisionError")
    assert "ZeroDivisionError" in html


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def test_a_hanging_cell_is_stopped_with_its_kernel(book, monkeypatch):
    monkeypatch.setattr(workers, "LINE_LIMIT", 3)
    file = book.root / "pid"
    note = f"import os, pathlib\npathlib.Path({str(file)!r}).write_text(str(os.getpid()))"
    book.render(with_cell(f"{note}\nsum(range(10**15))"))
    (complaint,) = book.complaints
    assert complaint.startswith("docs/index.md:14: this cell was stopped")
    until(lambda: has_ended(int(file.read_text())), "the kernel to end")


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_check_that_is_cut_short_leaves_no_kernel_and_no_files(book, tmp_path_factory, is_killed):
    file, scratch = book.root / "pid", tmp_path_factory.mktemp("t")
    note = f"import os, pathlib\npathlib.Path({str(file)!r}).write_text(str(os.getpid()))"
    book.write("docs/index.md", with_cell(f"{note}\nwhile True: pass"))
    program = Path(sys.executable).with_name("textbook")
    command = [program, "check", "docs/index.md", f"--time-limit={100 if is_killed else 3}"]
    with subprocess.Popen(command, cwd=book.root, env=os.environ | {"TMPDIR": str(scratch)}) as run:
        kernel = int(until(lambda: file.exists() and file.read_text(), "the cell to start"))
        if is_killed:
            run.kill()
    until(lambda: has_ended(kernel), "the kernel to end")
    until(lambda: not any(scratch.iterdir()), "the temporary files to go")


def test_the_notebook_stands_alone(book):
    book.write("docs/index.md", with_cell("1 + 1"))
    repository = "https://example.org/notes.git"
    site = book.build(site_url="https://example.org/book/", extra={"repository": repository})
    notebook = nbformat.read(site / "index.ipynb", 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert r"$\operatorname{E}[x]$" in text
    assert "(https://example.org/book/lessons/first/)" in text
    assert f"pip install git+{repository}" in text
    assert not re.search("<!--|///|kernelspec", text)
    assert notebook.cells[-1].source == "1 + 1"


def test_jupytext_finds_the_same_cells_in_the_real_labs(project):
    files = sorted(project.docs.glob("labs/*.md"))
    assert files
    for file in files:
        theirs = [cell.source for cell in jupytext.read(file).cells if cell.cell_type == "code"]
        assert theirs == [cell.source.strip() for cell in read_page(file, file.name).code("python")]


@pytest.fixture
def own_data(project, tmp_path):
    """Runs the lab that reads a reader's file, on this text."""
    file = project.docs / "labs/own-data.md"
    first, *rest = (cell.source for cell in read_page(file, file.name).code("python"))

    def run(text, cells=1):
        (tmp_path / "mine.csv").write_text(text, "utf-8")
        names = {}
        exec(first, names)
        names |= {"FILE": tmp_path / "mine.csv", "COLUMNS": ["a"]}
        names["plt"].switch_backend("Agg")
        for cell in rest[:cells]:
            exec(cell.replace("plt.show()", "plt.close()"), names)
        return names

    return run


def test_the_lab_names_the_lines_that_it_drops(own_data):
    names = own_data("Mine, all mine\n\nb;a\n" + "x, y;1,5\n" * 100 + "z;\n")
    assert names["table"]["a"].tolist() == [1.5] * 100
    assert names["gaps"].index.tolist() == [104]
    with pytest.raises(ValueError, match="Only 1 complete rows"):
        own_data("a\n1\n")


def test_noise_in_the_last_digits_does_not_hide_the_rounding(own_data):
    changes = co2.load_pandas().data["co2"].dropna().diff().dropna()
    noisy, clean = (own_data(x.to_frame("a").to_csv(), 2) for x in (changes, changes.round(1)))
    assert noisy["steps"] == pytest.approx([0.1])
    assert noisy["X"] == pytest.approx(clean["X"], abs=1e-9)


def test_one_column_goes_through_the_whole_lab(own_data):
    values = np.random.default_rng(0).normal(50, 5, 120)
    text = "a\n" + "".join(f"{value:.1f}\n" for value in values).replace(".", ",")
    names = own_data(text, cells=None)
    assert names["steps"] == pytest.approx([0.1])
    assert names["forged"].shape == (120, 1)
    assert names["forged"]["a"].mean() == pytest.approx(50, abs=2)
    assert names["fair"].mean() == pytest.approx(names["unseen"].mean().max(), abs=0.1)


def test_a_notebook_saved_from_jupyter_is_a_page(book, monkeypatch, capsys):
    made = [
        new_markdown_cell("# Saved\n\nWith $\\E[x]$, as in [lesson](lessons/first.md)."),
        new_code_cell("%matplotlib inline\nimport matplotlib.pyplot as plt\nx = 6 * 7\nprint(x)"),
        new_code_cell(""),
        new_code_cell("plt.plot([0, x])", outputs=[new_output("stream", text="stale")]),
        new_markdown_cell("<!-- alt: A line. -->\nIt reaches 41<!-- = x -->."),
    ]
    book.write("docs/saved.ipynb", saved := nbformat.writes(new_notebook(cells=made)))
    book.write("docs/unlisted.ipynb", saved)
    book.edit("mkdocs.yml", "index.md,", "index.md, saved.ipynb,")
    book.write("docs/index.md", "# Home\n\n[It](saved.ipynb)\n")
    site = book.build(strict=True)
    html = (site / "saved/index.html").read_text("utf-8")
    assert all(part in html for part in ("<code>42", "katex", "lesson\u00a01", 'label="A line."'))
    assert not re.search("stale|Line2D", html)
    assert 'href="saved/"' in (site / "index.html").read_text("utf-8")
    assert (site / "unlisted.ipynb").exists()

    monkeypatch.chdir(book.root)
    assert main(["check", "docs/saved.ipynb"]) == 1
    line = saved.count("\n", 0, saved.index("It reaches")) + 1
    assert capsys.readouterr().out.startswith(f"docs/saved.ipynb:{line}: ")
