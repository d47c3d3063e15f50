"""Analogical Modeling and its rivals, on the same folds."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Any, Unpack

import numpy as np
import pandas as pd
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from classical.checks import require_choice, require_fraction
from classical.data.dataset import Dataset
from classical.data.values import quote
from classical.errors import AMError, InputError
from classical.experiments.choices import ComparisonBy
from classical.experiments.columns import PerRow
from classical.experiments.folds import Folding
from classical.experiments.rivals.models import Models, fit_and_predict, named_models
from classical.experiments.rivals.tuning import brier_scores
from classical.experiments.significance import accuracy_interval, paired_p_value
from classical.experiments.sweeps.store import Arrays, Unit
from classical.experiments.task import Keywords, Mask, Task, cells_of_rows
from classical.kernels.arrays import Floats, Ints
from classical.results.tallies import NO_WINNER, UNPREDICTED, ratio, verdicts_of
from classical.results.twin_search import find_novel_items
from classical.sampling.precision import DEFAULT_CONFIDENCE
from classical.scikit.classifier import AnalogicalClassifier
from classical.seeds import generator_for

_CALIBRATION_BINS = 10
_WORTH_PROCESSES = 3000  # With fewer rows, the models are done before a process has started.
_TIED_WITHIN = 1e-12  # Two probabilities this close differ only by rounding.


def compare(
    data: Dataset,
    *,
    models: Models = None,
    folds: int | None = None,
    stratified: bool | None = None,
    group: PerRow | None = None,
    confidence: float = DEFAULT_CONFIDENCE,
    floor: float = 0.001,
    seed: int | None = None,
    by: ComparisonBy = "model",
    **options: Unpack[Keywords],
) -> pd.DataFrame:
    """Run Analogical Modeling and its rivals on the same folds, and test the differences.

    Some models tie often and others never, so here a tie of k outcomes, the item's own among them,
    counts as 1/k of a correct item for every model.

    Args:
        data: The exemplars.
        models: The rivals: any of "knn", "gcm" and "logistic" (the default is all three) and any
            scikit-learn classifiers, in a list or in a mapping from their names. "am" and
            "majority" always run. A classifier that takes categories, or has an encoder that does,
            gets a frame of them. Any other gets them one-hot encoded.
        folds, stratified, group: See `cross_validate`, whose folds these are under the same seed.
            The default is 10 folds. The interval and the test count the rows of a group, or else
            of a word, as dependent, and tuning keeps them together.
        confidence: That of the accuracy's interval, from `low` to `high`.
        floor: In the log-loss, a smaller probability counts as this one, and its item as `floored`.
        by: A row of the table is a "model", one model's prediction for one "item", or a point of
            its "calibration" curve.
        seed, **options: See `classical.experiments.task.Keywords`. `linear` and `nulls` apply to
            Analogical Modeling alone.

    Returns:
        Each model's `accuracy`, `log_loss` (in nats), `brier` score, and the `p_value` of a paired
        test of its accuracy against that of "am". `novel_accuracy` is that on the `novel_items`,
        which have no twin among their exemplars.

    Example:
        >>> import classical
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> data, tree = classical.read("example:skousen"), DecisionTreeClassifier()
        >>> classical.compare(data, models={"tree": tree}, seed=1).model.tolist()
        ['am', 'majority', 'tree']
    """
    require_choice("by", by, ComparisonBy)
    require_fraction("confidence", confidence)
    require_fraction("floor", floor)
    task = Task.of(data, None, options, column=group, keep_twins=True)
    if task.settings.exclude_given:
        raise InputError("`exclude_given=` would take twins from one model alone: leave it out")
    linear, nulls = task.settings.linear, task.settings.nulls
    am = AnalogicalClassifier(linear=linear, nulls=nulls, null=[])
    named = named_models(models, am)
    folding = Folding.of(data, folds, stratified, group, default=10, words=task.words)
    settings = {**folding.settings(), "models": list(named)}
    settings |= {"confidence": float(confidence), "floor": float(floor)}
    descriptions = [model.__repr__(N_CHAR_MAX=1 << 20) for model in named.values()]
    sweep = task.sweep("compare", settings, [folding.groups, descriptions], seed)
    dealt = folding.deal(generator_for(sweep.seed, 1))
    groups = task.words if folding.groups is None else folding.groups
    work = partial(_predict_fold, task, list(named.items()), dealt, groups, sweep.seed)

    clusters = task.rows if groups is None else groups[task.rows]
    is_novel = find_novel_items(task.pose().leaving_out_groups(dealt))
    finished = sweep.grid(work, len(named), folding.count, processes=len(data) > _WORTH_PROCESSES)
    results = groupby(finished, lambda result: result[0][0])
    parts, curves, am_credits = [], [], None
    for (name, model), (_, units) in zip(named.items(), results, strict=False):
        items = _pooled([arrays for _, arrays in units], dealt[task.rows])
        if hasattr(model, "predict_proba"):
            curves.append(_calibration(items["calibration"]).assign(model=name))
        else:
            items["expected_probability"] = items["brier"] = np.full(len(task.rows), np.nan)
        if by == "item":
            shown = items["winners"], items["verdicts"], items["expected_probability"]
            fold = folding.fold_names()[dealt[task.rows]]
            columns = {"fold": fold, **task.describe_predictions(*shown), "novel": is_novel}
        else:
            columns = _figures(task, items, am_credits, clusters, confidence, floor)
            columns |= _score_novel_items(task, items, is_novel)
        parts.append(pd.DataFrame({"model": name, **columns}))
        am_credits = items["credits"] if am_credits is None else am_credits
    calibration = pd.concat(curves, ignore_index=True)[["model", "predicted", "observed", "pairs"]]
    table = calibration if by == "calibration" else pd.concat(parts, ignore_index=True)
    if by != "calibration":
        table.attrs["calibration"] = calibration.to_dict("list")
    return sweep.finish(table, by)


def _predict_fold(
    task: Task,
    models: Sequence[tuple[str, Any]],
    dealt: Ints,
    groups: Ints | None,
    seed: int,
    unit: Unit,
    cores: int,
) -> Arrays:
    """What one model makes of one fold's items. It is fitted anew for each value of `within`."""
    (name, model), fold = models[unit[0]], unit[1]
    if name == "am":
        model = clone(model).set_params(jobs=cores, work_limit=task.work_limit)
    held_out = np.flatnonzero(dealt[task.rows] == fold)
    [(_, batch)] = task.pose().leaving_out_groups(dealt).take(held_out).cut_up()
    data, cells = batch.data, cells_of_rows(batch)
    own_seed = int(generator_for(seed, fold, purpose=1).integers(1 << 31))
    probabilities = np.zeros((len(batch), len(data.outcomes)))
    # Threads make small matrix products many times slower on a busy machine, and change rounding.
    with threadpool_limits(1, "blas"):
        for cell in np.unique(batch.cells):
            known = np.flatnonzero((cells == cell) & (dealt != fold) & (data.weights > 0))
            own = batch.cells == cell
            try:
                probabilities[own] = fit_and_predict(
                    model, data, groups, known, batch.rows[own], own_seed
                )
            except AMError:
                raise
            except (ValueError, TypeError) as error:
                message = f"the model {quote(name)} failed on fold {fold}: {error}"
                raise InputError(message) from error
    return _judged(probabilities, data.outcome_codes[batch.rows])


