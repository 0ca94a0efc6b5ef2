"""The adapter for MkDocs. It hands each page to `render.book` and back."""

import logging
import os
import re
from collections.abc import Iterable
from hashlib import sha256
from html import unescape
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urljoin

from jinja2 import Environment, FileSystemLoader
from markdown.extensions.toc import slugify
from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink
from mkdocs.utils import write_file

from textbook.course import OPTIONAL
from textbook.jobs import JobRunner
from textbook.labs.notebook import Addresses
from textbook.problems import AuthorError
from textbook.project import Project, is_litter
from textbook.python.runtime import publish_runtime
from textbook.questions.withholding import pdf_stamp
from textbook.render import maths, placeholders
from textbook.render.assets import chunks_of, start_assets
from textbook.render.book import GLOSSARY, Book
from textbook.render.nav import entries, nav_mistakes
from textbook.render.search import IndexedPage, index_files
from textbook.serving import EditLoop

# mkdocs.yml names `heading_anchor`, so this runs before Material can print its end-of-life banner.
os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")

log = logging.getLogger("mkdocs.textbook")
link_log = logging.getLogger("mkdocs.structure.pages")

_LINK_COMPLAINT = re.compile(
    r"Doc file '([^']*)' contains (?:an? [\w ]*?)link '([^']*)', (.*)", re.S
)


class NotebookFile(File):
    def is_documentation_page(self) -> bool:
        return True


class TextbookPlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self.edit_loop, self.is_serving = EditLoop(), False

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        """Having this method makes MkDocs keep the plugin from one rebuild to the next."""
        self.is_serving = command == "serve"

    def on_config(self, config: MkDocsConfig) -> None:
        self.project = Project.at(Path(config.config_file_path).parent)
        self.runner = JobRunner(self.project)
        self.nav = dict(entries(config.nav))
        # Material's files are never published, and number thousands: `on_env` brings them back.
        config.theme.dirs, self.other_templates = config.theme.dirs[:1], config.theme.dirs[1:]
        # `on_nav` reports these, each with its line.
        config.validation.nav.omitted_files = config.validation.nav.not_found = logging.DEBUG

    def on_serve(self, server: LiveReloadServer, **_: Any) -> None:
        self.edit_loop.attach(server)
        for folder in (self.project.figures, self.project.givens, self.project.package):
            server.watch(str(folder))

    def on_files(self, files: Files, *, config: MkDocsConfig) -> Files:
        # The stylesheet of mkdocstrings gives way to that of `render.assets`.
        config.extra_css = [css for css in config.extra_css if not css.startswith("assets/")]
        kept: list[File] = []
        for file in files:
            uri = file.src_uri
            is_optional = uri.startswith(OPTIONAL) and file.is_documentation_page()
            if uri in self.nav and uri.endswith(".ipynb"):
                kept.append(NotebookFile(uri, file.src_dir, file.dest_dir, file.use_directory_urls))
            elif self.nav and is_optional and uri not in self.nav:
                log.info("%s is not in `nav`, and so is left out of the book.", uri)
            elif not (file.abs_src_path and is_litter(Path(file.abs_src_path))):
                kept.append(file)
        return Files(kept)

    def on_nav(self, nav: Navigation, *, config: MkDocsConfig, files: Files) -> None:
        in_order = [*(page.file for page in nav.pages), *files.documentation_pages()]
        site = config.site_url
        addresses = Addresses(
            (config.extra.get("repository") or "").rstrip("/"),
            {file.src_uri: urljoin(site, file.url) for file in in_order} if site else {},
        )
        uris = {file.src_uri: self.nav.get(file.src_uri, "") for file in in_order}
        settings = Path(config.config_file_path)
        self.surroundings = [(f.src_uri, f.url, f.inclusion) for f in files], settings.read_bytes()
        loop = self.edit_loop
        self.runner = loop.resume(self.runner, self.surroundings)
        self.book = Book(self.runner, uris, addresses, loop.chapters)
        self.assets = loop.assets.copy if loop.assets else start_assets(self.runner)
        for gap in self.book.contents.gaps():
            log.info(gap)
        link_log.addFilter(self.divert_link_complaint)
        for uri in uris.keys() - {page.file.src_uri for page in nav.pages}:
            self.book.chapters[uri].complain("", f"add `- {uri}` to `nav` in mkdocs.yml.")
        self.site_problems = [
            *nav_mistakes(self.project, settings, self.nav.keys() - files.src_uris.keys()),
            *self.project.macro_problems(),
        ]
        for problem in self.site_problems:
            log.warning("%s", problem)

    def on_page_read_source(self, *, page: Page, config: MkDocsConfig) -> str:
        chapter = self.book.chapters[page.file.src_uri]
        is_reference = re.search(r"^::: ", chapter.markdown, re.M)
        package = is_reference and self.edit_loop.package
        key = chapter.markdown, self.surroundings, package, self.book.katex
        self.edit_loop.reuse(page, chapter, key)
        return chapter.markdown

    @event_priority(100)
    def on_env(self, env: Environment, *, config: MkDocsConfig, files: Files) -> None:
        pages = [file.page for file in files.documentation_pages() if file.page]
        for page in pages:
            page.validate_anchor_links(files=files, log_level=logging.WARNING)
            page.links_to_anchors = None  # or MkDocs would complain again, too late for the page
        assets = self.assets()
        self.files = {f"assets/{name}": content for name, content in assets.items()}
        code = b"".join(c for name, c in self.files.items() if name.endswith((".css", ".js")))
        env.globals["assets_version"] = sha256(code).hexdigest()[:8]
        env.globals["chunks"] = chunks_of(self.files["assets/main.js"])
        env.globals["pdf"] = self.fitting_pdf(files)
        guide = files.get_file_from_path("contributing/index.md")
        env.globals["guide"] = guide and guide.url
        env.globals["prelude"] = "\n".join(self.project.prelude)
        env.loader = FileSystemLoader([*config.theme.dirs, *self.other_templates])
        env.bytecode_cache = self.edit_loop
        for page in pages:
            self.finish(page, files)
        self.edit_loop.chapters, self.edit_loop.assets = self.book.chapters, assets
        self.files |= index_files([self.listing(page) for page in pages], self.book.terms)
        self.edit_loop.published = [page.file.dest_uri for page in pages]

    def fitting_pdf(self, files: Files) -> File | None:
        """The book to publish, unless it was printed with solutions that are now withheld."""
        pdf = files.get_file_from_path("estimation.pdf")
        if pdf and any(
            pdf_stamp(uri).encode() not in pdf.content_bytes for uri in self.book.withheld
        ):
            log.info("estimation.pdf has withheld solutions, and is left out. Print it again.")
            files.remove(pdf)
            return None
        return pdf

    def finish(self, page: Page, files: Files) -> None:
        chapter = self.book.chapters[page.file.src_uri]
        glossary_url = files.src_uris.get(GLOSSARY, page.file).url_relative_to(page.file)
        if not chapter.html:
            self.book.finish(page.file.src_uri, page.content or "", glossary_url)
        page.content = ""  # until `on_page_context`, to spare other plugins a search through it
        page.title = unescape(self.book.plain(str(page.title)))
        self.make_plain(page.toc)
        page.meta["lesson"] = self.book.course.number_of(chapter.page.path)
        problems = sorted(set(chapter.problems))
        page.meta["problems"] = self.site_problems + problems
        for problem in problems:
            log.warning("%s", problem)
        folder = Path(page.file.dest_uri).parent
        self.files |= {str(folder / name): content for name, content in chapter.files.items()}

    def on_page_context(self, context: Any, *, page: Page, **_: Any) -> None:
        page.content = self.book.chapters[page.file.src_uri].html

    def make_plain(self, entries: Iterable[AnchorLink]) -> None:
        for entry in entries:
            entry.title = self.book.plain(entry.title)
            self.make_plain(entry.children)

    def listing(self, page: Page) -> IndexedPage:
        uri, keywords = page.file.src_uri, str(page.meta.get("keywords", ""))
        sections = self.book.chapters[uri].sections
        return IndexedPage(uri, page.url, str(page.title), page.meta["lesson"], keywords, sections)

    def divert_link_complaint(self, record: logging.LogRecord) -> bool:
        """Gives MkDocs' complaints about links a line, and shows them with the others."""
        complaint = _LINK_COMPLAINT.match(record.getMessage())
        if not complaint or record.levelno < logging.WARNING:
            return True
        uri, link, reason = complaint.groups()
        if link.endswith((".png", ".jpg", ".svg")):
            reason += " To show what a function draws, write `figures/its_name.svg`."
        self.book.chapters[uri].complain(link, f"this links to `{link}`, {reason}")
        return False

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        for name, content in self.files.items():
            write_file(content, str(Path(config.site_dir, name)))
        publish_runtime(Path(config.site_dir), link=self.is_serving)
        self.tidy_up()

    def on_build_error(self, *, error: Exception) -> None:
        self.tidy_up()
        if isinstance(error, AuthorError):
            raise Abort(str(error))
        if isinstance(error, OSError):
            advice = "If that is in `.cache`, delete the folder, or make it writable."
            raise Abort(f"{error}\n{advice}")

    def tidy_up(self) -> None:
        link_log.removeFilter(self.divert_link_complaint)
        self.runner.close()


def heading_anchor(title: str, separator: str) -> str:
    return slugify(maths.FORMULA.sub(placeholders.content, title), separator)
