"""The predicted forms of one word, and the words behind them."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from classical.display.tables import Displayable, Table
from classical.display.wording import TOP, first_few, rows_left, rows_shown, share_text
from classical.errors import InputError
from classical.prediction import predict
from classical.results.result import Result
from classical.results.tallies import verdict_of
from classical.words.changes import NO_CHANGE, Change
from classical.words.choices import HoldOut, PartName
from classical.words.lexicon import Word
from classical.words.scoring import Predictor

HOLD_OUT_NOTES = {
    "lemma": "Held out: every form of the word's lemma.",
    "form": "Held out: the word's form alone. Its lemma's other cells remain exemplars.",
}

_EXEMPLAR_NAMES = {"lemma": "other lemma", "form": "other exemplar", None: "exemplar"}
_WORDS_SHOWN = 4


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Inflection(Displayable):
    """One word's likely forms.

    Attributes:
        item: The word's row among the test words, or among the pairs in leave-one-out.
        lemma, cell: The word, and its paradigm cell or None.
        expected: Its own form, where that is known.
        forms: Each form's probability, highest first. It is empty where there is no prediction.

    Example:
        >>> import classical
        >>> pairs = [("sing", "sang"), ("ring", "rang"), ("walk", "walked")]
        >>> [spling] = classical.inflect(pairs, item="spling")
        >>> spling.winners, list(spling.words_behind("splang"))
        (('splang',), ['ring→rang', 'sing→sang'])
    """

    item: int
    lemma: str
    cell: str | None
    expected: str | None
    forms: dict[str, float]
    word: Word
    changes: dict[str, Change]
    predictor: Predictor
    _results: dict[tuple[str, Word], Result] = field(default_factory=dict)

    @property
    def winners(self) -> tuple[str, ...]:
        """The likeliest form: several in a tie, and none without a prediction."""
        top = max(self.forms.values(), default=0)
        return tuple(form for form, p in self.forms.items() if math.isclose(p, top, rel_tol=1e-12))

    @property
    def verdict(self) -> str:
        """Correct, tied, wrong, unpredicted, or unknown for a word with no form of its own."""
        return verdict_of(self.winners, self.expected)

    @property
    def hold_out(self) -> HoldOut | None:
        """What leave-one-out hid from the word: its "lemma" or its "form". Otherwise None."""
        return self.predictor.hold_out

    @property
    def seen_lemma(self) -> bool:
        """Whether the word's lemma is among the exemplars that predict it."""
        return self.predictor.has_seen_lemma(self.word)

    @property
    def reason(self) -> str | None:
        """Why there is no prediction, if there is none."""
        if self.forms:
            return None
        lexicon = self.predictor.lexicon
        if self.word.cell not in lexicon.changes_by_cell:
            cells = first_few(iter(lexicon.changes_by_cell), len(lexicon.changes_by_cell), 5)
            return f"no exemplar has the cell {self.cell!r}; the cells are {cells}"
        exemplar = _EXEMPLAR_NAMES[self.hold_out]
        return f"no change of any {exemplar} applies to {self.lemma!r}"

    def parts(self, form: str | None = None) -> dict[str, Result]:
        """The AM predictions behind a form, by default the likeliest.

        There is a `Result`, with its `analogical_set` and `gangs`, for the "ending", and for the
        "stem" and the "beginning" where an exemplar with a change there takes part. In a language
        of prefixes, the "beginning" comes first.

        Args:
            form: One of `forms`.
        """
        ending = self._change(form).ending
        results: dict[str, Result] = {}
        names: tuple[PartName, ...] = ("ending", "stem", "beginning")
        for part in names:
            word = self.word if part == "ending" else self.word._replace(ending=ending)
            if (part, word) not in self._results:
                self._results[part, word] = predict(self.predictor.pose(part, word)[0])
            if part == "ending" or self._results[part, word].scores.keys() - {NO_CHANGE}:
                results[self.predictor.lexicon.alphabet.facing(part)] = self._results[part, word]
        return results

    def words_behind(self, form: str | None = None) -> dict[str, float]:
        """The pairs that support a form, strongest first, each with its share of the support.

        They come from the part of the change that is least sure, as that part decides.

        Args:
            form: One of `forms`. By default, the likeliest.
        """
        change, alphabet = self._change(form), self.predictor.lexicon.alphabet
        chosen = [
            (result, getattr(change, alphabet.facing(part)).text(alphabet))
            for part, result in self.parts(form).items()
        ]
        result, outcome = min(reversed(chosen), key=lambda c: c[0].probabilities.get(c[1], 1))
        support: Counter[str] = Counter()
        for member in result.analogical_set:
            if member.outcome == outcome:
                support[member.label or ""] += member.count
        ranked = sorted(support.items(), key=lambda entry: (-entry[1], entry[0]))
        return {pair: count / support.total() for pair, count in ranked}

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON takes it."""
        names = ("item", "lemma", "cell", "forms", "expected", "verdict", "reason")
        record = {name: getattr(self, name) for name in (*names, "hold_out", "seen_lemma")}
        return record | {"winners": list(self.winners)}

    def tables(self, *, top: int = TOP) -> Sequence[Table]:
        title = f"Forms of {self.lemma}" + (f" ({self.cell})" if self.cell else "")
        shown, rows = list(self.forms)[: rows_shown(len(self.forms), top)], []
        for form in shown:
            words, change = self.words_behind(form), self.changes[form]
            named = first_few(words, len(words), _WORDS_SHOWN)
            change_text = change.text(self.predictor.lexicon.alphabet)
            rows.append((form, share_text(self.forms[form]), change_text, named))
        notes = rows_left(len(self.forms) - len(shown), "form")
        if self.reason:
            notes.append(f"There is no prediction: {self.reason}.")
        elif self.expected is not None:
            notes.append(f"Expected: {self.expected} ({self.verdict})")
        if self.hold_out:
            notes.append(HOLD_OUT_NOTES[self.hold_out])
        columns = ("form", "probability", "change", "by analogy with")
        bars = [self.forms[form] for form in shown]
        return [Table(title=title, columns=columns, rows=rows, notes=notes, bars=bars)]

    def _change(self, form: str | None) -> Change:
        form = next(iter(self.forms), "") if form is None else form
        if form not in self.changes:
            raise InputError(f"{form!r} is not among the predicted forms of {self.lemma!r}")
        return self.changes[form]
