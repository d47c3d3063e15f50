"""The worked example: exemplars 310e 032r 210r 212r 311r, and the item 3 1 2."""

import pytest
from hypothesis import given

import classical
from classical import Census, Dataset, LimitError, Settings
from classical.theory.definition import build_lattice
from tests.strategies import cases

ITEM = ("3", "1", "2")


def test_the_lattice_of_the_worked_example(skousen):
    lattice = build_lattice(skousen, ITEM, Settings())
    listed = {
        supracontext.label: (
            supracontext.kind,
            sorted(exemplar.row for exemplar in supracontext.exemplars),
            {exemplar.row: count for exemplar, count in supracontext.counts(linear=False).items()},
        )
        for supracontext in lattice.supracontexts
    }
    assert list(listed) == ["000", "001", "010", "100", "011", "101", "110", "111"]
    assert listed == {
        "000": ("empty", [], {}),
        "001": ("non-deterministic", [0, 4], {0: 2, 4: 2}),
        "010": ("empty", [], {}),
        "100": ("deterministic", [3], {3: 1}),
        "011": ("non-deterministic", [0, 4], {0: 2, 4: 2}),
        "101": ("heterogeneous", [0, 2, 3, 4], {}),
        "110": ("deterministic", [1, 3], {1: 2, 3: 2}),
        "111": ("heterogeneous", [0, 1, 2, 3, 4], {}),
    }
    assert [subcontext.label for subcontext in lattice.subcontexts] == ["001", "100", "101", "110"]


@pytest.mark.parametrize(
    ("linear", "scores", "counts"),
    [
        (False, {"e": 4, "r": 9}, {0: 4, 4: 4, 3: 3, 1: 2}),
        (True, {"e": 2, "r": 5}, {0: 2, 4: 2, 3: 2, 1: 1}),
    ],
)
def test_the_scores_of_the_worked_example(skousen, linear, scores, counts):
    lattice = build_lattice(skousen, ITEM, Settings(linear=linear))
    result = classical.classify(skousen, ITEM, linear=linear)
    assert lattice.scores == result.scores == scores
    assert (
        lattice.counts == {member.row: member.count for member in result.analogical_set} == counts
    )
    assert result.probabilities["e"] == scores["e"] / sum(scores.values())
    assert result.winners == ("r",)


def test_six_of_eight_supracontexts_are_homogeneous(skousen):
    census = classical.census(skousen, ITEM)
    assert census == Census(empty=2, deterministic=2, non_deterministic=2, heterogeneous=2)
    assert (census.homogeneous_share, census.nonempty_homogeneous_share) == (6 / 8, 4 / 8)


def test_the_pointers_among_the_five_exemplars(skousen):
    pairs = classical.agreement(skousen)
    assert (pairs.pointers, pairs.agreements, pairs.disagreements) == (25, 17, 8)
    assert pairs.uncertainty == 0.32
    assert pairs.agreements_by_outcome == {"e": 1, "r": 16}
    assert pairs.disagreements_by_outcome == {"e": 4, "r": 4}
    assert pairs.uncertainty_by_outcome == {"e": 0.16, "r": 0.16}
    assert classical.agreement([]).uncertainty == 0


def test_a_label_has_the_first_variable_leftmost_and_minds_case():
    data = Dataset.from_rows([list("SO0SR0TA")], ["x"])
    assert build_lattice(data, "PYVSR0Ta", Settings()).subcontexts[0].label == "11100001"
    assert classical.classify(data, list("PYVSR0Ta")).gangs[0].label == "11100001"


def test_two_mixed_subcontexts_with_equal_rates_are_heterogeneous():
    data = Dataset.from_rows(map(list, ["ab", "ab", "ba", "ba"]), list("xyxy"))
    assert build_lattice(data, "aa", Settings()).supracontexts[-1].kind == "heterogeneous"


@given(cases(max_variables=4))
def test_the_three_forms_of_heterogeneity_agree(case):
    for supracontext in build_lattice(*case, Settings()).supracontexts:
        parts = supracontext.subcontexts
        more_disagreements = supracontext.agreement.disagreements > sum(
            part.agreement.disagreements for part in parts
        )
        ends = [(part.label, exemplar.outcome) for part in parts for exemplar in part.exemplars]
        heterogeneous_pointer = any(a[0] != b[0] and a[1] != b[1] for a in ends for b in ends)
        assert more_disagreements == heterogeneous_pointer == (not supracontext.homogeneous)


def test_a_lattice_too_large_to_list_is_refused():
    with pytest.raises(LimitError, match="up to 16 variables"):
        build_lattice(Dataset.from_rows([["a"] * 17], ["x"]), ["a"] * 17, Settings())
