"""Nonce items: predicted probabilities against people's ratings or production rates."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Unpack

import numpy as np
import pandas as pd

from classical.checks import require_bool, require_choice, require_fraction
from classical.data.columns import factorize
from classical.data.dataset import UNKNOWN, Dataset
from classical.data.values import listed
from classical.errors import InputError
from classical.experiments.choices import NonceBy
from classical.experiments.columns import PerRow, groups_in, outcome_code, ratings_in
from classical.experiments.correlation import METHODS, correlate
from classical.experiments.sweeps.store import Arrays, Unit
from classical.experiments.sweeps.sweep import require_repeats
from classical.experiments.task import Keywords, Task
from classical.kernels.arrays import Floats, Ints
from classical.sampling.precision import DEFAULT_CONFIDENCE
from classical.seeds import generator_for
from classical.words.inflecting import inflect
from classical.words.lexicon import Coding
from classical.words.reading import read_words


def nonce_items(
    data: Dataset,
    test: Any,
    *,
    rating: str | Sequence[str] | Mapping[str, PerRow],
    target: str | None = None,
    forms: bool = False,
    coding: Coding | None = None,
    group: PerRow | None = None,
    resamples: int = 10_000,
    confidence: float = DEFAULT_CONFIDENCE,
    seed: int | None = None,
    by: NonceBy = "correlation",
    **options: Unpack[Keywords],
) -> pd.DataFrame:
    """Correlate the probabilities of the forms that people judged with their judgements.

    Args:
        data: The exemplars.
        test: A row for each judged form: the item's variables, and the form as its outcome.
        rating: One or more columns of judgements, or a mapping from names to a number for each row.
        target: The outcome that was judged, where all the rows judge the same one.
        forms: Score whole forms, as `classical.inflect` predicts them. `data` is then the word
            pairs and `test` the judged lemmas and forms, as `classical.read_words` takes them.
        coding: With `forms`, your own variables, as in `classical.inflect`.
        group: Also correlate within each value of this column of `test`, which is then no
            variable, or of a value for each row. On the command line it is `--split-by`.
        resamples, confidence: For the bootstrap interval, which keeps an item's forms together.
        by: A row of the table is a "correlation", or an "item" with its probability and rating.
        seed, **options: See `classical.experiments.task.Keywords`.

    Returns:
        Pearson's and Spearman's `r`, each from `low` to `high`. A form whose outcome no exemplar
        has, or that no change gives, gets probability 0 and counts as `unattested`.

    Example:
        >>> import classical
        >>> data, items = classical.read("example:skousen"), ["3 1 2", "3 1 0", "2 3 2"]
        >>> table = classical.nonce_items(data, items, target="e", rating={"mean": [3, 6, 1]})
        >>> table.r.round(2).tolist()
        [0.99, 1.0]
    """
    require_choice("by", by, NonceBy)
    require_repeats("resamples", resamples)
    require_fraction("confidence", confidence)
    require_bool("forms", forms)
    if forms:
        task = _word_task(data, test, target, options)
    elif coding is not None:
        raise InputError("`coding=` goes with `forms=True`")
    else:
        task = Task.of(data, test, options, column=group)
    items, rows = task.items, task.rows
    ratings = _ratings(task, rating)
    judged, codes, shares = _inflected(task, coding) if forms else (*_judged(task, target), None)
    names, groups = ([], np.zeros(len(items), int)) if group is None else groups_in(items, group)
    groups = groups[rows]
    clusters = factorize(map(items.context, rows.tolist()))[1].astype(np.int64)
    target = None if target is None else judged[0]
    settings: dict[str, Any] = {"rating": list(ratings), "target": target}
    settings |= {"resamples": int(resamples), "confidence": float(confidence)}
    inputs = [list(ratings.values()), names, groups, judged]
    if shares is not None:  # They stand for the coding, so a folder cannot mix two.
        settings, inputs = settings | {"forms": True}, [*inputs, shares.round(9)]
    sweep = task.sweep("nonce", settings, inputs, seed)

    if shares is None:
        [(_, predicted)] = sweep.grid(partial(_probabilities, task, codes), 1)
        shares = predicted["probabilities"]
    if by == "item":
        columns = {"item": rows, "label": task.describe_items()["label"], "outcome": judged}
        columns |= {"group": np.array(names or ["all"], object)[groups]}
        parts = [
            pd.DataFrame({**columns, "probability": shares, "rating": name, "value": values})
            for name, values in ratings.items()
        ]
        return sweep.finish(pd.concat(parts, ignore_index=True), by)

    parts = []
    for number, (name, values) in enumerate(ratings.items()):
        for place, part in enumerate(["all", *names]):
            members = groups == place - 1 if place else np.ones(len(rows), bool)
            used = members & ~np.isnan(values) & ~np.isnan(shares)
            generator = generator_for(sweep.seed, number, place)
            r, low, high = correlate(
                shares[used], values[used], clusters[used], resamples, confidence, generator
            ).T
            columns = {"rating": name, "group": part, "method": METHODS}
            columns |= {"r": r, "low": low, "high": high, "pairs": used.sum()}
            columns |= {
                "unattested": (used & (codes == UNKNOWN)).sum(),
                "unrated": (members & np.isnan(values)).sum(),
                "unpredicted": (members & np.isnan(shares)).sum(),
            }
            parts.append(pd.DataFrame(columns))
    return sweep.finish(pd.concat(parts, ignore_index=True), by)


def _ratings(task: Task, rating: str | Sequence[str] | Mapping[str, PerRow]) -> dict[str, Floats]:
    named = [rating] if isinstance(rating, str) else list(rating)
    if not named or not all(isinstance(name, str) for name in named):
        raise InputError('`rating=` takes column names, or a mapping such as {"rating": numbers}')
    sources = rating if isinstance(rating, Mapping) else {name: name for name in named}
    return {name: ratings_in(task.items, cells)[task.rows] for name, cells in sources.items()}


def _judged(task: Task, target: str | None) -> tuple[list[str], Ints]:
    """Each row's judged outcome, and its code among the data's outcomes."""
    outcomes = task.data.outcomes
    if target is not None:
        code = outcome_code(task.data, "target", target)
        return [outcomes[code]] * len(task.rows), np.full(len(task.rows), code)
    judged = [task.items.outcome(row) or "" for row in task.rows.tolist()]
    if "" in judged:
        raise InputError(
            f"item {task.rows[judged.index('')]} does not say which outcome was judged: "
            "give the test file an outcome column, or name one outcome with `target=`"
        )
    code_of = {outcome: code for code, outcome in enumerate(outcomes)}
    if code_of.keys().isdisjoint(judged):
        raise InputError(
            f"none of the judged outcomes ({listed(dict.fromkeys(judged))}) "
            f"is among the data's ({listed(outcomes)})"
        )
    return judged, np.array([code_of.get(outcome, UNKNOWN) for outcome in judged])


def _word_task(data: Any, test: Any, target: str | None, options: Keywords) -> Task:
    given: dict[str, Any] = {**options, "target": target}
    for name in ("target", "within", "bins", "exclude_given", "nulls"):
        if given.get(name) and (name, given[name]) != ("nulls", "ignore"):
            raise InputError(f"`{name}=` does not go with `forms=True`")
    pairs = read_words(data)
    return Task.of(pairs, read_words(test, like=pairs), options)


def _inflected(task: Task, coding: Coding | None) -> tuple[list[str], Ints, Floats]:
    """Each row's judged form, UNKNOWN where no change gives that form, and its probability."""
    results = inflect(
        task.data, task.test, rows=task.rows, coding=coding, linear=task.settings.linear,
        jobs=task.running.get("jobs"), work_limit=task.work_limit,
    )  # fmt: skip
    judged = [result.expected or "" for result in results]
    if "" in judged:
        raise InputError(f"item {task.rows[judged.index('')]} does not say which form was judged")
    shares = np.array([r.forms.get(r.expected or "", 0) if r.forms else np.nan for r in results])
    return judged, np.where(shares > 0, 0, UNKNOWN), shares


def _probabilities(task: Task, codes: Ints, unit: Unit, cores: int) -> Arrays:
    matrix = task.predict(task.pose(), cores).probability_matrix()
    shares = np.where(codes == UNKNOWN, 0, matrix[np.arange(len(codes)), codes])
    return {"probabilities": np.where(matrix.any(axis=1), shares, np.nan)}
