"""Running the walk: in tasks for threads, and on as many items at a time as memory allows."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from queue import SimpleQueue

import numpy as np

from classical.exact.batch.worker import score_limbs
from classical.exact.cube.entries import Entries, entries_of
from classical.exact.cube.planning import Plan
from classical.exact.cube.tally import Tally
from classical.exact.cube.walk import Room, walk
from classical.exact.effort import BRIEF_WORK, Pending, new_budget, stoppable_threads
from classical.exact.limbs import added_up
from classical.exact.scores import Scores
from classical.exact.search.terms import SPENT
from classical.labelling.problems import Batch

Report = Callable[[float], None]
Task = tuple[int, int, bool]
"""What `walk` takes: the required columns, the optional ones, and whether it looks for twins."""


def score_in_cube(batch: Batch, plan: Plan, report: Report) -> Iterator[Scores]:
    """Yield the scores of consecutive runs of items, unless the plan's limit ends it first.

    No two items of the batch may be bound to score alike. `report` is told how many are done.
    """
    for start in range(0, len(batch), plan.items_at_once):
        whole = len(batch) <= plan.items_at_once
        run = batch if whole else batch.take(slice(start, start + plan.items_at_once))
        scores = _score_run(run, start, plan, report)
        if scores is None and plan.brief:  # It was longer than it seemed, so Ctrl-C needs a thread.
            plan = replace(plan, brief=False)
            scores = _score_run(run, start, plan, report)
        if scores is None:
            return
        yield scores


def _score_run(run: Batch, start: int, plan: Plan, report: Report) -> Scores | None:
    entries = entries_of(run.coded, run.own_exemplars(), plan.order, run.within is not None)
    steps = int(min(plan.limit * len(run), BRIEF_WORK if plan.brief else 1 << 62))
    outcomes = run.exemplars.outcome_count
    tallies = [
        Tally.allocate(entries, len(run), outcomes, plan.limbs, new_budget(steps))
        for _ in range(plan.workers)
    ]
    with closing(_walk_all(entries, plan, [Room.allocate(entries, t) for t in tallies])) as shares:
        for share in shares:
            if sum(tally.budget[SPENT] for tally in tallies) > steps:
                return None
            report(start + share * len(run))
    return _scores(tallies, len(run), score_limbs(run.exemplars))


def _walk_all(entries: Entries, plan: Plan, rooms: list[Room]) -> Generator[float]:
    """Find the twins, and then credit the items. Yields now and then the share that is done."""
    cell = int(entries.celled)
    variables, leading = ((1 << count) - 1 << cell for count in (len(plan.order), plan.leading))
    twins = [(cell, variables, True)] if entries.facts["loses_twins"].any() else []
    # A task takes the blocks that keep one choice of the leading variables.
    choices = sorted(range(1 << plan.leading), key=int.bit_count)
    tasks = [(choice << cell | cell, variables & ~leading, False) for choice in choices]
    if plan.brief:
        for task in twins + tasks:
            walk(entries, *task, rooms[0])
        yield 1
        return
    # This call only compiles, here in the main thread, where Ctrl-C can interrupt it.
    walk(entries, 0, 0, True, rooms[0])
    idle: SimpleQueue[Room] = SimpleQueue()
    for room in rooms:
        idle.put(room)

    def run(task: Task) -> None:
        room = idle.get()
        walk(entries, *task, room)
        idle.put(room)

    with stoppable_threads([room.tally.budget for room in rooms]) as pool:
        for stage, part in (twins, 0), (tasks, 1):
            for done, pending in enumerate([Pending(pool, run, task) for task in stage]):
                # Short spells leave room for a look at the work done.
                while not pending.ends_soon():
                    yield part * done / len(stage)
                yield part * (done + 1) / len(stage)


def _scores(tallies: Sequence[Tally], items: int, limbs: int) -> Scores:
    """The threads' scores, added up."""
    live = np.zeros(len(tallies[0].scores), bool)
    for tally in tallies:
        for limb in tally.scores.T:
            live |= limb != 0
    rows, outcomes = np.flatnonzero(live), tallies[0].outcome_count
    return Scores(
        starts=np.searchsorted(rows, np.arange(items + 1) * outcomes),
        outcomes=(rows % outcomes).astype(np.int32),
        limbs=added_up([tally.scores.take(rows, axis=0) for tally in tallies], limbs),
    )
