"""A plot for each experiment's table."""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pandas as pd

from classical.display.figures import COLOURS, label
from classical.errors import InputError
from classical.experiments.charts import MOST_SERIES, chart, curves, dots, legend, styles
from classical.results.tallies import get_max_unpredicted_share

if TYPE_CHECKING:
    from matplotlib.axes import Axes

type Given = "Axes | None"

_SPREAD = " (mean ± sd)"
_MAJORITY = "majority baseline"


def plot_experiment(table: pd.DataFrame, ax: Given = None) -> "Axes":
    """Draw the table that an experiment returned, or some of its rows.

    Args:
        table: The table, with the `attrs` that it came with.
        ax: Matplotlib axes to draw on. By default there is a new figure.

    Returns:
        The axes.

    Example:
        >>> import classical
        >>> table = classical.drop_variables(classical.read("example:skousen"))
        >>> classical.plot_experiment(table).get_title()
        'Dropping each variable'
    """
    draw = _PLOTS.get((table.attrs.get("experiment", ""), table.attrs.get("by", "")))
    if "plot" in table.attrs:  # An experiment of another package names the module that draws it.
        draw = importlib.import_module(table.attrs["plot"]).plot_table
    if draw is None:
        raise InputError("this table has no attrs from an experiment: plot the one it returned")
    ax = draw(table, ax)
    if share := get_max_unpredicted_share(table):
        ax.set_title(f"{ax.get_title()}\n(up to {share:.1%} of items unpredicted, and not counted)")
    return ax


def _cross_validation(table: pd.DataFrame, ax: Given) -> "Axes":
    measure = f"accuracy of each {'fold' if 'fold' in table else 'repeat'}"
    return _accuracies(
        table.assign(name=table.scheme, series="AM"), "Cross-validation", measure, ax
    )


def _held_out_items(table: pd.DataFrame, ax: Given) -> "Axes":
    ax = chart(ax, "Cross-validation", "probability given to the item's own outcome", "items")
    ax.hist(table.expected_probability.dropna(), bins=20, range=(0, 1), color=COLOURS[0])
    return ax


def _accuracies(table: pd.DataFrame, title: str, measure: str, ax: Given) -> "Axes":
    """Dots for each `name` and `series`, with the baseline as the last series."""
    baseline = table.drop_duplicates(["name", "majority"]).assign(series=_MAJORITY)
    points = [table.assign(x=table.accuracy), baseline.assign(x=baseline.majority)]
    return dots(ax, title, measure, pd.concat(points, ignore_index=True))


def _baseline(ax: "Axes", level: float, name: str = _MAJORITY) -> tuple[str, Any]:
    """A level line, and its entry for the legend."""
    return name, ax.axhline(level, color="0.5", linestyle="--", linewidth=1, zorder=0)


def _calibration(table: pd.DataFrame, ax: Given) -> "Axes":
    """Each model's curve. A point's area grows with its pairs of item and outcome."""
    points = pd.DataFrame(table.attrs.get("calibration", table))
    points = points[points.model.isin(table.model)]
    ax = chart(ax, "Calibration", "predicted probability", "how often that outcome occurred")
    entries = []
    for (name, own), style in zip(points.groupby("model", sort=False), styles(), strict=False):
        entries.append((name, ax.plot(own.predicted, own.observed, markersize=3, **style)[0]))
        areas = 300 * own.pairs / own.pairs.sum()
        ax.scatter(own.predicted, own.observed, areas, style["color"], alpha=0.4, linewidths=0)
    [diagonal] = ax.plot([0, 1], [0, 1], "--", color="0.5", linewidth=1, zorder=0)
    legend(ax, [*entries, ("perfect calibration", diagonal)])
    return ax


def _memory_of_items(table: pd.DataFrame, ax: Given) -> "Axes":
    seen = table[table.groupby(["item", "outcome"])["mean"].transform("max") > 0]
    names = seen.outcome
    if seen["item"].nunique() > 1:
        names = seen["item"].astype(str) + " " + seen.label + ": " + names
    title, chances = "Imperfect memory", table.remember.nunique()
    if names.nunique() <= MOST_SERIES and chances > 1:
        ax = chart(ax, title, "chance of remembering an exemplar", "probability" + _SPREAD)
        legend(ax, curves(ax, seen.assign(series=names, x=seen.remember, y=seen["mean"])))
        ax.set_ylim(-0.02, 1.02)
        return ax
    mean = seen["mean"]
    seen = seen.assign(series=seen.remember.map("remember {:g}".format), name=names, x=mean)
    if names.nunique() <= 4 * MOST_SERIES:
        spans = seen.assign(low=mean - seen.sd, high=mean + seen.sd)
        return dots(ax, title, "probability" + _SPREAD, spans)
    ax = chart(ax, title, "mean probability of each item's outcomes", "standard deviation")
    _clouds(ax, seen.assign(y=seen.sd), size=8)
    return ax


def _memory_of_repeats(table: pd.DataFrame, ax: Given) -> "Axes":
    ax = chart(ax, "Imperfect memory", "chance of remembering an exemplar", "accuracy" + _SPREAD)
    entries = curves(ax, table.assign(series="AM", x=table.remember, y=table.accuracy))
    legend(ax, [*entries, _baseline(ax, table.majority.mean())])
    return ax


