"""Time this package beside a peer, on the same input in the same run."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

ROUNDS = 5
SHORTEST_BATCH = 0.01  # seconds: quick calls are repeated until the clock can resolve them
BUDGET = 2.0  # seconds a job may spend on rounds before it settles for fewer, but at least two


def close(ours: Any, theirs: Any) -> bool:
    """Tell whether two results agree to six significant digits."""
    return bool(np.allclose(ours, theirs, rtol=1e-6, atol=0))


@dataclass(frozen=True)
class Job:
    """One piece of work, done by this package and by a peer."""

    name: str
    peer_name: str
    ours: Callable[[], Any]
    peer: Callable[[], Any]
    agree: Callable[[Any, Any], bool] = close
    target: float | None = None  # the least acceptable ratio of the peer's time to ours
    note: Callable[[Any, Any], str] | None = None  # a remark on the two results, for the table
    clock: Callable[[], float] = time.process_time


@dataclass(frozen=True)
class Result:
    """The best time of each side, in seconds a call."""

    job: Job
    ours: float
    peer: float
    agreed: bool
    note: str

    @property
    def ratio(self) -> float:
        return self.peer / self.ours

    @property
    def faults(self) -> list[str]:
        too_slow = self.job.target is not None and self.ratio < self.job.target
        return ["RESULTS DIFFER"] * (not self.agreed) + ["BELOW TARGET"] * too_slow


def measure(job: Job) -> Result:
    """Run the two sides in turn, so that a busy spell slows both, and keep the best of each."""
    ours, theirs = job.ours(), job.peer()  # also warms caches and lazy imports
    best_ours = best_peer = float("inf")
    deadline = time.perf_counter() + BUDGET
    for finished in range(1, ROUNDS + 1):
        best_ours = min(best_ours, _seconds_per_call(job.ours, job.clock))
        best_peer = min(best_peer, _seconds_per_call(job.peer, job.clock))
        if finished >= 2 and time.perf_counter() > deadline:
            break
    note = job.note(ours, theirs) if job.note else ""
    return Result(job, best_ours, best_peer, job.agree(ours, theirs), note)


def report(jobs: Iterable[Job]) -> bool:
    """Print a Markdown table, a row as each job ends. Return whether every job passed."""
    print("| Job | Ours | Peer | Peer's time | Ratio | Target | Notes |")
    print("|---|--:|---|--:|--:|--:|---|")
    passed = True
    for job in jobs:
        result = measure(job)
        cells = [
            job.name,
            _duration(result.ours),
            job.peer_name,
            _duration(result.peer),
            f"{result.ratio:,.{2 if result.ratio < 10 else 0}f}×",
            f"{job.target:g}×" if job.target else "",
            "; ".join(filter(None, [*result.faults, result.note])),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
        passed = passed and not result.faults
    return passed


def _seconds_per_call(work: Callable[[], Any], clock: Callable[[], float]) -> float:
    calls = 1
    while True:
        start = clock()
        for _ in range(calls):
            work()
        elapsed = clock() - start
        if elapsed >= SHORTEST_BATCH:
            return elapsed / calls
        calls *= 4


def _duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"
