"""k-fold cross-validation, beside leave-one-out."""

from functools import partial
from typing import Any, Unpack

import numpy as np
import pandas as pd

from classical.checks import require_choice
from classical.data.dataset import Dataset
from classical.experiments.choices import CrossValidationBy
from classical.experiments.columns import PerRow
from classical.experiments.folds import Folding
from classical.experiments.sweeps.store import Arrays, Unit
from classical.experiments.sweeps.sweep import require_repeats
from classical.experiments.task import Keywords, Task
from classical.kernels.arrays import Ints
from classical.results.tallies import UNPREDICTED, accuracies, sole_winners, tally
from classical.results.twin_search import find_novel_items
from classical.seeds import generator_for

_LEAVE_ONE_OUT = (0,)  # The other units are the repeats, from 1.


def cross_validate(
    data: Dataset,
    *,
    folds: int | None = None,
    stratified: bool | None = None,
    group: PerRow | None = None,
    repeats: int = 1,
    seed: int | None = None,
    by: CrossValidationBy = "scheme",
    **options: Unpack[Keywords],
) -> pd.DataFrame:
    """Predict each fold from the others, and the same items by leave-one-out.

    Rows with the same label and the same values are one word: they share a fold, and are left out
    together. An item keeps its other twins unless `exclude_given=True`.

    Args:
        data: The exemplars.
        folds: How many folds. The default is 10 or, with `group`, one for each group.
        stratified: Whether each outcome is spread evenly over the folds, as it is without `group`.
        group: A column, which is then no variable, or a value for each row. Rows that share a
            value stay in one fold. The groups alone then decide the folds.
        repeats: How often the folds are dealt.
        by: A row of the table is a "scheme" (the folds together, or leave-one-out), one "fold"
            under one scheme, or one "item" with its fold and prediction.
        seed, **options: See `classical.experiments.task.Keywords`.

    Returns:
        A table in which each `accuracy` has the `majority` baseline beside it. The `novel_items`
        have no twin among their exemplars, and have a `novel_accuracy` and a `novel_majority`.

    Example:
        >>> import classical
        >>> table = classical.cross_validate(classical.read("example:skousen"), folds=2, seed=1)
        >>> table[["scheme", "accuracy", "majority"]].tail(1)
                  scheme  accuracy  majority
        1  leave-one-out       0.4       0.8
    """
    require_choice("by", by, CrossValidationBy)
    require_repeats("repeats", repeats)
    task = Task.of(data, None, options, column=group, keep_twins=True)
    default_folds = 10 if group is None else None
    folding = Folding.of(data, folds, stratified, group, default=default_folds, words=task.words)
    settings = {**folding.settings(), "repeats": int(repeats)}
    sweep = task.sweep("cross-validation", settings, [folding.groups], seed)

    work = partial(_predictions, task, folding, sweep.seed)
    results = sweep.grid(work, range(1 if by == "item" else 0, 1 + repeats))
    one_by_one = {} if by == "item" else next(results)[1]
    batch, parts = task.pose(), []
    if one_by_one:
        one_by_one = {**one_by_one, "novel": find_novel_items(batch)}

    def add(scheme: str, repeat: int, columns: dict[str, Any]) -> None:
        parts.append(pd.DataFrame({"scheme": scheme, "repeat": repeat, **columns}))

    for repeat, (unit, arrays) in enumerate(results):
        if by == "item" and "winners" not in arrays:  # Format 1 saved the verdicts alone.
            arrays = work(unit, None)
        row_folds = folding.deal(generator_for(sweep.seed, *unit))
        arrays = {**arrays, "novel": find_novel_items(batch.leaving_out_groups(row_folds))}
        verdicts, dealt = arrays["verdicts"], arrays["folds"]
        if by == "item":
            add(str(folding), repeat, _item_columns(task, folding, arrays))
        elif by == "fold":
            for scheme, predictions in {str(folding): arrays, "leave-one-out": one_by_one}.items():
                columns = _tabulate_accuracy(task, predictions, dealt, folding.count)
                add(scheme, repeat, {"fold": folding.fold_names(), **columns})
        else:
            spread = pd.Series(accuracies(tally(verdicts, dealt, folding.count))).std()
            add(str(folding), repeat, _tabulate_accuracy(task, arrays, fold_sd=spread))
    if by == "scheme":
        add("leave-one-out", 0, _tabulate_accuracy(task, one_by_one))
    return sweep.finish(pd.concat(parts, ignore_index=True), by)


def _predictions(task: Task, folding: Folding, seed: int, unit: Unit, cores: int | None) -> Arrays:
    if unit == _LEAVE_ONE_OUT:
        return {"verdicts": task.predict(task.pose(), cores).verdicts.astype(np.int8)}
    folds = folding.deal(generator_for(seed, *unit))
    study = task.predict(task.pose().leaving_out_groups(folds), cores)
    scores, owners = study.scores, study.scores.owners()
    own = scores.outcomes == task.data.outcome_codes[task.rows][owners]
    return {
        "verdicts": study.verdicts.astype(np.int8),
        "folds": folds[task.rows],
        "winners": sole_winners(scores),
        "expected_probability": np.bincount(owners, scores.shares() * own, len(study)),
    }


def _tabulate_accuracy(
    task: Task, arrays: Arrays, folds: Ints | int = 0, count: int = 1, **other_columns: Any
) -> dict[str, Any]:
    verdicts = arrays["verdicts"]
    novel_columns = task.compute_novel_columns(verdicts, arrays["novel"], folds, count)
    return task.accuracy_columns(verdicts, folds, count) | other_columns | novel_columns


def _item_columns(task: Task, folding: Folding, arrays: Arrays) -> dict[str, Any]:
    verdicts = arrays["verdicts"]
    shares = np.where(verdicts == UNPREDICTED, np.nan, arrays["expected_probability"])
    return {
        "fold": folding.fold_names()[arrays["folds"]],
        **task.describe_predictions(arrays["winners"], verdicts, shares),
        "novel": arrays["novel"],
    }