def _judged(probabilities: Floats, expected: Any) -> Arrays:
    """All that the tables need of the probabilities. An item with none has no prediction."""
    items, predicted = np.arange(len(expected)), probabilities.any(axis=1)
    best = probabilities.max(axis=1, keepdims=True)
    wins = (probabilities >= best * (1 - _TIED_WITHIN)) & (probabilities > 0)
    shares = probabilities[predicted].ravel()
    happened = (expected[predicted, np.newaxis] == np.arange(probabilities.shape[1])).ravel()
    bins = np.minimum(shares * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    sums = [np.bincount(bins, weights, _CALIBRATION_BINS) for weights in (shares, happened, None)]
    return {
        "verdicts": verdicts_of(expected, *np.nonzero(wins)).astype(np.int8),
        "winners": np.where(wins.sum(axis=1) == 1, wins.argmax(axis=1), NO_WINNER),
        "credits": wins[items, expected] / np.maximum(wins.sum(axis=1), 1),
        "expected_probability": np.where(predicted, probabilities[items, expected], np.nan),
        "brier": brier_scores(probabilities, expected),
        "calibration": np.array(sums, float),
    }


def _pooled(folds: Sequence[Arrays], item_folds: Ints) -> dict[str, Any]:
    """The folds' arrays as one, in the order of the items."""
    places = np.argsort(np.argsort(item_folds, kind="stable"))
    names = folds[0].keys() - {"calibration"}
    pooled = {name: np.concatenate([fold[name] for fold in folds])[places] for name in names}
    return pooled | {"calibration": np.sum([fold["calibration"] for fold in folds], axis=0)}


def _calibration(sums: Floats) -> pd.DataFrame:
    """For each range of probabilities, their mean and how often those outcomes happened."""
    predicted, observed, pairs = sums[:, sums[-1] > 0]
    return pd.DataFrame(
        {"predicted": predicted / pairs, "observed": observed / pairs, "pairs": pairs.astype(int)}
    )


def _figures(
    task: Task,
    items: Arrays,
    am_credits: Floats | None,
    clusters: Ints,
    confidence: float,
    floor: float,
) -> dict[str, Any]:
    """One model's row. An item without exemplars has no prediction from any model."""
    judged = items["verdicts"] != UNPREDICTED
    if not judged.any():
        raise InputError("no item has an exemplar outside its own fold")
    credits, own = items["credits"][judged], items["expected_probability"][judged]
    low, high = accuracy_interval(credits, clusters[judged], confidence)
    differences = None if am_credits is None else items["credits"] - am_credits
    return task.accuracy_columns(items["verdicts"]) | {
        "accuracy": credits.mean(),
        "low": low,
        "high": high,
        "log_loss": 0 - np.log(np.maximum(own, floor)).mean(),
        "floored": (own < floor).sum(),
        "brier": items["brier"][judged].mean(),
        "p_value": np.nan if differences is None else paired_p_value(differences, clusters),
    }


def _score_novel_items(task: Task, items: Arrays, is_novel: Mask) -> dict[str, Any]:
    """Return the columns on the novel items, with a tie credited as in the model's accuracy."""
    credits = items["credits"][is_novel & (items["verdicts"] != UNPREDICTED)]
    accuracy = ratio(credits.sum(), len(credits))
    return task.compute_novel_columns(items["verdicts"], is_novel) | {"novel_accuracy": accuracy}
