"""A small book with the real configuration and package, for tests that edit and rebuild it."""

import logging
import re
import shutil
from textwrap import dedent

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config

FILES = {
    "docs/index.md": "# Home\n",
    "docs/lessons/first.md": r"""
        # First

        <!-- sheet: The share -->
        $$ \hat p = h / n \label{share} $$

        ![A line.](figures/slope.svg){ .interactive }
        /// caption
        Drag it.
        ///

        //// question | How many?
            attrs: {id: many}

        <!-- given: some_tosses, n = 10 -->
        How many heads should 10<!-- = n --> fair tosses give?

        /// hint
        Half.
        ///

        /// solution
        They should give 5.0<!-- answer = Binomial(n, 0.5).mean -->.

        ```pycon
        >>> Binomial(10, 0.5).mean
        5.0
        ```
        ///
        ////
    """,
    "docs/lessons/second.md": r"""
        # Second

        Recall \eqref{share}, and the likelihood.

        <!-- source: Bernoulli.mean -->
    """,
    "docs/formulas.md": "# Formulas\n\n<!-- generated: formulas -->\n",
    "docs/glossary.md": "# Glossary\n\nLikelihood { #likelihood }\n:   How probable.\n",
    "docs/reference.md": "# Reference\n\n::: estimation.Bernoulli\n",
    "scripts/__init__.py": "",
    "scripts/figures/__init__.py": "",
    "scripts/figures/lines.py": """
        from estimation import Bernoulli
        from textbook.figures import Axis, Figure, Line, Panel, Slider

        def slope():
            def line(p):
                return Line([0, 1], [0, Bernoulli(p).mean], label="rising")

            panel = Panel(line, x=Axis("x", 0, 1), y=Axis("y", 0, 1))
            return Figure(panel, p=Slider("p", [0.2, 0.4]))

        def raising():
            return 1 / 0
    """,
    "scripts/givens/__init__.py": "",
    "scripts/givens/tosses.py": """
        def some_tosses(rng):
            rng.integer("n", 11, 49)
            return {}
    """,
}
NAV = "nav: [index.md, lessons/first.md, lessons/second.md, formulas.md, glossary.md, reference.md]"


class SmallBook(logging.Handler):
    def __init__(self, root, real_root):
        super().__init__(logging.WARNING)
        self.root, self.complaints = root, []
        for name in ("src/estimation", "src/textbook/theme"):
            shutil.copytree(real_root / name, root / name, ignore=shutil.ignore_patterns("*.pyc"))
        for name, text in FILES.items():
            self.write(name, dedent(text).lstrip("\n"))
        for name in ("pyproject.toml", "docs/macros.tex"):
            shutil.copy(real_root / name, root / name)
        config = (real_root / "mkdocs.yml").read_text("utf-8")
        self.write("mkdocs.yml", re.sub(r"^nav:\n(?: .*\n)+", NAV + "\n", config, flags=re.M))

    def emit(self, record):
        self.complaints.append(record.getMessage())

    def write(self, name, content):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def edit(self, name, old, new):
        text = (self.root / name).read_text("utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def build(self, **options):
        """Builds in this process, so that each build is as warm as a running server's."""
        self.complaints = []
        logging.getLogger("mkdocs").addHandler(self)
        try:
            config = load_config(str(self.root / "mkdocs.yml"), **options)
            config.plugins.on_startup(command="serve", dirty=False)
            build(config)
        finally:
            logging.getLogger("mkdocs").removeHandler(self)
        return self.root / "site"

    def render(self, markdown):
        """The body of the home page, if it held this."""
        self.write("docs/index.md", markdown)
        html = (self.build() / "index.html").read_text("utf-8")
        return re.search(r"<article[^>]*>(.*)</article>", html, re.S)[1]


@pytest.fixture(scope="session")
def shared_book(project, tmp_path_factory):
    book = SmallBook(tmp_path_factory.mktemp("book"), project.root)
    book.build(strict=True)
    return book


@pytest.fixture
def book(shared_book, project, tmp_path):
    """A book of the test's own, with a warm cache."""
    book = SmallBook(tmp_path, project.root)
    shutil.copytree(shared_book.root / ".cache", tmp_path / ".cache")
    return book
