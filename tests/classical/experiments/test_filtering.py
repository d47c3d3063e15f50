import numpy as np
import pytest

import classical


def test_a_filter_chooses_each_items_exemplars(lexicon):
    results = list(classical.classify_filtered(lexicon, keep=lambda i, e: e.lemma != i.lemma))
    lemmas = np.array(lexicon.column("lemma"))
    for row, result in enumerate(results):
        others = lexicon.take(lemmas != lemmas[row])
        plain = classical.classify(others, lexicon.context(row), exclude_given=True)
        assert result.scores == plain.scores
        assert all(lemmas[member.row] != lemmas[row] for member in result.analogical_set)
    assert len(results) == 60


def test_a_filter_sees_positions_and_weights():
    data = classical.Dataset.from_rows([["a"]] * 4, list("pqrs"), weights=[1, 2.5, 10, 3])

    def earlier_and_common(item, exemplars):
        return (exemplars.index < item.name) & (exemplars.weight > 2)

    results = classical.classify_filtered(data, keep=earlier_and_common, exclude_given=False)
    assert [list(result.scores) for result in results] == [[], [], ["q"], ["q", "r"]]


@pytest.mark.parametrize("answer", [True, None, [True], [0, 1, 2, 3, 4]])
def test_a_filter_must_give_a_mask(skousen, answer):
    with pytest.raises(classical.InputError, match="True or False for each of the 5"):
        list(classical.classify_filtered(skousen, ["3 1 2"], keep=lambda *_: answer))
