"""Keeping exact counting within bounds: the work limit, and stopping at Ctrl-C."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from numbers import Real
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from classical.checks import require_choice
from classical.errors import InputError, LimitError
from classical.exact import lattice
from classical.exact.search.terms import LIMIT
from classical.kernels.arrays import Ints
from classical.settings import DEFAULT_WORK_LIMIT, Engine

Pool = SimpleQueue[Callable[[], None] | None]

_PADDING = 32

BRIEF_WORK = 30_000_000
"""Python sees no Ctrl-C during a kernel, so work beyond this moves to another thread."""


@dataclass(frozen=True, kw_only=True)
class Effort:
    """Which engine counts, and how many steps it may spend on one item. Neither changes a score."""

    engine: Engine = "auto"
    work_limit: float = DEFAULT_WORK_LIMIT

    def __post_init__(self) -> None:
        require_choice("engine", self.engine, Engine)
        if not (isinstance(self.work_limit, Real) and self.work_limit >= 1):
            raise InputError(f"`work_limit=` must be at least 1, not {self.work_limit!r}")

    @property
    def steps(self) -> int:
        """The work limit, as kernels take it."""
        return int(min(self.work_limit, 1 << 62))

    def engine_code(self, variables: int) -> int:
        """The engine for one item, as kernels take it. The cube is for batches alone."""
        if self.engine == "lattice" and variables > lattice.MAX_VARIABLES:
            raise LimitError(
                f"the lattice engine takes up to {lattice.MAX_VARIABLES} variables, "
                f'not {variables}: use `engine="auto"`'
            )
        return get_args(Engine).index("auto" if self.engine == "cube" else self.engine)

    def exceeded(self, subject: object) -> LimitError:
        """The error for an item that ran out of work."""
        return LimitError(
            f"{subject} is too hard to count exactly within the work limit of "
            f"{self.work_limit:.3g} steps. Estimate it with `classical.approximate`, "
            "raise `work_limit=`, or use fewer variables"
        )


def new_budget(steps: int) -> Ints:
    """The cells in which a kernel counts its work against a limit."""
    budget: Ints = unshared_zeros(2, np.int64)
    budget[LIMIT] = steps
    return budget


def unshared_zeros(count: int, dtype: type[Any]) -> NDArray[Any]:
    """An array for one thread to write to all the time.

    Small arrays lie side by side, and threads that write to one line of the cache stall each other.
    """
    return np.zeros(count + 2 * _PADDING, dtype)[_PADDING:-_PADDING]


@contextmanager
def stoppable_threads(budgets: list[Ints]) -> Iterator[Pool]:
    """A thread for each budget. Leaving the block, as at Ctrl-C, empties the budgets.

    Ctrl-C can leave the locks of `concurrent.futures` held, and a thread stuck on one for ever.
    A `SimpleQueue` is safe from that, so work and answers pass through those.
    """
    pool: Pool = SimpleQueue()
    threads, leaving = [], False

    def serve() -> None:
        while (work := pool.get()) and not leaving:
            work()

    try:
        for _ in budgets:
            thread = Thread(target=serve, daemon=True)
            thread.start()
            threads.append(thread)
        yield pool
    finally:
        leaving = True
        for budget in budgets:
            budget[LIMIT] = -1
            pool.put(None)
        for thread in threads:
            thread.join()


class Pending[Answer]:
    """Work that has been given to the threads."""

    def __init__(self, pool: Pool, work: Callable[..., Answer], *arguments: Any) -> None:
        self._ended: SimpleQueue[None] = SimpleQueue()
        self._answers: list[Answer] = []
        self._error: BaseException | None = None
        pool.put(lambda: self._run(work, arguments))

    def ends_soon(self) -> bool:
        """Wait for a short spell, as an endless wait can sleep through Ctrl-C."""
        if not self._answers and self._error is None:
            with suppress(Empty):
                self._ended.get(timeout=0.1)
        if self._error is not None:
            raise self._error
        return bool(self._answers)

    def answer(self) -> Answer:
        while not self.ends_soon():
            pass
        return self._answers[0]

    def _run(self, work: Callable[..., Answer], arguments: tuple[Any, ...]) -> None:
        try:
            self._answers.append(work(*arguments))
        except BaseException as error:
            self._error = error
        self._ended.put(None)


def run_within[Answer](
    effort: Effort, attempt: Callable[[Ints], Answer | None], subject: object
) -> Answer:
    """Run `attempt`, which takes a budget and gives None when that runs out."""
    answer = attempt(new_budget(min(effort.steps, BRIEF_WORK)))
    if answer is None and effort.steps > BRIEF_WORK:
        budget = new_budget(effort.steps)
        with stoppable_threads([budget]) as pool:
            answer = Pending(pool, attempt, budget).answer()
    if answer is None:
        raise effort.exceeded(subject)
    return answer
