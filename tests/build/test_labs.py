"""Labs in a small book: their outputs, their failures and their notebooks."""

import os
import re
import shutil

import jupytext
import nbformat
import pytest

from textbook.labs import lab
from textbook.labs.notebook import cells_of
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
"""


def with_cell(source):
    return PAGE.partition("```python")[0] + f"```python\n{source}\n```\n"


def test_outputs_are_shown_as_text_and_are_the_same_each_time(book, monkeypatch, tmp_path):
    impostor = '{"argv": ["false"], "display_name": "Other", "language": "python"}'
    book.write("jupyter/kernels/python3/kernel.json", impostor)
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    html = book.render(PAGE)
    assert book.complaints == []
    assert "&lt;b&gt;mean&lt;/b&gt; 0.25" in html
    assert "<td>&lt;script&gt;</td>" in html
    assert 'aria-label="A &quot;rising&quot; line."' in html
    assert "stroke: var(--posterior)" in html
    shutil.rmtree(book.root / ".cache/textbook/cells")
    assert book.render(PAGE) == html


def test_cells_run_again_for_the_package_but_not_for_prose(book):
    page = with_cell("import estimation, os\nprint('run', os.getpid(), hasattr(estimation, 'new'))")
    first = re.search(r"run \d+ False", book.render(page))[0]
    assert first in book.render(page.replace("# A lab", "# Renamed\n\nMore words."))
    book.edit("src/estimation/__init__.py", "__all__", "new = 1\n__all__")
    assert re.search(r"run \d+ True", book.render(page))


def test_a_failing_cell_is_reported_at_its_line(book):
    html = book.render(with_cell("x = 1\nx / 0"))
    (complaint,) = book.complaints
    assert complaint.startswith("docs/index.md:16: this cell raises ZeroDivisionError")
    assert "ZeroDivisionError" in html


def test_a_hanging_cell_is_stopped_with_its_kernel(book, monkeypatch):
    monkeypatch.setattr(lab, "CELL_TIME_LIMIT", 2)
    file = book.root / "pid"
    note = f"import os, pathlib\npathlib.Path({str(file)!r}).write_text(str(os.getpid()))"
    book.render(with_cell(f"{note}\nwhile True: pass"))
    (complaint,) = book.complaints
    assert complaint.startswith("docs/index.md:14: this cell was stopped")
    with pytest.raises(ProcessLookupError):
        os.kill(int(file.read_text()), 0)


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
        assert theirs == [cell.source.strip() for cell in cells_of(read_page(file, file.name))]