def _acquisition(table: pd.DataFrame, ax: Given) -> "Axes":
    judged = table["items"] - table.unpredicted
    kinds = ["regularized", "irregularized", "other_errors", "tied"]
    shares = table[kinds].div(judged, axis="index").rename(columns={"other_errors": "other errors"})
    shares.insert(0, "all: 1 − accuracy", 1 - table.accuracy)
    return _learning(shares.set_axis(table["size"]), "share of items", ax, table.majority.mean())


def _acquisition_errors(table: pd.DataFrame, ax: Given) -> "Axes":
    named = table.assign(kind=table.expected + " taken for " + table.winner.fillna("(a tie)"))
    commonest = named.groupby("kind").errors.sum().nlargest(MOST_SERIES).index
    settings = table.attrs["settings"]
    # A lexicon with no error has no row.
    lexicons = pd.MultiIndex.from_product([settings["sizes"], range(settings["repeats"])])
    rates = named.groupby(["size", "repeat", "kind"]).rate.sum().unstack().reindex(lexicons)
    return _learning(rates[commonest].fillna(0).droplevel(1), "share of the outcome's items", ax)


def _learning(
    rates: pd.DataFrame, measure: str, ax: Given, majority: float | None = None
) -> "Axes":
    repeated = rates.index.has_duplicates
    ax = chart(ax, "Errors as the lexicon grows", "exemplars", measure + _SPREAD * repeated)
    points = rates.rename_axis(index="x", columns="series").melt(value_name="y", ignore_index=False)
    entries = curves(ax, points.reset_index())
    if majority is not None and points.y.notna().any():
        entries.append(_baseline(ax, 1 - majority, f"all errors of the {_MAJORITY}"))
    legend(ax, entries)
    ax.set_xscale("log")
    ax.set_ylim(bottom=0)
    return ax


def _frequency(table: pd.DataFrame, ax: Given) -> "Axes":
    names = "exemplars: " + table.band
    if "item_band" in table:
        names += "; items: " + table.item_band
    points = table[["accuracy", "majority"]].assign(name=names, series="by " + table.counting)
    return _accuracies(points, "Frequency", "accuracy", ax)


def _variables(table: pd.DataFrame, ax: Given) -> "Axes":
    whole = (table.accuracy - table.change).mean()
    measure = f"change in accuracy from {whole:.3f} ({_MAJORITY} {table.majority.mean():.3f})"
    table = table.dropna(subset="dropped").sort_values("change")
    points = table.assign(name=table.dropped, x=table.change)
    ax = dots(ax, "Dropping each variable", measure, points)
    ax.axvline(0, color="0.5", linewidth=0.8, zorder=0)
    return ax


def _selection(table: pd.DataFrame, ax: Given) -> "Axes":
    series = {
        "accuracy": "chosen subset",
        "accuracy_with_all": "all variables",
        "majority": _MAJORITY,
    }
    named = table.rename(columns=series).assign(name=table.fold + ": " + table.subset)
    points = named.melt("name", list(series.values()), var_name="series", value_name="x")
    return dots(ax, "Subsets of variables, by fold", "held-out accuracy", points)


def _selection_steps(table: pd.DataFrame, ax: Given) -> "Axes":
    ax = chart(ax, "The searches' steps", "variables", "accuracy within the search")
    names = ("without fold " + table.fold).where(table.fold != "all", "all the data")
    entries = curves(ax, table.assign(series=names, x=table["size"], y=table.search_accuracy))
    legend(ax, [*entries, _baseline(ax, table.majority.iloc[-1])])
    ax.locator_params(axis="x", integer=True)
    return ax


def _correlations(table: pd.DataFrame, ax: Given) -> "Axes":
    measure = f"correlation, with {table.attrs['settings']['confidence'] * 100:g}% interval"
    points = table.assign(name=table.rating + ": " + table.group, x=table.r, series=table.method)
    ax = dots(ax, "Nonce items", measure, points)
    ax.axvline(0, color="0.5", linewidth=0.8, zorder=0)
    return ax


def _ratings(table: pd.DataFrame, ax: Given) -> "Axes":
    first = table[table.rating == table.rating.iloc[0]]
    ax = chart(ax, "Nonce items", "predicted probability", label(first.rating.iloc[0]))
    _clouds(ax, first.assign(series=first.group, x=first.probability, y=first.value), size=24)
    return ax


def _clouds(ax: "Axes", points: pd.DataFrame, size: int) -> None:
    groups = zip(points.groupby("series", sort=False), styles(), strict=False)
    entries = [
        (name, ax.scatter(own.x, own.y, size, alpha=0.6, linewidths=0, **style))
        for (name, own), style in groups
    ]
    legend(ax, entries if len(entries) > 1 else [])


_PLOTS: dict[tuple[str, str], Callable[[pd.DataFrame, Given], "Axes"]] = {
    ("cross-validation", "scheme"): _cross_validation,
    ("cross-validation", "fold"): _cross_validation,
    ("cross-validation", "item"): _held_out_items,
    ("compare", "model"): _calibration,
    ("compare", "item"): _calibration,
    ("compare", "calibration"): _calibration,
    ("memory", "item"): _memory_of_items,
    ("memory", "repeat"): _memory_of_repeats,
    ("acquisition", "size"): _acquisition,
    ("acquisition", "error"): _acquisition_errors,
    ("frequency", "band"): _frequency,
    ("frequency", "item-band"): _frequency,
    ("variables", "variable"): _variables,
    ("selection", "fold"): _selection,
    ("selection", "step"): _selection_steps,
    ("nonce", "correlation"): _correlations,
    ("nonce", "item"): _ratings,
}
