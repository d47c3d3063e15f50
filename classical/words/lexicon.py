"""Word pairs as exemplars: their changes, and a coded table for each part of the change."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, get_args

from classical.checks import require_bool
from classical.data.dataset import Dataset
from classical.errors import InputError
from classical.words import variables
from classical.words.alignment import find_changes, mostly_prefixes
from classical.words.changes import Change, Ending, Part
from classical.words.choices import HoldOut, PartName
from classical.words.pools import LikeCells, Pools
from classical.words.sounds import Alphabet, are_spaced

Coding = Callable[[str], Mapping[str, Any]]
"""A user's own variables: from a lemma, as it is written, to each variable's name and value."""

_OVERLAP = {"ending": 0.7, "stem": 0.4, "beginning": 0.4}
"""How alike two cells must be to share their exemplars. These were tuned on eight languages."""


class Word(NamedTuple):
    """A lemma's letters, its cell and, once that is predicted, its ending."""

    lemma: str
    cell: str
    ending: Ending = Ending()


class Lexicon:
    """The pairs that `read_words` gives, ready to predict from."""

    def __init__(self, pairs: Dataset, coding: Coding | None, spaced: bool | None) -> None:
        require_bool("spaced", spaced)
        self.pairs, self._coding = pairs, coding
        lemmas = [lemma or "" for lemma in pairs.column("lemma")]
        forms = [form or "" for form in pairs.column("form")]
        spaced = are_spaced(lemmas) if spaced is None else spaced
        self.alphabet = Alphabet(spaced, mirrored=mostly_prefixes(lemmas, forms))
        self.has_cells = "cell" in pairs.variables
        words = self.words_in(pairs)
        self.forms = list(map(self.alphabet.code, forms))
        self.changes = _changes_of(words, self.forms)
        self.words = [Word(*w[:2], c.ending) for w, c in zip(words, self.changes, strict=True)]
        self.unchanged = {row for row, word in enumerate(words) if word.lemma == self.forms[row]}
        self._for_ending = variables.ending_coder([w.lemma for w in words], self.parts("ending"))
        self._tables: dict[PartName, Dataset] = {}

    def get_held_out_rows(self, word: Word, hold_out: HoldOut) -> tuple[int, ...]:
        """Return the rows of the word's "lemma", or those of its "form": its lemma in its cell."""
        return self._rows_by_key.get(word.lemma if hold_out == "lemma" else word[:2], ())

    @cached_property
    def _rows_by_key(self) -> dict[str | tuple[str, str], tuple[int, ...]]:
        rows: dict[str | tuple[str, str], list[int]] = defaultdict(list)
        for row, word in enumerate(self.words):
            rows[word.lemma].append(row)
            rows[word[:2]].append(row)
        return {key: tuple(key_rows) for key, key_rows in rows.items()}

    def words_in(self, table: Dataset) -> list[Word]:
        cells = table.column("cell") if self.has_cells else [""] * len(table)
        pairs = zip(table.column("lemma"), cells, strict=True)
        return [Word(self.alphabet.code(lemma or ""), cell or "") for lemma, cell in pairs]

    def with_changes(self, test: Dataset) -> tuple[list[Word], list[Change | None]]:
        """Test words with their endings, and their changes where their forms are known."""
        words, forms = self.words_in(test), test.column("form")
        known = [row for row, form in enumerate(forms) if form]
        coded = [self.alphabet.code(forms[row] or "") for row in known]
        # They are cut among the pairs, so that equal changes are written alike.
        found = _changes_of([*self.words, *(words[row] for row in known)], self.forms + coded)
        changes: list[Change | None] = [None] * len(words)
        for row, change in zip(known, found[len(self.words) :], strict=True):
            words[row], changes[row] = words[row]._replace(ending=change.ending), change
        return words, changes

    def parts(self, part: PartName) -> list[Any]:
        """Each pair's change, or one part of it."""
        return self.changes if part == "whole" else [getattr(c, part) for c in self.changes]

    def table(self, part: PartName) -> Dataset:
        """The exemplars, with one part of the change as the outcome."""
        if part not in self._tables:
            rows = range(len(self.pairs))
            names = tuple(f"{self.pairs.label(row)}→{self.pairs.outcome(row)}" for row in rows)
            self._tables[part] = replace(
                self.coded(part, self.words, self.parts(part)), labels=names
            )
        return self._tables[part]

    def coded(self, part: PartName, words: Sequence[Word], parts: Sequence[Any]) -> Dataset:
        """A table of these words. `parts` holds their outcomes, with None for unknown."""
        rows = [self._variables(part, word) for word in words]
        names = dict.fromkeys(name for row in rows for name in row) if self._coding else rows[0]
        columns: dict[str, Any] = {name: [row.get(name) for row in rows] for name in names}
        if self._coding is None:
            facing = self.alphabet.facing
            columns = {facing(name): self._spelled(cells) for name, cells in columns.items()}
        if self.has_cells:
            columns["cell"] = [word.cell for word in words]
        if part in ("stem", "beginning"):
            columns[self.alphabet.facing("ending")] = self._texts([word.ending for word in words])
        return Dataset.from_rows(columns, self._texts(parts), spellings="keep")

    @cached_property
    def pools(self) -> dict[PartName, Pools]:
        cells, pools = [word.cell for word in self.words], {}
        for part in get_args(PartName)[1:]:
            parts: list[Part] = self.parts(part)
            # Most words have no change of stem or beginning, in any cell, so that tells nothing.
            signs = self.changes if part == "ending" else [p if any(p) else None for p in parts]
            pools[part] = Pools(parts, LikeCells(cells, signs, _OVERLAP[part]))
        return pools

    @cached_property
    def changes_by_cell(self) -> dict[str, list[tuple[Change, int]]]:
        """Each cell's changes with their counts, commonest first."""
        counts: dict[str, Counter[Change]] = defaultdict(Counter)
        for word, change in zip(self.words, self.changes, strict=True):
            counts[word.cell][change] += 1
        return {cell: found.most_common() for cell, found in counts.items()}

    def _spelled(self, cells: Sequence[str]) -> list[str]:
        texts = {letters: self.alphabet.spell(letters) for letters in set(cells)}
        return list(map(texts.__getitem__, cells))

    def _texts(self, parts: Sequence[Any]) -> list[str | None]:
        texts = {part: part and part.text(self.alphabet) for part in set(parts)}
        return [texts[part] for part in parts]

    def _variables(self, part: PartName, word: Word) -> Mapping[str, Any]:
        if self._coding is not None:
            return _checked(self._coding(self.alphabet.text(word.lemma)))
        if part == "stem":
            return variables.for_stem(word.lemma, word.ending)
        if part == "beginning":
            return variables.for_beginning(word.lemma, word.ending)
        return self._for_ending(word.lemma)


def _changes_of(words: Sequence[Word], forms: Sequence[str]) -> list[Change]:
    return find_changes([word.lemma for word in words], forms, [word.cell for word in words])


def _checked(values: object) -> Mapping[str, Any]:
    if not isinstance(values, Mapping) or not values:
        raise InputError(
            f'`coding=` must give a dict of variables, such as {{"last": "w"}}, not {values!r}'
        )
    return values
