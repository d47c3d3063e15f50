"""A greedy search for a good subset of the variables, scored on folds that it never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Unpack

import numpy as np
import pandas as pd

from classical.checks import require_choice
from classical.data.dataset import Dataset
from classical.experiments.choices import Direction, SelectionBy
from classical.experiments.columns import PerRow
from classical.experiments.folds import Folding
from classical.experiments.subsets import Subsets
from classical.experiments.sweeps.store import Arrays, Unit
from classical.experiments.sweeps.sweep import Sweep
from classical.experiments.task import Keywords, Mask, Task
from classical.kernels.arrays import Ints
from classical.results.tallies import (
    CORRECT,
    UNPREDICTED,
    accuracies,
    accuracy_of,
    majority_verdicts,
    tabulate_novel_items,
    tally,
    tally_columns,
)
from classical.results.twin_search import find_novel_items
from classical.seeds import generator_for

_FOLDS = 5
_SEARCHING, _SCORING = range(2)


@dataclass
class _Search:
    """A greedy search that never sees its `fold`. A step is a subset and its tally."""

    fold: int
    steps: list[tuple[frozenset[int], Ints]] = field(default_factory=list)


def select_variables(
    data: Dataset,
    *,
    direction: Direction = "backward",
    folds: int | None = None,
    stratified: bool | None = None,
    group: PerRow | None = None,
    seed: int | None = None,
    by: SelectionBy = "fold",
    **options: Unpack[Keywords],
) -> pd.DataFrame:
    """Search greedily for a subset of the variables, and score the search on folds it never saw.

    Each step takes the change that gets the most items right by leave-one-out. It runs without each
    fold, which its subset then predicts. Words and twins are treated as in `drop_variables`.

    Args:
        data: The exemplars.
        direction: "backward" drops variables while that loses nothing, and "forward" adds them
            while that gains.
        folds, stratified, group: See `cross_validate`. The default is 5 folds.
        by: A row of the table is a "fold", or one "step" of a search.
        seed, **options: See `classical.experiments.task.Keywords`.

    Returns:
        A table whose last row, "all", has the subset found from all the data, with the folds'
        held-out `accuracy` pooled. `novel_accuracy` is that on the `novel_items`, which have no
        twin in all the variables. In a table of steps, it is as biased as `search_accuracy`.

    Example:
        >>> import classical
        >>> table = classical.select_variables(classical.read("example:skousen"), folds=2, seed=1)
        >>> table.fold.tolist()
        ['0', '1', 'all']
    """
    require_choice("direction", direction, Direction)
    require_choice("by", by, SelectionBy)
    task = Task.of(data, None, options, column=group, keep_twins=True)
    data = task.data
    folding = Folding.of(data, folds, stratified, group, default=_FOLDS, words=task.words)
    sweep = task.sweep(
        "selection", {**folding.settings(), "direction": direction}, [folding.groups], seed
    )
    dealt = folding.deal(generator_for(sweep.seed, 0))
    subsets = Subsets.of(task, folding.groups)
    trial = partial(_try_subset, subsets, dealt)
    searches = [_Search(fold) for fold in range(folding.count + 1)]
    _search(sweep, trial, searches, data.variables, direction)

    def names(subset: frozenset[int]) -> str:
        return ", ".join(data.variables[v] for v in sorted(subset))

    fold_names = [*map(str, folding.fold_names()), "all"]
    batch = task.pose()
    baseline, item_folds = majority_verdicts(batch), dealt[task.rows]
    majorities = [accuracy_of(baseline[item_folds != search.fold]) for search in searches]

    def tally_novel(subset: frozenset[int], counts: Ints, is_novel: Mask, search: _Search) -> Ints:
        """Tally the subset and the baseline on the novel ones of the items that gave `counts`."""
        if is_novel.sum() < counts.sum():
            exemplars = dealt != search.fold
            counts = tally(subsets.verdicts(sorted(subset), items=is_novel, exemplars=exemplars))
        return np.vstack([counts, tally(baseline[is_novel])])

    table = pd.DataFrame(
        {
            "fold": fold_names[search.fold],
            "step": step,
            "size": len(subset),
            "subset": names(subset),
            "search_accuracy": accuracies(counts)[0],
            "majority": majorities[search.fold],
            "items": counts.sum(),
            "unpredicted": counts[0, UNPREDICTED],
        }
        for search in searches
        for step, (subset, counts) in enumerate(search.steps)
        if by == "step" or step == len(search.steps) - 1
    )
    if by == "fold":
        everything = frozenset(range(len(data.variables)))
        plan = {
            (_SCORING, search.fold, place): subset
            for search in searches[:-1]
            for place, subset in enumerate([search.steps[-1][0], everything])
        }
        held_out = np.array([a["tally"] for _, a in sweep.run(partial(trial, plan), list(plan))])
        held_out = held_out.reshape(folding.count, 2, -1)
        held_out = np.concatenate([held_out, held_out.sum(axis=0, keepdims=True)])
        table = table.drop(columns=["step", "majority", "items", "unpredicted"]).assign(
            **tally_columns(held_out[:, 0]),
            majority=[*task.majority(None, item_folds, folding.count), *task.majority()],
            accuracy_with_all=accuracies(held_out[:, 1]),
        )
        is_novel = find_novel_items(batch.leaving_out_groups(dealt))
        novel_tallies = [
            tally_novel(search.steps[-1][0], counts, is_novel & (item_folds == search.fold), search)
            for search, counts in zip(searches[:-1], held_out[:-1, 0], strict=True)
        ]
        novel_tallies.append(np.sum(novel_tallies, axis=0))
    else:
        novel_tallies = []
        batch = batch if folding.groups is None else batch.leaving_out_groups(folding.groups)
        for search in searches:
            is_novel = find_novel_items(batch.keeping(dealt != search.fold))
            is_novel &= item_folds != search.fold
            novel_tallies += [tally_novel(*step, is_novel, search) for step in search.steps]
    novel_columns = tabulate_novel_items(*np.transpose(novel_tallies, (1, 0, 2)))
    return sweep.finish(table.assign(**novel_columns), by)


def _search(
    sweep: Sweep, trial: Any, searches: list[_Search], names: Sequence[str], direction: Direction
) -> None:
    """Take the searches' steps side by side, until none can go on."""
    # Among equally good changes the first by name wins, whatever the order of the columns.
    order = sorted(range(len(names)), key=names.__getitem__)
    backward = direction == "backward"

    def candidates(search: _Search) -> list[frozenset[int]]:
        if backward and not search.steps:
            return [frozenset(order)]
        subset = search.steps[-1][0] if search.steps else frozenset()
        return [subset ^ {v} for v in order if (v in subset) == backward and subset != {v}]

    while searches:
        plan: dict[Unit, frozenset[int]] = {
            (_SEARCHING, search.fold, len(search.steps), place): subset
            for search in searches
            for place, subset in enumerate(candidates(search))
        }
        tried: dict[int, list[tuple[frozenset[int], Ints]]] = {}
        for unit, arrays in sweep.run(partial(trial, plan), list(plan)):
            tried.setdefault(unit[1], []).append((plan[unit], arrays["tally"]))
        going_on = []
        for search in (search for search in searches if search.fold in tried):
            best = max(tried[search.fold], key=_correct)
            if not search.steps or _correct(best) - _correct(search.steps[-1]) >= (not backward):
                search.steps.append(best)
                going_on.append(search)
        searches = going_on


def _correct(step: tuple[frozenset[int], Ints]) -> int:
    return int(step[1][0, CORRECT])


def _try_subset(
    subsets: Subsets, folds: Ints, plan: dict[Unit, frozenset[int]], unit: Unit, cores: int
) -> Arrays:
    """A subset's tally, from the exemplars outside a fold: on those, or on the fold itself."""
    stage, fold = unit[:2]
    known = folds != fold
    items = known[subsets.task.rows] == (stage == _SEARCHING)
    return {
        "tally": tally(subsets.verdicts(sorted(plan[unit]), cores, items=items, exemplars=known))
    }
