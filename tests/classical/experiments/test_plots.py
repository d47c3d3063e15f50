import io

import pandas as pd
import pytest

import classical
from classical.display.figures import detached_figures


def drawn(table):
    with detached_figures():
        ax = classical.plot_experiment(table)
    ax.figure.savefig(io.BytesIO(), dpi=30)
    return ax


def marks(ax, axis):
    """Where the dots and the lines' points lie on one axis."""
    points = [point for dots in ax.collections for point in dots.get_offsets()]
    points += [point for line in ax.lines for point in line.get_xydata()]
    return {round(float(point["xy".index(axis)]), 9) for point in points}


NONCE = {"test": None, "rating": "count", "resamples": 20}


@pytest.mark.parametrize(
    ("study", "options", "axis", "column"),
    [
        ("cross_validate", {"by": "fold"}, "x", "accuracy"),
        ("cross_validate", {}, "x", "majority"),
        ("compare", {"models": "knn", "folds": 2, "by": "calibration"}, "y", "observed"),
        ("imperfect_memory", {"repeats": 1, "by": "repeat"}, "y", "majority"),
        ("frequency_effects", {"frequency": "count"}, "x", "majority"),
        ("select_variables", {"folds": 2}, "x", "majority"),
        ("imperfect_memory", {"rows": [0], "remember": [0.5, 0.9]}, "y", "mean"),
        ("imperfect_memory", {"rows": [0, 1]}, "x", "mean"),
        ("imperfect_memory", {"repeats": 5}, "y", "sd"),
        ("imperfect_memory", {"repeats": 1, "by": "repeat"}, "y", "accuracy"),
        ("acquisition", {"sizes": [1, 60], "by": "error"}, "y", "rate"),
        ("acquisition", {"steps": 3}, "x", "size"),
        ("frequency_effects", {"frequency": "count", "by": "item-band"}, "x", "accuracy"),
        ("drop_variables", {}, "x", "change"),
        ("select_variables", {"folds": 2}, "x", "accuracy"),
        ("select_variables", {"folds": 2, "by": "step"}, "y", "search_accuracy"),
        ("nonce_items", NONCE, "x", "r"),
        ("nonce_items", NONCE | {"by": "item"}, "x", "probability"),
    ],
)
def test_a_plot_shows_its_tables_figures(lexicon, study, options, axis, column):
    table = getattr(classical, study)(lexicon, seed=1, **options)
    ax, figures = drawn(table), table[column][table[column] != 0].dropna()
    assert len(figures) and {round(figure, 9) for figure in figures} <= marks(ax, axis)
    low, high = getattr(ax, f"get_{axis}lim")()
    assert high - low <= 2 * max(1, figures.max())


def test_values_stay_text():
    data = classical.Dataset.from_rows([["a", "b"]] * 2, ["$\\x$", "_ɪ"], variables=["$\\y$", "z"])
    memory = classical.imperfect_memory(data, ["a b"], remember=[0.5, 1], seed=1)
    assert [text.get_text() for text in drawn(memory).get_legend().get_texts()] == ["$\\x$", "_ɪ"]
    ax = drawn(classical.drop_variables(data, exclude_given=False))
    assert ax.get_yticklabels()[0].get_text() == "$\\y$"


@pytest.mark.parametrize(
    ("study", "options"),
    [
        ("acquisition", {"by": "error"}),
        ("acquisition", {}),
        ("imperfect_memory", {"remember": 0}),
        ("cross_validate", {}),
    ],
)
def test_a_table_with_no_prediction_gives_empty_axes(study, options):
    twins = classical.Dataset.from_rows([["a"]] * 3, list("ppp"))
    assert drawn(getattr(classical, study)(twins, exclude_given=True, **options)).get_title()


def test_another_table_is_refused():
    with pytest.raises(classical.InputError, match="plot the one it returned"):
        classical.plot_experiment(pd.DataFrame({"accuracy": [1]}))


def test_a_plot_of_accuracy_names_the_unpredicted_share():
    data = classical.Dataset.from_rows([[1, 1, cell] for cell in "aabc"], ["x"] * 4)
    assert "unpredicted" not in drawn(classical.drop_variables(data)).get_title()
    table = classical.drop_variables(data, within="v3")
    assert "up to 50.0% of items unpredicted" in drawn(table).get_title()
