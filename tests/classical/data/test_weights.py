from fractions import Fraction

import pytest

import classical
from classical import Dataset, InputError, LimitError


def weights_of(*weights):
    data = Dataset.from_rows([["a"]] * len(weights), ["x"] * len(weights), weights=weights)
    return [Fraction(int(weight), data.weight_scale) for weight in data.weights]


@pytest.mark.parametrize(
    ("weights", "exact"),
    [
        ([0.1, 0.2, 0.3], ["0.1", "0.2", "0.3"]),
        (["1e3", "2.5E-2", "+1", ".5", 0], ["1000", "0.025", "1", "0.5", "0"]),
        (
            [12.345678901234567, 1.2345678901234568e-5],
            ["12.345678901234567", "1.2345678901234568e-5"],
        ),
        ([Fraction(1, 3), 2**200], ["1/3", 2**200]),
        (["1,5", "1,234", "2"], ["1.5", "1.234", "2"]),
        (["1.234,5", "2.000"], ["1234.5", "2000"]),
        (["1,234.5", "2,000"], ["1234.5", "2000"]),
        (["1,234,567", "2,000"], ["1234567", "2000"]),
        ([1.234, 2], ["1.234", "2"]),
        (["1.300", "0.5", "2"], ["1.3", "0.5", "2"]),
        (["1 234", "1.234"], ["1234", "1.234"]),
    ],
)
def test_weights_are_exact(weights, exact):
    assert weights_of(*weights) == [Fraction(number) for number in exact]


def test_the_scale_is_the_smallest_and_large_sums_leave_int64():
    data = Dataset.from_rows([["a"]] * 2, ["x"] * 2, weights=["1.50", "2.0"])
    assert (data.weights.tolist(), data.weight_scale) == ([3, 4], 2)
    heavy = Dataset.from_rows([["a"]], ["x"], weights=[2**62])
    assert heavy.take([0, 0]).weights.sum() == 2**63


@pytest.mark.parametrize(
    ("weight", "message"),
    [
        (-1, "is negative"),
        ("−0.5", "is negative"),
        (None, "is missing"),
        (float("nan"), "is missing"),
        (float("inf"), "is not a number"),
        ("many", "is not a number"),
        ("1.300", "could hold thousands or decimals"),
        ("1,234", "could hold thousands or decimals"),
    ],
)
def test_bad_weights(weight, message):
    with pytest.raises(InputError, match=f"row 1 .*{message}"):
        weights_of(1, weight)


@pytest.mark.parametrize(
    "weight", ["1e999999999", "1e-300", 2**256, "9" * 5000, 10**5000], ids=type
)
def test_weights_past_the_limit(weight):
    with pytest.raises(LimitError):
        weights_of(1, weight)


@pytest.mark.parametrize(("decimal", "weights"), [(",", [1300, 2]), (".", [13, 20])])
def test_the_decimal_mark_can_be_named(decimal, weights):
    data = Dataset.from_rows([["a"]] * 2, ["x"] * 2, weights=["1.300", "2"], decimal=decimal)
    assert data.weights.tolist() == weights


@pytest.mark.parametrize("selection", [{"min_weight": 1}, {"max_weight": 9}, {"types": True}])
@pytest.mark.parametrize("outcomes", [["y", None], [None, None]])
def test_selecting_test_rows_keeps_an_unknown_outcome_unknown(tmp_path, selection, outcomes):
    data = Dataset.from_frame({"v": ["a", "b"], "freq": [1, 2], "past": ["x", "y"]}, weight="freq")
    lines = "".join(f"b,2,{outcome or '?'}\n" for outcome in outcomes).replace("b", "a", 1)
    (tmp_path / "test.csv").write_text("v,freq,past\n" + lines)
    test = classical.read(tmp_path / "test.csv", like=data, weight="freq", **selection)
    assert [test.outcome(row) for row in range(2)] == outcomes
    assert classical.classify_all(data, test)[1].verdict == "unknown"
