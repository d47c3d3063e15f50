"""Rows of one word are held out together, and novel items are scored apart."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import classical
from classical import Dataset
from classical.experiments.folds import Folding, number_words
from classical.seeds import generator_for

STUDIES = {
    "cross-validation": classical.cross_validate,
    "compare": partial(classical.compare, folds=4),
    "variables": classical.drop_variables,
    "selection": partial(classical.select_variables, folds=3),
}


@pytest.fixture(scope="module")
def token_frame():
    """100 different words with random outcomes, five times each."""
    generator = np.random.default_rng(0)
    numbers = generator.choice(6**4, 100, replace=False)
    words = pd.DataFrame(dict(zip("abcd", np.unravel_index(numbers, [6] * 4), strict=True)))
    words = words.assign(word=numbers, outcome=generator.permutation(["x", "y"] * 50))
    return pd.concat([words] * 5, ignore_index=True)


@pytest.mark.parametrize("name", STUDIES)
def test_repeated_words_with_random_outcomes_score_at_chance(token_frame, name):
    table = STUDIES[name](Dataset.from_frame(token_frame, label="word"), seed=1)
    assert table.accuracy.between(0.25, 0.7).all()
    assert table.novel_items.equals(table["items"])
    assert table.novel_accuracy.tolist() == pytest.approx(table.accuracy.tolist())
    assert table.attrs["settings"]["words"] == 100


@pytest.mark.parametrize("name", ["cross-validation", "variables"])
def test_without_labels_repeated_rows_are_twins_and_none_is_novel(token_frame, name):
    row = STUDIES[name](Dataset.from_frame(token_frame, ignore="word"), seed=1).iloc[0]
    assert (row.accuracy, row.novel_items) == (1, 0) and np.isnan(row.novel_accuracy)


def test_a_word_has_one_label_and_one_set_of_values():
    labels = ["lie", "lie", "lie", "lye", "", ""]
    data = Dataset.from_rows(
        [["a"], ["a"], ["b"], ["a"], ["a"], ["a"]], list("xyxxxx"), labels=labels
    )
    assert number_words(data).tolist() == [0, 0, 1, 2, 3, 4]
    assert number_words(data.take(range(1, 6))) is None


def test_folds_keep_words_whole_and_spread_their_outcomes(token_frame):
    data = Dataset.from_frame(token_frame, label="word")
    items = classical.cross_validate(data, by="item", seed=1)
    assert (items.groupby("label").fold.nunique() == 1).all()
    assert (pd.crosstab(items.fold, items.expected) == 25).all(axis=None)
    rivals = classical.compare(data, models=[], by="item", seed=1)
    assert rivals.fold.tolist() == items.fold.tolist() * 2
    with pytest.raises(classical.InputError, match="101 folds cannot be made of 100 words"):
        classical.cross_validate(data, folds=101)


def test_tuning_and_intervals_treat_a_word_as_a_group(token_frame):
    data = Dataset.from_frame(token_frame[token_frame.index % 100 < 12], label="word")
    by_word = classical.compare(data, models="knn", folds=12, seed=1)
    by_group = classical.compare(data, models="knn", folds=12, seed=1, group=data.labels)
    assert_frame_equal(by_word[:2], by_group[:2])


@pytest.fixture(scope="module")
def find_novel(lexicon):
    """The plain definition: the items whose non-null values no exemplar has all of."""
    contexts = [lexicon.context(row) for row in range(len(lexicon))]

    def is_twin(item, row):
        pairs = zip(contexts[item], contexts[row], strict=True)
        return item != row and all(value in (None, other) for value, other in pairs)

    return lambda items, rows: [i for i in items if not any(is_twin(i, row) for row in rows)]


def test_novel_columns_cover_the_items_with_no_twin_outside_their_fold(lexicon, find_novel):
    options = {"folds": 3, "seed": 2}
    items = classical.cross_validate(lexicon, by="item", **options)
    folds = items.groupby("fold").item
    novel = [i for fold, rows in folds for i in find_novel(rows, items.item[items.fold != fold])]
    assert 0 < len(novel) < 60 and items.item[items.novel].tolist() == sorted(novel)

    items = items[items.novel].assign(correct=items.verdict == "correct")
    pooled, leave_one_out = classical.cross_validate(lexicon, **options).itertuples()
    assert (pooled.novel_items, pooled.novel_accuracy) == (len(novel), items.correct.mean())
    assert pooled.novel_majority == (items.expected == "reg").mean()
    assert leave_one_out.novel_items == len(find_novel(range(60), range(60)))
    by_fold = classical.cross_validate(lexicon, by="fold", **options)[:3]
    assert by_fold.novel_accuracy.tolist() == items.groupby("fold").correct.mean().tolist()

    baseline = classical.compare(lexicon, models=[], **options).iloc[1]
    assert (baseline.novel_items, baseline.novel_accuracy) == (len(novel), pooled.novel_majority)


def test_dropping_a_variable_scores_the_same_novel_items(lexicon, find_novel):
    novel = find_novel(range(60), range(60))
    table = classical.drop_variables(lexicon)
    assert set(table.novel_items) == {len(novel)}
    assert table.novel_accuracy.equals(classical.drop_variables(lexicon, rows=novel).accuracy)


def test_selection_scores_each_subset_on_its_novel_items(lexicon, find_novel):
    folds = Folding.of(lexicon, 3, None, None, default=None).deal(generator_for(4, 0))
    table = classical.select_variables(lexicon, folds=3, seed=4)
    steps = classical.select_variables(lexicon, folds=3, seed=4, by="step")
    for fold, row in table[:3].iterrows():
        training_rows = np.flatnonzero(folds != fold)
        data = Dataset.from_frame(lexicon.to_frame()[[*row.subset.split(", "), "past"]])
        batch = classical.pose_all(data, exclude_given=False).keeping(folds != fold)
        last_step = steps[steps.fold == str(fold)].iloc[-1]
        for result, items in ((row, np.flatnonzero(folds == fold)), (last_step, training_rows)):
            novel = find_novel(items, training_rows)
            expected = classical.predict(batch.take(novel)).accuracy
            assert (result.novel_items, result.novel_accuracy) == (len(novel), expected)
    assert table.novel_items[3] == table.novel_items[:3].sum() < 60
