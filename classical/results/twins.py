"""Twins are the exemplars that have an item's own values. Accuracy can hang on leaving them out."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from classical.data.dataset import UNKNOWN
from classical.errors import LimitError
from classical.kernels.arrays import Ints
from classical.labelling.labeller import ABSENT, CERTAIN, NO_GROUP, UNSEEN
from classical.labelling.numbering import number_rows
from classical.labelling.problems import Batch
from classical.results.breakdown import places_in_runs
from classical.results.tallies import (
    NOT_JUDGED,
    UNPREDICTED,
    accuracy_of,
    expected_codes,
    verdicts_of,
)
from classical.results.twin_search import twin_weights


@dataclass(frozen=True, kw_only=True)
class Twins:
    """How many items have twins, and the accuracy of all the items both ways.

    Attributes:
        items: The number of items with at least one twin. An item's own row is no twin.
        accuracy_excluded: The accuracy under `exclude_given=True`, which leaves twins out.
        accuracy_included: The accuracy under `exclude_given=False`.
        unpredicted_excluded, unpredicted_included: The items with no prediction, each way. They
            are in neither accuracy.

    An accuracy is NaN where no item is judged, or where an item would pass the work limit.
    """

    items: int
    accuracy_excluded: float
    accuracy_included: float
    unpredicted_excluded: int
    unpredicted_included: int


def count_twins(batch: Batch, verdicts: Ints, judge: Callable[[Batch], Ints]) -> Twins | None:
    """The twins of a batch with these verdicts. `judge` gives the verdicts of another batch.

    There is no answer for a batch that forgets exemplars at random, or leaves out whole groups.
    """
    if not _leaves_out_own_rows_only(batch):
        return None
    expected, other = expected_codes(batch), verdicts.copy()
    by_twins = np.empty(len(batch), np.int64)
    for places, part in batch.cut_up():
        by_twins[places] = verdicts_of(expected[places], *_winners_among_twins(part))
    items = np.flatnonzero(by_twins != UNPREDICTED)
    if batch.settings.exclude_given:
        # Twins lie in every supracontext. A homogeneous one then has their outcome alone or, if
        # they disagree, has no other exemplar. So the twins outvote all the rest.
        other[items] = by_twins[items]
        excluded, included = verdicts, other
    else:
        excluded, included = other, verdicts
        known = items[expected[items] != UNKNOWN]
        try:
            if len(known):
                other[known] = judge(_without_twins(batch.take(known)))
        except LimitError:
            other[:] = NOT_JUDGED
    return Twins(
        items=len(items),
        accuracy_excluded=accuracy_of(excluded),
        accuracy_included=accuracy_of(included),
        unpredicted_excluded=int(np.count_nonzero(excluded == UNPREDICTED)),
        unpredicted_included=int(np.count_nonzero(included == UNPREDICTED)),
    )


def _leaves_out_own_rows_only(batch: Batch) -> bool:
    exemplars = batch.exemplars
    alone = ((exemplars.groups == exemplars.rows) | (exemplars.groups == ABSENT)).all()
    own = alone and batch.test is batch.data and np.array_equal(batch.groups, batch.rows)
    return exemplars.recall == CERTAIN and bool(own or (batch.groups == NO_GROUP).all())


def _without_twins(batch: Batch) -> Batch:
    settings = replace(batch.settings, exclude_given=True)
    return replace(batch, settings=settings, exemplars=batch.exemplars._replace(exclude_given=True))


def _winners_among_twins(batch: Batch) -> tuple[Ints, Ints]:
    """Items and the outcomes that most of their twins have. Of a tie, two outcomes are enough."""
    firsts, kinds = number_rows([batch.cells, *(batch.codes.T - UNSEEN)])
    owners, outcomes, weights = twin_weights(batch.take(firsts))
    expected, span = expected_codes(batch), len(batch.data.outcomes)
    # Equal items share their twins. Each weighs its own outcome against the strongest other one,
    # which is one of the two strongest of all. A last entry of weight 0 stands for none.
    ranked = np.argsort(-weights, kind="stable")
    ranked = ranked[np.argsort(owners[ranked], kind="stable")]
    ranks = places_in_runs(np.bincount(owners))
    strongest = np.full((2, len(firsts)), len(owners))
    strongest[ranks[ranks < 2], owners[ranks < 2]] = ranked[ranks < 2]
    keys, wanted = np.append(owners * span + outcomes, -1), kinds * span + expected
    outcomes, weights = np.append(outcomes, UNKNOWN), np.append(weights, 0)

    first, second = strongest[:, kinds]
    rivals = np.where(outcomes[first] == expected, second, first)
    places = keys[:-1].searchsorted(wanted)
    own = np.where((keys[places] == wanted) & (expected >= 0), weights[places], 0)
    selves = batch.own_exemplars() != ABSENT
    own[selves] -= batch.data.weights[batch.rows[selves]]
    winning = np.flatnonzero((own > 0) & (own >= weights[rivals]))
    losing = np.flatnonzero((weights[rivals] > 0) & (weights[rivals] >= own))
    winners = [expected[winning], outcomes[rivals[losing]]]
    return np.concatenate([winning, losing]), np.concatenate(winners)
