from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import classical
from classical import Dataset
from classical.labelling.posing import pose_all
from classical.results import twin_search

VALUES = st.sampled_from(["a", "a", "b", None])
ROWS = st.lists(
    st.tuples(
        VALUES, VALUES, VALUES, st.sampled_from("xyz"), st.sampled_from([1, 1, 0, 2, 10**20])
    ),
    min_size=1,
    max_size=10,
)
# Exemplars, test items, `nulls`, `within`, a Boolean setting, and `_PAIRS_AT_ONCE`.
TWIN_CASES = (
    ROWS,
    st.none() | ROWS,
    st.sampled_from(["ignore", "value", "match", "mismatch"]),
    st.sampled_from([None, "v1"]),
    st.booleans(),
    st.sampled_from([0, 6, 1000]),
)


def dataset(rows):
    return Dataset.from_rows(
        [row[:3] for row in rows], [row[3] for row in rows], weights=[row[4] for row in rows]
    )


@settings(max_examples=200)
@given(*TWIN_CASES)
def test_twins_are_the_nearest_subcontext_and_both_accuracies_are_the_engines(
    rows, test, nulls, within, linear, pairs
):
    data, options = dataset(rows), {"nulls": nulls, "within": within, "linear": linear}
    included, excluded = (
        classical.predict(pose_all(data, test and dataset(test), exclude_given=way, **options))
        for way in (False, True)
    )
    items = sum(0 in problem.subcontexts().labels for problem in included.batch)
    with patch.object(twin_search, "_PAIRS_AT_ONCE", pairs):
        found = included.twins, excluded.twins
    for twins in found:
        np.testing.assert_equal(
            [twins.items, twins.accuracy_included, twins.accuracy_excluded],
            [items, included.accuracy, excluded.accuracy],
        )


def test_the_summary_gives_the_twins_and_the_baseline():
    data = Dataset.from_rows([["a"], ["a"], ["b"], ["b"], ["b"], ["c"]], list("xxyyyy"))
    assert classical.leave_one_out(data).tables()[0].notes == [
        "Accuracy 0.1667: 1 of 6 correct.",
        "Majority baseline 0.6667: always guessing 'y'.",
        "5 of 6 items have twins, exemplars with the same values, which were left out.",
        "Accuracy with them (`exclude_given=False`) is 1.0000.",
    ]


def test_twins_and_tables_follow_each_items_own_bins():
    data = Dataset.from_rows([[n, n % 2] for n in (1, 2, 3, 5, 8, 13, 21, 34)], list("xxyxyyxy"))
    included, excluded = (classical.leave_one_out(data, bins=2, exclude_given=w) for w in (0, 1))
    assert included.twins == excluded.twins
    assert included.twins.accuracy_excluded == excluded.accuracy
    assert included.twins.items == sum(0 in p.subcontexts().labels for p in included.batch)
    contexts = [text for r in excluded for text in r.analogical_set.to_frame()["context"]]
    assert excluded.to_frame("analogical_sets")["context"].tolist() == contexts


def test_folds_get_no_count_of_twins(skousen):
    assert classical.predict(pose_all(skousen).leaving_out_groups([0, 0, 1, 1, 1])).twins is None


def test_each_accuracy_in_the_summary_names_its_unpredicted_items():
    rows = [["a", "p"], ["a", "p"], ["a", "q"], ["b", "q"], ["a", "r"]]
    study = classical.leave_one_out(Dataset.from_rows(rows, ["x"] * 5), within="v2")
    accuracy, _, _, with_twins = study.tables()[0].notes
    assert accuracy == "Accuracy 1.0000: 2 of 2 correct, not counting 3 unpredicted of 5 items."
    assert with_twins.endswith("is 1.0000, not counting 1 unpredicted of 5 items.")


@settings(max_examples=200)
@given(*TWIN_CASES, st.integers(1, 10))
def test_an_item_is_novel_where_no_exemplar_has_the_label_zero(
    rows, test, nulls, within, exclude_given, pairs, fold_count
):
    options = {"nulls": nulls, "within": within, "exclude_given": exclude_given}
    batch = pose_all(dataset(rows), test and dataset(test), **options)
    if test is None:
        batch = batch.leaving_out_groups(np.arange(len(rows)) % fold_count)
    with patch.object(twin_search, "_PAIRS_AT_ONCE", pairs):
        is_novel = twin_search.find_novel_items(batch)
    assert is_novel.tolist() == [0 not in problem.subcontexts().labels for problem in batch]
