"""What keeps `mkdocs serve` quick and alive. Only here do we reach past MkDocs' plugin hooks."""

import gc
import logging
import os
from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from jinja2.bccache import Bucket, BytecodeCache
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import TableOfContents
from mkdocs.utils import write_file

from textbook.imports import MACHINERY
from textbook.jobs import JobRunner
from textbook.python.runtime import runtime_folder
from textbook.render.book import Chapter

log = logging.getLogger("mkdocs.textbook")


class EditLoop(BytecodeCache):
    """What one build leaves for the next: chapters, assets, rendered pages and templates."""

    def __init__(self) -> None:
        self.published: list[str] = []
        self.chapters: dict[str, Chapter] = {}
        self.assets: dict[str, bytes] = {}
        self.package: object = None
        """Changes when the package does."""
        self._basis: object = None
        self._runner: JobRunner
        self._rendered: dict[str, tuple[Any, ...]] = {}
        self._templates: dict[str, bytes] = {}

    def attach(self, server: LiveReloadServer) -> None:
        # MkDocs looks for saves twice a second, which is half the wait for an edited page.
        for poller in (server.observer, *server.observer.emitters):
            poller._timeout = 0.1  # type: ignore[attr-defined]
        server.build_delay = 0.02
        gc.freeze()  # or rebuilds would keep searching all that the first build left, for garbage
        server.builder = partial(self._rebuild, server.builder, Path(server.root))

    def _rebuild(self, build: Callable[[], None], site: Path) -> None:
        """If a rebuild fails, every page says why. MkDocs would leave the browser waiting."""
        try:
            build()
        except Exception as error:
            message = f"The site cannot be built. Correct this, and save again.\n{error}"
            log.error("%s", message)
            html = f'<meta charset="utf-8"><pre role="alert">{escape(message)}</pre>'
            for page in self.published:
                write_file(html.encode(), str(site / page))

    def resume(self, runner: JobRunner, settings: object) -> JobRunner:
        """Chapters, assets and hashes outlive an edit to pages, but not one to code or settings."""
        project = runner.project
        self.package = _saved(project.package)
        code = project.figures.parent, project.givens.parent, project.macros_file, MACHINERY
        basis = project, settings, self.package, [*map(_saved, code)], runtime_folder().exists()
        if basis != self._basis or self._runner.is_stale():
            self._basis, self._runner, self.chapters, self.assets = basis, runner, {}, {}
        return self._runner

    def reuse(self, page: Page, chapter: Chapter, key: object) -> None:
        """Has `page.render` skipped while `key` stays the same, and never raise."""
        page.render = partial(self._render, page, chapter, key)  # type: ignore[method-assign]

    def _render(
        self, page: Page, chapter: Chapter, key: object, config: MkDocsConfig, files: Files
    ) -> None:
        uri, problems_before = page.file.src_uri, len(chapter.problems)
        if (known := self._rendered.get(uri)) and known[0] == key:
            _, page.content, page.title, page.toc, page.present_anchor_ids, links = known
            page.links_to_anchors = {files.src_uris[to]: each for to, each in links.items()}
            return
        try:
            Page.render(page, config, files)
        except Exception as error:  # it would leave the server hanging
            quoted = [*str(error).split("'")[1:], ""][0]
            chapter.complain(quoted, f"this cannot be rendered: {error}")
            page.content, page.toc = "", TableOfContents([])
        if len(chapter.problems) == problems_before:
            links = {to.src_uri: each for to, each in (page.links_to_anchors or {}).items()}
            anchors = page.present_anchor_ids
            self._rendered[uri] = key, page.content, page.title, page.toc, anchors, links

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._templates.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._templates[bucket.key] = bucket.bytecode_to_string()


def _saved(path: Path | os.DirEntry[str]) -> object:
    """When a file was saved, or each file in a folder, which is all that the watcher knows too."""
    try:
        if path.is_dir():
            return {f.name: _saved(f) for f in os.scandir(path) if f.name != "__pycache__"}
        return path.stat().st_mtime_ns, path.stat().st_size
    except OSError:  # an editor's lock, or a file that has just gone
        return None
