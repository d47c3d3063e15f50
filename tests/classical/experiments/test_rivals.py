import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.preprocessing import OneHotEncoder
from threadpoolctl import threadpool_limits

from classical.experiments.rivals import votes
from classical.experiments.rivals.regression import TunedRegression
from classical.experiments.rivals.similarity import ContextModel, NearestNeighbours

CELLS = np.random.default_rng(3).integers(3, size=(110, 4))
X, ITEMS = CELLS[:80], CELLS[80:]
Y = np.where(np.random.default_rng(4).random(80) < 0.3, 2, X[:, 0] > X[:, 1])
RATIOS = np.array([mutual_info_score(x, Y) / entropy(np.bincount(x)) for x in X.T])


def plainly(model, weights, setting, item, known):
    distances = ((X[known] != item) @ weights / weights.sum()).round(9)
    if isinstance(model, ContextModel):
        cast = np.exp(-setting * distances)
    else:
        cast = np.isin(distances, np.unique(distances)[:setting])
    return np.bincount(Y[known], cast, 3) / cast.sum()


@pytest.mark.parametrize(
    ("model", "weightings"),
    [(NearestNeighbours(), [RATIOS]), (ContextModel(), [np.ones(4), RATIOS])],
)
def test_a_similarity_model_takes_the_setting_that_is_best_on_unseen_groups(model, weightings):
    groups = np.arange(80) // 10

    def loss(choice):
        shares = [plainly(model, *choice, X[row], groups != groups[row]) for row in range(80)]
        return ((shares - np.eye(3)[Y]) ** 2).sum()

    best = min(((w, setting) for w in weightings for setting in model.settings), key=loss)
    model.fit(X, Y, groups=groups)
    assert (model.weights_, model.setting_) == (pytest.approx(best[0]), best[1])
    wanted = np.array([plainly(model, *best, item, slice(None)) for item in ITEMS])
    assert model.predict_proba(ITEMS) == pytest.approx(wanted, abs=0.001)


def test_the_shortcuts_for_a_corpus_give_the_votes_of_all_the_pairs(monkeypatch):
    monkeypatch.setattr(votes, "_PAIRS_AT_ONCE", 4)
    generator = np.random.default_rng(1)
    contexts, items = generator.integers(4, size=(5, 300)), generator.integers(5, size=(5, 200))
    steps = np.array([4000, 30_000, 0, 22_000, 4000], np.uint16)
    voters = votes.Voters(contexts, generator.integers(3, size=(300, 3)) * 0.5, steps)
    distances = (items.T[:, np.newaxis] != contexts.T) @ steps.astype(int)
    for k in (1, 2, 7):
        near = np.array([np.isin(row, np.unique(row)[:k]) for row in distances])
        assert np.array_equal(votes.nearest_votes(voters, items, k)[0], near @ voters.counts)
    for rate in (2, 512):
        wanted = np.exp(-rate * distances / 60_000) @ voters.counts
        assert np.allclose(votes.fading_votes(voters, items, rate), wanted, rtol=1e-12, atol=0)


def test_the_regression_is_penalised_more_where_there_is_only_noise():
    encoded = OneHotEncoder().fit_transform(CELLS)
    noise = np.random.default_rng(5).integers(2, size=110)
    rule = np.where(np.arange(110) == 0, 9, CELLS[:, 0])
    with threadpool_limits(1):
        models = [TunedRegression(random_state=1).fit(encoded, y).model_ for y in (noise, rule)]
    assert models[0].alpha > 1 > models[1].alpha
