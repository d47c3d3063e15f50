"""Predicting a word's change part by part, and adding the parts up to forms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from classical.data.columns import Column
from classical.data.dataset import Dataset
from classical.display.progress import Advance
from classical.exact.batch_scores import scores_of
from classical.exact.effort import Effort
from classical.kernels.arrays import Ints
from classical.labelling.posing import pose_all
from classical.labelling.problems import Batch
from classical.words.changes import Beginning, Change, StemChange
from classical.words.choices import HoldOut, PartName
from classical.words.lexicon import Lexicon, Word

_ROWS_AT_ONCE = 500_000  # Each pool is a copy of its rows, so only so many are held at a time.
_WORDS_AT_ONCE = 2000
_POOL = "\0pool"  # No user's variable has this name.


@dataclass(frozen=True, eq=False)
class Predictor:
    """Predicts a word without the pairs that `hold_out` names or, given None, from them all."""

    lexicon: Lexicon
    hold_out: HoldOut | None
    linear: bool
    effort: Effort
    jobs: int | None

    def changes(self, words: Sequence[Word], advance: Advance) -> Iterator[dict[Change, float]]:
        """Each word's changes, with the products of their parts' probabilities."""
        for start in range(0, len(words), _WORDS_AT_ONCE):
            some = words[start : start + _WORDS_AT_ONCE]
            endings = self._predict("ending", some)
            ended = [Word(*w[:2], e) for w, found in zip(some, endings, strict=True) for e in found]
            rest = zip(self._predict("stem", ended), self._predict("beginning", ended), strict=True)
            for found in endings:
                yield {
                    Change(ending, stem, beginning): p * q * r
                    for (ending, p), (stems, beginnings) in zip(found.items(), rest, strict=False)
                    for stem, q in (stems or {StemChange(): 1.0}).items()
                    for beginning, r in (beginnings or {Beginning(): 1.0}).items()
                }
            advance(len(some))

    def pose(self, part: PartName, word: Word) -> Batch:
        """One word's problem for one part, with the rows of the coded table as they stand."""
        lexicon = self.lexicon
        kept = np.zeros(len(lexicon.words), np.bool_)
        kept[lexicon.pools[part].rows[self._pool_of(part, word)]] = True
        kept[list(self._held_out(word))] = False
        item = replace(
            lexicon.coded(part, [word], [None]), labels=[lexicon.alphabet.text(word.lemma)]
        )
        return pose_all(lexicon.table(part), item, linear=self.linear).keeping(kept)

    def commonest_form(self, word: Word) -> str:
        """The form by the commonest change in the word's cell that fits it: a guess to beat."""
        counts = self.lexicon.changes_by_cell[word.cell]
        held_out_rows = self.lexicon.get_held_out_rows(word, "form") if self.hold_out else ()
        held_out_changes = [self.lexicon.changes[row] for row in held_out_rows]
        best, most = "", 0
        for change, count in counts:
            if count <= most:
                break
            remaining_count = count - held_out_changes.count(change)
            if remaining_count > most and (form := change.applied(word.lemma)):
                best, most = form, remaining_count
        return self.lexicon.alphabet.text(best)

    def may_stay(self, word: Word) -> bool:
        """Whether any exemplar's form is its lemma. If none is, the word's may not be either."""
        return not self.lexicon.unchanged.issubset(self._held_out(word))

    def has_seen_lemma(self, word: Word) -> bool:
        """Whether any pair of the word's lemma is left among the exemplars."""
        return len(self.lexicon.get_held_out_rows(word, "lemma")) > len(self._held_out(word))

    def _pool_of(self, part: PartName, word: Word) -> int:
        stem, own = word.ending.stem_of(word.lemma), self._held_out(word)
        return self.lexicon.pools[part].number_for(stem, word.cell, own)

    def _held_out(self, word: Word) -> tuple[int, ...]:
        return self.lexicon.get_held_out_rows(word, self.hold_out) if self.hold_out else ()

    @cached_property
    def _row_groups(self) -> Ints:
        """For each pair, the first of the rows that are held out with it."""
        return np.array([self._held_out(word)[0] for word in self.lexicon.words])

    def _predict(self, part: PartName, words: Sequence[Word]) -> list[dict[Any, float]]:
        """Each word's probabilities for one part. They are empty where no exemplar fits."""
        found: list[dict[Any, float]] = [{} for _ in words]
        parts = self.lexicon.parts(part)
        if not words or (part != "ending" and not any(map(any, parts))):
            return found
        table = self.lexicon.table(part)
        items = self.lexicon.coded(part, words, [None] * len(words))
        part_of = dict(zip(table.outcome_codes.tolist(), parts, strict=True))
        pools = self.lexicon.pools[part].rows
        members: dict[int, list[int]] = defaultdict(list)
        for position, word in enumerate(words):
            members[self._pool_of(part, word)].append(position)
        for numbers in _in_lots([n for n in members if len(pools[n])], pools):
            rows, places = [pools[n] for n in numbers], [np.array(members[n]) for n in numbers]
            positions = np.concatenate(places).tolist()
            batch = pose_all(
                _pooled(table, rows), _pooled(items, places), within=_POOL, linear=self.linear
            )
            if self.hold_out:
                item_groups = np.array([self._held_out(words[index])[0] for index in positions])
                batch = batch.regrouped(self._row_groups[np.concatenate(rows)], item_groups)
            scores = scores_of(batch, self.effort, self.jobs)
            entries = (
                array.tolist() for array in (scores.owners(), scores.outcomes, scores.shares())
            )
            for owner, outcome, share in zip(*entries, strict=True):
                found[positions[owner]][part_of[outcome]] = share
        return found


def _in_lots(numbers: list[int], pools: Sequence[Ints]) -> Iterator[list[int]]:
    lots: dict[int, list[int]] = defaultdict(list)
    for number, end in zip(numbers, np.cumsum([len(pools[n]) for n in numbers]), strict=True):
        lots[end // _ROWS_AT_ONCE].append(number)
    return iter(lots.values())


def _pooled(table: Dataset, pools: Sequence[Ints]) -> Dataset:
    """The rows of each pool in turn, with a column that says which pool each is in."""
    numbers = np.repeat(np.arange(len(pools), dtype=np.int32), list(map(len, pools)))
    rows = replace(table, labels=None, extras=()).take(np.concatenate(pools))
    return replace(rows, extras=((_POOL, Column(list(map(str, range(len(pools)))), numbers)),))
