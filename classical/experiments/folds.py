"""Dealing exemplars into folds."""

import heapq
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.checks import require_bool, require_count
from classical.data.columns import factorize
from classical.data.dataset import Dataset
from classical.errors import InputError
from classical.experiments.columns import PerRow, groups_in
from classical.kernels.arrays import Ints
from classical.labelling.numbering import find_modes, number_rows


def number_words(data: Dataset) -> Ints | None:
    """Number the words from 0, or return None if each has one row.

    The rows of a word have the same label and the same values. A row with no label is a word.
    """
    if data.labels is None or len(set(data.labels)) == len(data):
        return None
    label_codes = factorize(label or row for row, label in enumerate(data.labels))[1]
    first_rows, words = number_rows([label_codes, *data.codes])
    return None if len(first_rows) == len(data) else words


@dataclass(frozen=True, eq=False, kw_only=True)
class Folding:
    """How to deal `count` folds: with `groups` kept whole, or else with `words` kept whole.

    `words` numbers each row's word. `strata` has an entry for each word, and is spread evenly.
    """

    count: int
    words: Ints
    strata: Ints
    stratified: bool
    groups: Ints | None = None
    names: list[str] | None = None

    @classmethod
    def of(
        cls,
        data: Dataset,
        folds: int | None,
        stratified: bool | None,
        group: PerRow | None,
        *,
        default: int | None,
        words: Ints | None = None,
    ) -> "Folding":
        """Without `folds` there are `default` where there is room, or else one for each group."""
        require_bool("stratified", stratified)
        if stratified and group is not None:
            raise InputError("give `stratified=` or `group=`, not both")
        names, groups = (None, None) if group is None else groups_in(data, group)
        noun = "exemplars" if words is None else "words"
        words = np.arange(len(data)) if words is None else words
        word_outcomes = find_modes(words, data.outcome_codes)[1]
        most, noun = (len(word_outcomes), noun) if names is None else (len(names), "groups")
        if most < 2:
            raise InputError(f"folds need at least 2 {noun}")
        folds = min(default or most, most) if folds is None else folds
        require_count("folds", folds, least=2)
        if folds > most:
            raise InputError(f"{folds:,} folds cannot be made of {most:,} {noun}")
        stratified = group is None if stratified is None else bool(stratified)
        return cls(
            count=int(folds),
            words=words,
            strata=word_outcomes.astype(np.int64) * stratified,
            stratified=stratified,
            groups=groups,
            names=names if folds == most else None,
        )

    def __str__(self) -> str:
        if self.names is not None:
            return "leave-one-group-out"
        kind = "stratified " if self.stratified else "" if self.groups is None else "grouped "
        return f"{kind}{self.count}-fold"

    def settings(self) -> dict[str, Any]:
        return {"folds": self.count, "stratified": self.stratified}

    def fold_names(self) -> NDArray[Any]:
        """Each fold's group where it has just one, and otherwise its number."""
        return np.arange(self.count) if self.names is None else np.array(self.names, object)

    def deal(self, generator: np.random.Generator) -> Ints:
        """Each row's fold."""
        if self.groups is None:
            # Dealing each stratum's words from the largest down keeps the folds' sizes close.
            sizes = np.bincount(self.words)
            order = _shuffled_within(self.strata * (sizes.max() + 1) - sizes, generator)
            return (np.argsort(order) % self.count)[self.words]
        if self.names is not None:
            return self.groups
        sizes = np.bincount(self.groups)
        folds = np.empty(len(sizes), np.int64)
        loads = [(0, fold) for fold in range(self.count)]
        for group in _shuffled_within(-sizes, generator).tolist():
            load, fold = loads[0]
            folds[group] = fold
            heapq.heapreplace(loads, (load + int(sizes[group]), fold))
        return folds[self.groups]


def _shuffled_within(keys: Ints, generator: np.random.Generator) -> Ints:
    """The positions in order of their keys, and at random among equals."""
    return np.lexsort((generator.random(len(keys)), keys))
