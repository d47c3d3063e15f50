"""Spreads items over cores, once the work has proved long enough to pay for starting them."""

import time
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from functools import partial
from typing import Any

from classical.display.progress import progress_bar
from classical.labelling.problems import Batch, Problem
from classical.parallel import run_on_workers, worker_count
from classical.sampling.sampled import Sampled
from qam.options import Options

type Task[Result] = Callable[[Problem, Options], Result]

_WORTH_WORKERS = 6.0  # Seconds of work left. A worker takes about two to start.


def run_batch[Result](
    task: Task[Result], batch: Batch, options: Options, *, jobs: int | None, progress: bool
) -> Iterator[Result]:
    """The task's result for each item, in order, and the same for any `jobs`."""
    workers = worker_count(jobs)
    if not options.may_be_copied():
        workers = 1
    with progress_bar("Circuits", len(batch), shown=progress) as advance:
        for result in _results(task, batch, options, workers):
            advance(1)
            yield result


def _results[Result](
    task: Task[Result], batch: Batch, options: Options, workers: int
) -> Iterator[Result]:
    busy = 0.0
    for done, problem in enumerate(batch):
        left = len(batch) - done
        if workers > 1 and left > 1 and busy / max(1, done) * left > _WORTH_WORKERS:
            yield from _on_workers(task, batch.take(slice(done, None)), options, min(workers, left))
            return
        started = time.perf_counter()
        result = task(problem, options)
        # The first item also loads libraries, so its first second does not count.
        busy += max(0, time.perf_counter() - started - (done == 0))
        yield result


def _on_workers[Result](
    task: Task[Result], batch: Batch, options: Options, workers: int
) -> Iterator[Result]:
    finished = run_on_workers((partial(task, problem, options) for problem in batch), workers)
    for result, problem in zip(finished, batch, strict=True):
        yield _attach(result, problem)


def _attach(result: Any, problem: Problem) -> Any:
    """Give a worker's result the caller's own problem, so that it keeps no copy of the data."""
    own = {field.name: getattr(result, field.name) for field in fields(result)}
    parts = {name: _attach(v, problem) for name, v in own.items() if isinstance(v, Sampled)}
    return replace(result, **parts, **({"problem": problem} if "problem" in own else {}))
