from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import classical
from classical.sampling import conflicts as conflicts_module
from classical.sampling.anchors import anchors_of
from classical.sampling.candidates import candidates_of
from classical.sampling.conflicts import conflicts_of
from classical.sampling.masks import covering, minimal, to_integers, to_words
from tests.simulation import random_data
from tests.strategies import cases, settings_options

sparse_masks = st.sets(st.sampled_from([0, 1, 5, 63, 64, 100, 127, 128]), max_size=5).map(
    lambda bits: sum(1 << bit for bit in bits)
)


@given(st.lists(sparse_masks, max_size=80), st.lists(sparse_masks, max_size=40))
def test_masks_of_several_words_behave_as_sets(masks, parts):
    words = to_words(masks, 3)
    assert to_integers(words) == masks
    least = {m for m in masks if not any(o != m and o & m == o for o in masks)}
    assert sorted(to_integers(minimal(words))) == sorted(least)
    expected = [any(part & mask == part for part in parts) for mask in masks]
    assert covering(words, to_words(parts, 3)).tolist() == expected


@given(cases(), settings_options)
def test_conflicts_and_candidates_equal_the_definition(case, settings):
    result = classical.classify(*case, **settings)
    candidates = candidates_of(result.problem.subcontexts())
    conflicts = to_integers(conflicts_of(candidates))
    for supracontext in result.lattice.supracontexts:
        label = int("0" + supracontext.label[::-1], 2)
        assert supracontext.homogeneous != any(label & c == c for c in conflicts)
    sizes = Counter()
    for row in result.lattice.counts:
        sizes[candidates.subcontexts.of_row[row], case[0].outcome_codes[row]] += case[0].weights[
            row
        ]
    cells = zip(candidates.places, candidates.outcome_codes, strict=True)
    assert dict(zip(cells, candidates.sizes, strict=True)) == sizes


def test_the_worked_examples_anchors(skousen):
    candidates = candidates_of(classical.pose(skousen, "3 1 2").subcontexts())
    anchors = anchors_of(candidates, conflicts_of(candidates), linear=False)
    # 001 holds 2 + 2 pointers in 4 supracontexts, 100 holds 1 in 4, and 110 another 3 in 2.
    assert anchors.weight == 4 * 4 + 1 * 4 + 3 * 2
    assert sorted(anchors.probabilities * 26) == pytest.approx([8, 8, 10])


def test_too_many_conflicts_are_refused_with_the_way_out(monkeypatch):
    monkeypatch.setattr(conflicts_module, "MAX_CONFLICTS", 100)
    candidates = candidates_of(classical.pose(*random_data(60, 50)).subcontexts())
    with pytest.raises(classical.LimitError, match="--approximate"):
        conflicts_of(candidates)
