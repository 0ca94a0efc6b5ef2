"""Runs authors' code in fresh processes, which see every edit and can always be stopped."""

import gc
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.machinery import FileFinder, SourceFileLoader
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

import psutil

from textbook.project import Project

Job = Callable[[], Iterable[Any]]

TIME_LIMIT = 120.0
"""Seconds that a job may take, or take before it announces a line."""
LINE_LIMIT = 30.0
"""Seconds for what stands at a line of a page: one example, cell, number or formula."""
PATIENCE = 10.0
"""Seconds after which a job is given up if its code is edited, so that mending a loop shows."""

_to_parent: Connection | None = None


def announce(line: int) -> None:
    """Say which line of a page is about to run, so that it can be named if it hangs or fails."""
    if _to_parent:
        _to_parent.send(("line", line))


@dataclass
class Progress:
    """How far a job got, and why it got no further."""

    results: list[Any] = field(default_factory=list)
    line: int = 1
    raised: str = ""
    stopped: str = ""


class Workers:
    """Up to four processes, started as they are needed. One that hangs is replaced."""

    def __init__(self, project: Project) -> None:
        self._project, self._is_closed = project, False
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
        self._processes: dict[int, tuple[BaseProcess, Connection, str]] = {}
        """Each with its folder for temporary files, by the thread that watches it."""

    def submit(
        self, job: Job, line_limit: float | None = None, is_edited: Callable[[], bool] = bool
    ) -> Future[Progress]:
        return self._threads.submit(self._watch, job, line_limit or LINE_LIMIT, is_edited)

    def close(self) -> None:
        self._is_closed = True
        self._threads.shutdown(cancel_futures=True)
        for thread in list(self._processes):
            self._stop(thread)

    def _watch(self, job: Job, line_limit: float, is_edited: Callable[[], bool]) -> Progress:
        thread, progress = threading.get_ident(), Progress()
        _, pipe, _ = self._processes.get(thread) or self._start(thread)
        limit, since = TIME_LIMIT, time.monotonic()
        try:
            pipe.send(job)
            while not (progress.stopped or self._is_closed):
                match pipe.recv() if pipe.poll(0.2) else None:
                    case "line", line:
                        progress.line, limit, since = line, line_limit, time.monotonic()
                    case "result", result:
                        progress.results.append(result)
                    case "end", raised:
                        progress.raised = raised
                        return progress
                    case _ if time.monotonic() - since > limit:
                        progress.stopped = f"was stopped after {limit:g} s. Make it do less."
                    case _ if time.monotonic() - since > PATIENCE and is_edited():
                        progress.stopped = "was edited while it ran. Build again."
        except EOFError, ConnectionError:
            progress.stopped = "made Python exit or crash. Correct it."
        self._stop(thread)
        return progress

    def _start(self, thread: int) -> tuple[BaseProcess, Connection, str]:
        context = multiprocessing.get_context("spawn")
        (pipe, theirs), folder = context.Pipe(), tempfile.mkdtemp()
        process = context.Process(target=_serve, args=(self._project, theirs, folder), daemon=True)
        with theirs:
            process.start()
        return self._processes.setdefault(thread, (process, pipe, folder))

    def _stop(self, thread: int) -> None:
        process, _, folder = self._processes.pop(thread)
        _clear_up_after(process.pid, folder)
        process.kill()
        process.join()


def _clear_up_after(worker: int | None, folder: str) -> None:
    with suppress(psutil.Error):
        for child in psutil.Process(worker).children(recursive=True):  # such as a lab's kernel
            child.kill()
    shutil.rmtree(folder, ignore_errors=True)


def _end_with_parent(folder: str) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _clear_up_after(os.getpid(), folder)
        os._exit(1)


def _serve(project: Project, pipe: Connection, folder: str) -> None:
    global _to_parent
    _to_parent, tempfile.tempdir = pipe, folder
    threading.Thread(target=_end_with_parent, args=[folder], daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # there is a worker for each core already
    gc.set_threshold(50_000)  # at the usual 700, much of the time goes on seeking garbage
    project.make_importable()
    _import_from_source(project)
    with suppress(EOFError, BrokenPipeError):
        while True:
            job, raised = pipe.recv(), ""
            try:
                for result in job():
                    pipe.send(("result", result))
            except (Exception, SystemExit) as error:
                raised = project.describe(error)
            pipe.send(("end", raised))
    _clear_up_after(os.getpid(), folder)


def _import_from_source(project: Project) -> None:
    """Python would trust bytecode after an edit of the same size within the same second."""
    for top in {project.package, project.givens.parent, project.figures.parent}:
        for folder in {top.parent, *(module.parent for module in top.rglob("*.py"))}:
            sys.path_importer_cache[str(folder)] = FileFinder(str(folder), (_SourceOnly, [".py"]))


class _SourceOnly(SourceFileLoader):
    def path_stats(self, path: str) -> dict[str, Any]:
        raise OSError  # the documented way to have bytecode neither read nor written
