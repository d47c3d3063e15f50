"""The summary of many predictions: accuracy, and what a reader must know beside it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from classical.data.unseen import notes_on_unseen
from classical.data.values import quote
from classical.display.tables import Table
from classical.display.wording import counted, share_text
from classical.kernels.arrays import Ints
from classical.labelling.problems import Batch
from classical.results.confusion import Confusion
from classical.results.naming import settings_text
from classical.results.tallies import (
    accuracy_of,
    describe_accuracy,
    describe_unpredicted,
    majority_outcomes,
    majority_verdicts,
)
from classical.results.twins import Twins


@dataclass(frozen=True, eq=False)
class Summary:
    """The items of a batch, judged against their own outcomes.

    `reword` is applied to each note. The command line turns Python's options into flags with it.
    """

    batch: Batch
    confusion: Confusion
    verdicts: Ints
    twins: Twins | None
    reword: Callable[[str], str] = str

    def table(self, notes: Sequence[str] = ()) -> Table:
        """The tally, with the accuracy and its context as notes. Further `notes` go last."""
        shown = {name: n for name, n in self.confusion.tally.items() if n or name != "unknown"}
        kind = "Estimated summary" if self.confusion.estimated else "Summary"
        notes = [*self._accuracy_notes(), *self._twin_notes(), *unseen_notes(self.batch), *notes]
        return Table(
            title=f"{kind} of {counted(len(self.batch), 'item')}: {settings_text(self.batch)}",
            columns=list(shown),
            rows=[[f"{count:,}" for count in shown.values()]],
            notes=list(map(self.reword, notes)),
        )

    def _accuracy_notes(self) -> list[str]:
        batch, confusion, tally = self.batch, self.confusion, self.confusion.tally
        if not confusion.judged:
            return ["No item has both a prediction and an outcome."]
        baseline = share_text(accuracy_of(majority_verdicts(batch, self.verdicts)))
        if batch.within is None:
            guess = quote(batch.data.outcomes[majority_outcomes(batch)[0]])
        else:
            guess = f"the commonest outcome within {batch.within}"
        notes = [
            f"Accuracy {describe_accuracy(list(tally.values()))}.",
            f"Majority baseline {baseline}: always guessing {guess}.",
        ]
        if undecided := tally.get("undecided"):
            most = share_text((tally["correct"] + undecided) / confusion.judged)
            notes.append(
                f"An item is undecided where its leading intervals overlap. With all of those "
                f"correct, accuracy would be {most}. A smaller `epsilon=` decides all but ties."
            )
        return notes

    def _twin_notes(self) -> list[str]:
        twins, excluded = self.twins, self.batch.settings.exclude_given
        if twins is None or not twins.items:
            return []
        notes = [
            f"{twins.items:,} of {counted(len(self.batch), 'item')} "
            f"{'has' if twins.items == 1 else 'have'} twins, exemplars with the same values, "
            f"which were {'left out' if excluded else 'used'}."
        ]
        other = twins.accuracy_included if excluded else twins.accuracy_excluded
        if not math.isnan(other):
            way = f"{'with' if excluded else 'without'} them (`exclude_given={not excluded}`)"
            unpredicted = twins.unpredicted_included if excluded else twins.unpredicted_excluded
            omitted = describe_unpredicted(unpredicted, len(self.batch))
            notes.append(f"Accuracy {way} is {share_text(other)}{omitted}.")
        return notes


def unseen_notes(batch: Batch) -> list[str]:
    """How many of the items' values and outcomes no exemplar has."""
    return [] if batch.test is batch.data else notes_on_unseen(batch.data, batch.test, batch.rows)


def reading_notes(batch: Batch) -> list[str]:
    """What was said when the exemplars and the items were read."""
    return list(dict.fromkeys([*batch.data.notes, *batch.test.notes]))
