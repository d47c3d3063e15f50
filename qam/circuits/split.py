"""The split circuit: one test of a supracontext, cut into small circuits.

A register that only controls may be measured first. So the anchor is drawn before any circuit runs,
and so is any variable without which the rest would not fit. Groups of masks that share no variable
are tested apart.
"""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from classical.kernels.bits import words_for
from classical.sampling.masks import minimal, to_integers, to_words, variables_in
from qam.circuits.blueprints import Blueprint
from qam.circuits.oracles import classifier, workspace
from qam.circuits.variables import Variables, merge_variables, project

NARROWEST = 4
"""One variable, its counter and both flags."""


class Masks(NamedTuple):
    """What remains to be tested: conflicts for homogeneity, and labels for occupancy."""

    conflicts: tuple[int, ...]
    labels: tuple[int, ...] = ()

    def ignoring(self, variables: int) -> "Masks":
        """What remains once these variables are known to be ignored."""
        return Masks(*(_least([mask & ~variables for mask in family]) for family in self))

    def keeping(self, variables: int) -> "Masks":
        """What remains once these variables are known to be kept."""
        return Masks(*(tuple(mask for mask in family if not mask & variables) for family in self))

    def commonest_variable(self) -> int:
        """The variable that settles most when drawn: one in many masks, and in short ones."""
        votes: dict[int, float] = {}
        for mask in self.conflicts + self.labels:
            vote = 1 / max(1, mask.bit_count())
            for variable in variables_in(mask):
                votes[variable] = votes.get(variable, 0) + vote
        return max(votes, key=votes.__getitem__)


class Piece(NamedTuple):
    """A small circuit, and the item's variables that its supracontext qubits stand for."""

    blueprint: Blueprint
    variables: Variables


class Division(NamedTuple):
    """Independent parts of a test. The `wide` ones fit only when more variables are drawn.

    `lone` pieces hold conflicts that overlap no other. They are cheap, and reject most shots.
    """

    lone: list[Piece]
    pieces: list[Piece]
    wide: list[Masks]


def divide(masks: Masks, *, width: int, ancillas: int | None, merge: bool) -> Division:
    """Cut a test into circuits of at most `width` qubits. `merge` lets variables share a qubit."""
    division = Division([], [], [])

    def place(group: Masks, pieces: list[Piece]) -> None:
        if piece := _fit(group, width, ancillas, merge):
            pieces.append(piece)
        else:
            division.wide.append(group)

    lone: list[int] = []
    for group in _independent(masks) or [masks]:
        if len(group.conflicts) == 1 and merge and group.conflicts[0]:
            lone += group.conflicts
        else:
            place(group, division.pieces)
    for start in range(0, len(lone), width - 1):  # Each is one merged qubit, and needs no counter.
        place(Masks(tuple(lone[start : start + width - 1])), division.lone)
    return division


def whole_test(masks: Masks, ancillas: int | None) -> Blueprint:
    """One circuit for these conflicts, however wide."""
    variables = merge_variables(masks.conflicts)
    whole = classifier(variables, project(masks.conflicts, variables), ancillas=ancillas)
    return replace(whole, name="split")


def _least(masks: Sequence[int]) -> tuple[int, ...]:
    if len(masks) < 2:
        return tuple(masks)
    return tuple(to_integers(minimal(to_words(masks, words_for(max(masks).bit_length())))))


def _independent(masks: Masks) -> list[Masks]:
    spans: list[int] = []
    for mask in masks.conflicts + masks.labels:
        joined = mask | sum(span for span in spans if span & mask)
        spans = [span for span in spans if span & ~joined or not span] + [joined]
    return [
        Masks(*(tuple(m for m in family if m & span or m == span) for family in masks))
        for span in dict.fromkeys(spans)
    ]


def _fit(masks: Masks, width: int, ancillas: int | None, merge: bool) -> Piece | None:
    """The circuit for these masks, if it fits. Its qubits are ordered so that like tests match."""
    every = masks.conflicts + masks.labels
    variables = merge_variables(every, stop_past=width)
    if not merge:
        variables = tuple((variable,) for group in variables for variable in group)
    fixed = len(variables) + 1 + bool(masks.labels)
    if fixed > width:
        return None
    variables = tuple(sorted(variables, key=lambda group: _signature(group, every)))
    projected = Masks(*(tuple(sorted(project(family, variables))) for family in masks))
    spare = width - fixed - workspace(projected, 0).counter
    if spare < 0:
        return None
    allowed = spare if ancillas is None else min(spare, ancillas)
    return Piece(_blueprint(tuple(map(len, variables)), projected, allowed), variables)


def _signature(group: tuple[int, ...], masks: Iterable[int]) -> tuple[int, list[int]]:
    bit = 1 << group[0]
    return len(group), sorted(mask.bit_count() for mask in masks if mask & bit)


@functools.lru_cache(maxsize=4096)
def _blueprint(merged: tuple[int, ...], masks: Masks, ancillas: int) -> Blueprint:
    numbers = iter(range(sum(merged)))
    variables = tuple(tuple(next(numbers) for _ in range(count)) for count in merged)
    return classifier(variables, masks.conflicts, masks.labels or None, ancillas=ancillas)
