"""The predicted forms of many words, and how many are right."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, overload

import numpy as np

from classical.display.tables import Displayable, Table
from classical.display.wording import TOP, counted, rows_left, rows_shown, share_text
from classical.kernels.arrays import Ints
from classical.results.tallies import VERDICTS, accuracy_of, describe_accuracy, tally, verdict_of
from classical.words.forms import HOLD_OUT_NOTES, Inflection

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Inflections(Displayable, Sequence[Inflection]):
    """A sequence of `Inflection`, with its accuracy. `notes` has the notes on the words.

    Example:
        >>> import classical
        >>> pairs = [("cat", "cats"), ("bat", "bats"), ("rat", "rats"), ("ox", "oxen")]
        >>> classical.inflect(pairs).accuracy
        0.75
    """

    results: tuple[Inflection, ...]
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.results)

    @overload
    def __getitem__(self, index: int) -> Inflection: ...
    @overload
    def __getitem__(self, index: slice) -> "Inflections": ...
    def __getitem__(self, index: int | slice) -> "Inflection | Inflections":
        found = self.results[index]
        return Inflections(found, self.notes) if isinstance(found, tuple) else found

    @cached_property
    def tally(self) -> dict[str, int]:
        """How many words got each verdict."""
        return dict(zip(VERDICTS, tally(self._verdicts)[0].tolist(), strict=True))

    @property
    def accuracy(self) -> float:
        """Correct words, of those with a prediction and a known form. A tie is not correct."""
        return accuracy_of(self._verdicts)

    @property
    def majority(self) -> float:
        """The accuracy, on the same words, of the commonest change in the cell that fits."""
        guesses = (
            verdict_of([r.predictor.commonest_form(r.word)] if r.forms else [], r.expected)
            for r in self
        )
        return accuracy_of(np.array(list(map(VERDICTS.index, guesses)), np.int64))

    @property
    def seen(self) -> "Inflections":
        """The words whose lemma is among their exemplars, with their own `accuracy`."""
        return Inflections(tuple(result for result in self if result.seen_lemma), self.notes)

    @property
    def unseen(self) -> "Inflections":
        """The other words, with their own `accuracy`."""
        return Inflections(tuple(result for result in self if not result.seen_lemma), self.notes)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each form of each word. A word with no prediction has one, with gaps."""
        import pandas as pd

        rows = [
            (
                r.item,
                r.lemma,
                r.cell,
                form,
                p,
                form in r.winners,
                r.expected,
                r.verdict,
                r.seen_lemma,
            )
            for r in self
            for form, p in r.forms.items() or [(None, None)]
        ]
        names = ["item", "lemma", "cell", "form", "probability", "winner", "expected", "verdict"]
        return pd.DataFrame(rows, columns=[*names, "seen_lemma"])

    def tables(self, *, top: int = TOP) -> Sequence[Table]:
        if len(self) == 1:
            return self[0].tables(top=top)
        judged = not math.isnan(self.accuracy)
        listed = [result for result in self if not judged or result.verdict != "correct"]
        rows = [
            (
                str(r.item), r.lemma, r.cell or "", ", ".join(r.winners) or "no prediction",
                share_text(max(r.forms.values(), default=math.nan)), r.expected or "",
            )
            for r in listed[: rows_shown(len(listed), top)]
        ]  # fmt: skip
        names = ("item", "lemma", "cell", "predicted", "probability", "expected")
        used = [place for place in range(len(names)) if any(row[place] for row in rows)]
        words = Table(
            title="Words that were not predicted rightly" if judged else "Likeliest forms",
            columns=[names[place] for place in used],
            rows=[[row[place] for place in used] for row in rows],
            notes=rows_left(len(listed) - len(rows), "word"),
        )
        notes = [", ".join(f"{n:,} {verdict}" for verdict, n in self.tally.items() if n)]
        if judged:
            notes.append(f"Accuracy {self._describe_accuracy()}")
        if judged and self.tally["unpredicted"]:
            known = sum(result.expected is not None for result in self)
            share = share_text(self.tally["correct"] / known)
            notes.append(f"Counting the words with no prediction as wrong: {share}")
        hold_out = self[0].hold_out if self else None
        if judged and hold_out != "lemma":
            notes.append(f"On seen lemmas {self.seen._describe_accuracy()}")
            notes.append(f"On unseen lemmas {self.unseen._describe_accuracy()}")
        if hold_out:
            notes.append(HOLD_OUT_NOTES[hold_out])
        summary = Table(
            title=f"Inflected {counted(len(self), 'word')}", notes=[*notes, *self.notes]
        )
        return [summary, words] if rows else [summary]

    def _describe_accuracy(self) -> str:
        if not self:
            return "n/a: there are none"
        accuracy = describe_accuracy(tally(self._verdicts))
        return f"{accuracy} (the commonest change that fits: {share_text(self.majority)})"

    @cached_property
    def _verdicts(self) -> Ints:
        return np.array([VERDICTS.index(result.verdict) for result in self], np.int64)
