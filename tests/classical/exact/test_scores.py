"""What is read off the score arrays in bulk equals what Python's integers give."""

import numpy as np
import pytest
from hypothesis import given

import classical
from tests.strategies import cases, settings_options


@given(case=cases(weights=(1, 1, 2, 10**30, 10**30 + 1)), options=settings_options)
def test_winners_and_shares_in_bulk(case, options):
    data, _ = case
    study = classical.leave_one_out(data, **options)
    owners, top = study.scores.owners(), study.scores.are_top()
    for item, (result, shares) in enumerate(zip(study, study.probability_matrix(), strict=True)):
        codes = study.scores.outcomes[top & (owners == item)]
        assert tuple(data.outcomes[code] for code in codes) == result.winners
        expected = [result.probabilities.get(outcome, 0) for outcome in data.outcomes]
        assert shares == pytest.approx(expected, rel=1e-12)


def test_shares_of_scores_too_large_for_a_float():
    data = classical.Dataset.from_rows([["a"] * 1024] * 3, ["x", "y", "y"])
    study = classical.classify_all(data, [["a"] * 1024])
    assert study[0].scores == {"x": 3 << 1024, "y": 6 << 1024}
    np.testing.assert_allclose(study.probability_matrix(), [[1 / 3, 2 / 3]])
