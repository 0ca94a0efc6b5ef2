"""Has the workers do slow jobs, and saves each result under a hash of all that it depends on."""

import inspect
import os
import pickle
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from importlib.metadata import version
from os.path import normpath
from pathlib import Path
from typing import Any

from textbook.deno import BROWSER, LOCK
from textbook.imports import MACHINERY, reached
from textbook.problems import AuthorError
from textbook.project import Project, listed, text_of
from textbook.workers import Workers

_FILE_NAME = re.compile(r'"([\w./-]+\.(?:ts|lark|py))"')


class JobError(AuthorError):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


def files_in(path: Path) -> list[Path]:
    if path.is_dir():
        return [file for child in listed(path.iterdir()) for file in files_in(child)]
    return [path] if path.exists() else []


def _last_saved(file: Path) -> int | None:
    with suppress(OSError):
        return file.stat().st_mtime_ns
    return None


def save(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, so that an interrupted build leaves nothing broken."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}.partial")
    draft.write_bytes(content)
    draft.replace(path)


class JobRunner:
    """Runs jobs until any code is edited. One that is in a worker already does them itself."""

    def __init__(self, project: Project, *, in_worker: bool = False) -> None:
        self.project, self._in_worker = project, in_worker
        self._workers = Workers(project)
        self._saved_at: dict[Path, int | None] = {}
        self._named_by, self._files = cache(self._files_named_by), cache(self._files_behind)
        self._digest, self._digest_of_all = cache(self._file_digest), cache(self._source_digest)

    def _files_named_by(self, file: Path) -> set[Path]:
        """What a file imports, and what the machinery's Python or TypeScript names in quotes."""
        is_code = file.suffix in (".py", ".ts") and MACHINERY in file.parents
        names = _FILE_NAME.findall(text_of(file)) if is_code else []
        named = {Path(normpath(base / name)) for name in names for base in (file.parent, BROWSER)}
        return self.project.imported_by(file) | set(filter(Path.is_file, named))

    def _files_behind(self, source: Path) -> list[Path]:
        return reached([source], self._named_by) if source.is_file() else files_in(source)

    def _file_digest(self, file: Path) -> bytes:
        self._saved_at[file] = _last_saved(file)
        return sha256(file.name.encode() + file.read_bytes()).digest()

    def _source_digest(self, source: Path) -> bytes:
        return sha256(b"".join(map(self._digest, self._files(source)))).digest()

    def fingerprint(self, sources: Iterable[Path], *details: Any) -> bytes:
        """Changes whenever the sources, all that they import, the details or libraries do."""
        digests = map(self._digest_of_all, [LOCK, self.project.root / "pyproject.toml", *sources])
        return sha256(b"".join(digests) + repr((details, _versions())).encode()).digest()

    def is_stale(self, files: Iterable[Path] | None = None) -> bool:
        """Whether any of the files that have been hashed, or of these, has been saved since."""
        return any(_last_saved(file) != self._saved_at[file] for file in files or self._saved_at)

    def submit[Result](
        self,
        name: str,
        function: Callable[..., Result],
        *arguments: Any,
        sources: Iterable[Path] = (),
    ) -> Callable[[], Result]:
        """Start `function(*arguments)`, unless the result last saved under `name` still holds.

        Call what this returns to wait for the result. It raises JobError if the job failed.
        The arguments' reprs and the sources must cover all that the result depends on.
        """
        sources = list(sources)
        key = self.fingerprint([Path(inspect.getfile(function)), *sources], arguments)
        file = self.project.cache / f"{name}.pickle"
        if (saved := _load(file, key)) is not None:
            return cache(lambda: pickle.loads(saved))

        def is_edited() -> bool:
            return self.is_stale(file for source in sources for file in self._files(source))

        def kept(value: Result) -> Result:
            # A source that was saved while the job ran may or may not be what the job read.
            if not is_edited():
                content = pickle.dumps(value)
                with suppress(OSError):  # a cache that cannot be written only costs time
                    save(file, _seal(key, content) + content)
            return value

        if self._in_worker:
            return cache(lambda: kept(function(*arguments)))
        job = self._workers.submit(partial(_once, function, arguments), is_edited=is_edited)

        @cache
        def result() -> Result:
            if not (progress := job.result()).results:
                raise JobError(progress.raised or f"its code {progress.stopped}", progress.line)
            return kept(progress.results[0])

        return result

    def close(self) -> None:
        """Ends the workers. Later jobs get new ones."""
        self._workers.close()
        self._workers = Workers(self.project)


def _once[Result](function: Callable[..., Result], arguments: tuple[Any]) -> list[Result]:
    return [function(*arguments)]


@cache
def _versions() -> list[str]:
    return [sys.version, version("numpy"), version("scipy")]


def _seal(key: bytes, content: bytes) -> bytes:
    """Matches only if the key is the same and the content is undamaged."""
    return sha256(key + content).digest()


def _load(file: Path, key: bytes) -> bytes | None:
    with suppress(OSError):
        saved = file.read_bytes()
        if saved[:32] == _seal(key, saved[32:]):
            return saved[32:]
    return None
