"""Filling a run's files, part by part. Parts can be explained and formatted on several cores."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import Any, Protocol

from classical.display.progress import progress_bar
from classical.parallel_map import map_with_workers
from classical.results.scored_batch import ScoredBatch

type Prepare = Callable[[ScoredBatch], Any]


class Writer(Protocol):
    """An open report, or folder of tables."""

    @property
    def explained(self) -> bool:
        """Whether it needs each item's exemplars."""

    @property
    def prepare_part(self) -> Prepare:
        """A picklable function that does the slow work for some items, and has no side effect."""

    def add(self, prepared: Any) -> None:
        """Append what was prepared for the next items."""


def fill(
    writers: Sequence[Writer],
    pieces: Sequence[ScoredBatch],
    *,
    workers: int = 1,
    progress: bool = False,
) -> None:
    """Give every writer these results, in order."""
    explained = any(writer.explained for writer in writers)
    tasks = [
        (piece_index, item_slice)
        for piece_index, piece in enumerate(pieces)
        for item_slice in piece.get_part_slices(explained=explained)
    ]
    prepare = partial(_prepare_part, [writer.prepare_part for writer in writers], pieces)
    with (
        progress_bar("Writing", sum(map(len, pieces)), shown=progress) as advance,
        closing(map_with_workers(prepare, tasks, workers)) as results,
    ):
        for item_count, prepared in results:
            for writer, rows in zip(writers, prepared, strict=True):
                writer.add(rows)
            advance(item_count)


def _prepare_part(
    functions: Sequence[Prepare], pieces: Sequence[ScoredBatch], task: tuple[int, slice]
) -> tuple[int, list[Any]]:
    piece_index, item_slice = task
    part = pieces[piece_index][item_slice]
    return len(part), [prepare(part) for prepare in functions]
