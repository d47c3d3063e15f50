from collections import Counter

import numpy as np
import pytest

import classical
from classical import Dataset
from classical.experiments.folds import Folding
from classical.seeds import generator_for


def is_given(item, exemplar, nulls):
    def agree(own, other):
        if nulls == "value" or None not in (own, other):
            return own == other
        return nulls == "match" or (nulls == "ignore" and own is None)

    return all(map(agree, item, exemplar, strict=True))


@pytest.fixture(scope="module")
def plainly(lexicon, verdict):
    """An item's verdict from some variables and exemplars, without itself and its full twins."""
    contexts = [lexicon.context(row) for row in range(60)]

    def judge(item, names, known=range(60), nulls="ignore"):
        places = [lexicon.variables.index(name) for name in names]
        rows = [r for r in known if r != item and not is_given(contexts[item], contexts[r], nulls)]
        if not rows:
            return "unpredicted"
        data = Dataset.from_rows(
            [[contexts[row][v] for v in places] for row in rows], [*map(lexicon.outcome, rows)]
        )
        result = classical.classify(data, [contexts[item][v] for v in places], nulls=nulls)
        return verdict(result, lexicon.outcome(item))

    return judge


@pytest.mark.parametrize("nulls", ["ignore", "value", "match", "mismatch"])
def test_dropping_a_variable_leaves_the_exemplars_as_they_were(lexicon, plainly, counts, nulls):
    table = classical.drop_variables(lexicon, nulls=nulls, exclude_given=True)
    assert table.accuracy[0] == classical.leave_one_out(lexicon, nulls=nulls).accuracy
    for _, row in table.iterrows():
        names = [name for name in "abcd" if name != row.dropped]
        assert counts(row) == Counter(plainly(item, names, nulls=nulls) for item in range(60))
        assert row.gained - row.lost == row.correct - table.correct[0]
    assert table.dropped[table.change.idxmin()] == "a"


def test_with_the_given_included_dropping_is_ignoring(lexicon, counts):
    frame = lexicon.to_frame().drop(columns=["lemma", "count"])
    data, test = Dataset.from_frame(frame[:40]), frame[40:]
    for _, row in classical.drop_variables(data, test)[1:].iterrows():
        narrow = Dataset.from_frame(frame[:40], ignore=row.dropped)
        assert counts(row) == counts(classical.classify_all(narrow, test).tally)


@pytest.mark.parametrize("direction", ["backward", "forward"])
def test_the_search_finds_the_variables_that_decide(direction):
    cells = np.random.default_rng(2).integers(3, size=(150, 5))
    data = Dataset.from_rows(cells, np.maximum(cells[:, 1], cells[:, 3]), variables=list("abcde"))
    table = classical.select_variables(data, direction=direction, folds=3, seed=1)
    assert list(table.fold) == ["0", "1", "2", "all"]
    assert table.iloc[-1].subset == "b, d"
    assert table.iloc[-1].accuracy == 1


def test_a_search_never_sees_the_fold_that_scores_it(lexicon, plainly, counts):
    table = classical.select_variables(lexicon, folds=3, seed=4, exclude_given=True)
    folds = Folding.of(lexicon, 3, None, None, default=None).deal(generator_for(4, 0))
    for fold, row in table[:3].iterrows():
        known, names = np.flatnonzero(folds != fold), row.subset.split(", ")
        held_out = Counter(plainly(item, names, known) for item in np.flatnonzero(folds == fold))
        assert counts(row) == held_out
        seen = Counter(plainly(item, names, known) for item in known)
        assert row.search_accuracy == seen["correct"] / (len(known) - seen["unpredicted"])
    assert table.correct[3] == table.correct[:3].sum()


def test_steps_never_lose_and_ignore_the_order_of_columns(lexicon):
    turned = Dataset.from_frame(lexicon.to_frame()[[*"dcba", "lemma", "past"]], ignore="lemma")
    steps, again = (
        classical.select_variables(data, group="lemma", folds=2, seed=1, by="step")
        for data in (lexicon, turned)
    )
    assert (steps.groupby("fold").search_accuracy.diff().dropna() >= 0).all()
    assert list(steps.subset) == [", ".join(sorted(names.split(", "))) for names in again.subset]
