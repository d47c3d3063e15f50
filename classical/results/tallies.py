"""Verdicts, their tallies, accuracy and the majority baseline. All are worked out here alone."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from classical.data.dataset import UNKNOWN
from classical.display.wording import counted, share_text
from classical.exact.scores import Scores
from classical.kernels.arrays import Floats, Ints
from classical.labelling.labeller import ABSENT
from classical.labelling.numbering import find_modes
from classical.labelling.problems import Batch

if TYPE_CHECKING:
    import pandas as pd

VERDICTS = ("correct", "tied", "wrong", "unpredicted", "unknown")
ESTIMATED_VERDICTS = ("correct", "undecided", "wrong", "unpredicted", "unknown")
CORRECT, TIED, WRONG, UNPREDICTED, NOT_JUDGED = range(len(VERDICTS))
JUDGED = (CORRECT, TIED, WRONG)
"""The verdicts of items that have both a prediction and an outcome of their own."""

NO_WINNER = -1
NEW_OUTCOME = -2
"""The code of an item's own outcome, where the data does not have that outcome."""


def verdict_of(winners: Sequence[str], expected: str | None, *, estimated: bool = False) -> str:
    """One item's verdict. It is tied when its own outcome is one of several winners.

    Several `estimated` winners leave it undecided, which stands in place of tied in a tally.
    """
    if not winners:
        return "unpredicted"
    if expected is None:
        return "unknown"
    if estimated and len(winners) > 1:
        return "undecided"
    if expected not in winners:
        return "wrong"
    return "correct" if len(winners) == 1 else "tied"


def verdicts_of(expected: Ints, owners: Ints, winners: NDArray[Any]) -> Ints:
    """`verdict_of` for many items, as indices into VERDICTS.

    Item i's own outcome has the code `expected[i]`. Outcome `winners[w]` wins item `owners[w]`.
    """
    counts = np.bincount(owners, minlength=len(expected))
    hit = np.zeros(len(expected), bool)
    hit[owners[winners == expected[owners]]] = True
    return np.select(
        [counts == 0, expected == UNKNOWN, ~hit, counts > 1],
        [UNPREDICTED, NOT_JUDGED, WRONG, TIED],
        CORRECT,
    )


def expected_codes(batch: Batch) -> Ints:
    """Each item's own outcome as an index into `batch.data.outcomes`, UNKNOWN or NEW_OUTCOME."""
    code_of = {outcome: code for code, outcome in enumerate(batch.data.outcomes)}
    codes = np.array([*(code_of.get(name, NEW_OUTCOME) for name in batch.test.outcomes), UNKNOWN])
    expected: Ints = codes[batch.test.outcome_codes[batch.rows]]
    return expected


def sole_winners(scores: Scores) -> Ints:
    """Each item's winning outcome as a code, or NO_WINNER in a tie or without a prediction."""
    top = scores.are_top()
    owners = scores.owners()[top]
    winners = np.full(scores.items, NO_WINNER)
    winners[owners] = scores.outcomes[top]
    return np.where(np.bincount(owners, minlength=scores.items) == 1, winners, NO_WINNER)


def tally(verdicts: NDArray[Any], parts: Ints | int = 0, count: int = 1) -> Ints:
    """Parts × verdicts: how many items of each of `count` parts got each verdict."""
    cells = np.asarray(parts) * len(VERDICTS) + verdicts
    return np.bincount(cells, minlength=count * len(VERDICTS)).reshape(count, len(VERDICTS))


def judged_counts(tallies: ArrayLike) -> Ints:
    """For each row of tallies, the items that have a prediction and an outcome of their own."""
    counts: Ints = np.asarray(tallies)[..., JUDGED].sum(axis=-1)
    return counts


def accuracies(tallies: ArrayLike) -> Floats:
    """For each row of tallies, the share of judged items that are correct. A tie is not."""
    return ratio(np.asarray(tallies)[..., CORRECT], judged_counts(tallies))


def tally_columns(tallies: ArrayLike) -> dict[str, NDArray[Any]]:
    """The columns in which every experiment reports accuracy."""
    counts = np.reshape(tallies, (-1, len(VERDICTS)))
    verdicts = dict(zip(VERDICTS[:NOT_JUDGED], counts.T, strict=False))
    return {"items": counts.sum(axis=1), **verdicts, "accuracy": accuracies(counts)}


def tabulate_novel_items(tallies: Ints, baseline_tallies: Ints) -> dict[str, NDArray[Any]]:
    """Return the columns on items with no twin, from a model's tallies and the baseline's."""
    return {
        "novel_items": tallies.sum(axis=1),
        "novel_accuracy": accuracies(tallies),
        "novel_majority": accuracies(baseline_tallies),
    }


def ratio(counts: ArrayLike, totals: ArrayLike) -> Floats:
    """Counts over totals, and NaN where a total is not above 0."""
    shares: Floats = np.divide(counts, np.where(np.greater(totals, 0), totals, np.nan))
    return shares


def majority_outcomes(batch: Batch) -> Ints:
    """For each item, the code of the outcome that most exemplars of its cell have.

    Each row counts once, whatever its weight, as each item does in an accuracy. Rows that are left
    out for one item still count: without them, a guess on balanced data would always be wrong.
    """
    present = batch.exemplars.groups != ABSENT
    cells, outcomes = exemplar_cells(batch)[present], batch.exemplars.outcomes[present]
    filled, modes = find_modes(cells, outcomes)
    commonest = np.zeros(len(batch.exemplars.cell_starts), np.int64)
    commonest[filled] = modes
    return commonest[batch.cells]


def exemplar_cells(batch: Batch) -> Ints:
    """The cell of each of `batch.exemplars`. Without `within`, all share one."""
    sizes = np.diff(batch.exemplars.cell_starts)
    return np.repeat(np.arange(len(sizes)), sizes)


def majority_verdicts(batch: Batch, verdicts: NDArray[Any] | None = None) -> Ints:
    """The verdicts of the baseline, which always guesses the commonest outcome.

    Given a model's `verdicts`, the baseline is judged on the same items as that model.
    """
    own = verdicts_of(expected_codes(batch), np.arange(len(batch)), majority_outcomes(batch))
    return own if verdicts is None else np.where(verdicts == UNPREDICTED, UNPREDICTED, own)


def accuracy_of(verdicts: NDArray[Any]) -> float:
    """The accuracy of these verdicts, or NaN where none is judged."""
    return float(accuracies(tally(verdicts))[0])


def describe_accuracy(tallies: ArrayLike) -> str:
    """Format one tally's accuracy with its counts, and with the items that it leaves out."""
    counts = np.ravel(tallies)
    text = f"{share_text(float(accuracies(counts)))}: "
    text += f"{counts[CORRECT]:,} of {judged_counts(counts):,} correct"
    return text + describe_unpredicted(int(counts[UNPREDICTED]), int(counts.sum()))


def describe_unpredicted(unpredicted_count: int, item_count: int) -> str:
    """Return the clause that must follow an accuracy for which some items have no prediction."""
    if not unpredicted_count:
        return ""
    return f", not counting {unpredicted_count:,} unpredicted of {counted(item_count, 'item')}"


def get_max_unpredicted_share(table: "pd.DataFrame") -> float:
    """Return the largest share of items that an accuracy in an experiment's table leaves out."""
    has_accuracy = "accuracy" in table or "search_accuracy" in table
    if not (has_accuracy and np.any(table.get("unpredicted", 0))):
        return 0.0
    return float((table["unpredicted"] / table["items"]).max())
