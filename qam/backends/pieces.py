"""Takes shots of the split circuit: routes each shot through its small circuits, in batches."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from classical.kernels.arrays import Ints
from classical.kernels.bits import WORD
from classical.sampling.masks import random_masks
from qam.backends.requests import Request
from qam.backends.session import Session
from qam.circuits.blueprints import Blueprint
from qam.circuits.split import Division, Masks, Piece, divide


class SplitShots:
    """One batch of shots, and what each has shown so far.

    `words` holds the shots' supracontexts where they are wanted. It starts as the random draws for
    the variables that no circuit holds, and measurements overwrite the others.
    """

    def __init__(self, shots: int, words: Ints | None) -> None:
        self.homogeneous = np.ones(shots, bool)
        self.occupied = np.zeros(shots, bool)
        self.faulty = np.zeros(shots, bool)
        self.superposed = np.zeros(shots, np.int16)
        self.words = words


class SplitRunner:
    """Runs an item's split circuits. With `variable_count`, it records whole supracontexts.

    Without it only homogeneity is wanted: variables may share a qubit, and a shot
    that one circuit rejects skips the later ones.
    """

    def __init__(self, session: Session, *, variable_count: int | None = None) -> None:
        session.widths.require_room_for_pieces()
        self._session, self._variable_count = session, variable_count
        self._divide = functools.cache(
            functools.partial(
                divide,
                width=session.widths.piece,
                ancillas=session.hardware.ancillas,
                merge=variable_count is None,
            )
        )
        # A bound method here would form a cycle, which keeps the simulator's memory allocated.
        self._branch = functools.cache(functools.partial(_branch_on_a_variable, self._divide))
        self._as_run = functools.cache(lambda own: session.saving_gates(lambda _: own) or own)

    def run(self, tests: Iterable[tuple[Masks, int]]) -> SplitShots:
        """Take so many shots of each test. The shots are numbered in that order."""
        routed: list[tuple[Division, Ints]] = []
        total = 0
        for masks, count in tests:
            routed.append((self._divide(masks), np.arange(total, total + count)))
            total += count
        shots = SplitShots(total, self._draw_supracontexts(total))
        self._measure([(p, numbers) for d, numbers in routed for p in d.lone], shots)
        pending = [(d, numbers[shots.homogeneous[numbers]]) for d, numbers in routed]
        self._measure(self._route(pending, shots), shots)
        for superposed, count in zip(*np.unique(shots.superposed, return_counts=True), strict=True):
            self._session.ledger.add_shots(int(count), superposed=int(superposed))
        return shots

    def _draw_supracontexts(self, shots: int) -> Ints | None:
        if self._variable_count is None:
            return None
        return random_masks(self._variable_count, shots, self._session.generator)

    def _route(
        self, pending: list[tuple[Division, Ints]], shots: SplitShots
    ) -> list[tuple[Piece, Ints]]:
        """Draw variables until every shot has reached circuits that fit."""
        visits: list[tuple[Piece, Ints]] = []
        while pending:
            division, numbers = pending.pop()
            if not len(numbers):
                continue
            visits += [(piece, numbers) for piece in division.pieces]
            for wide in division.wide:
                variable, *branches = self._branch(wide)
                if shots.words is None:
                    drawn = self._session.generator.integers(2, size=len(numbers))
                else:
                    drawn = shots.words[variable // WORD, numbers] >> variable % WORD & 1
                for value, branch in enumerate(branches):
                    if len(own := numbers[drawn == value]):
                        visits += [(piece, own) for piece in branch.lone]
                        pending.append((branch, own))
        return visits

    def _measure(self, visits: list[tuple[Piece, Ints]], shots: SplitShots) -> None:
        """Run each different circuit once, and deal its results out to the shots that visit it."""
        visitors: dict[Blueprint, list[tuple[Piece, Ints]]] = defaultdict(list)
        for visit in visits:
            visitors[self._as_run(visit[0].blueprint)].append(visit)
        requests = [Request(b, sum(len(n) for _, n in own)) for b, own in visitors.items()]
        counts = self._session.run(requests)
        self._session.require_no_lost_job()  # A shot is whole only when all its pieces have run.
        for request, found in zip(requests, counts, strict=True):
            blueprint = request.blueprint
            dealt = np.repeat(np.arange(len(found.counts)), found.counts)
            self._session.generator.shuffle(dealt)
            dealt = dealt[: request.shots]  # A device may return more.
            states, start = found.states[dealt], 0
            # One shot may visit a circuit twice, for two groups, so these only ever set a value.
            everyone = np.concatenate([numbers for _, numbers in visitors[blueprint]])
            shots.homogeneous[everyone[blueprint.read(states, "homogeneous") == 0]] = False
            shots.occupied[everyone[blueprint.read(states, "occupied") == 1]] = True
            shots.faulty[everyone[found.faulty[dealt]]] = True
            for piece, numbers in visitors[blueprint]:
                shots.superposed[numbers] += sum(map(len, piece.variables))
                if shots.words is not None:
                    _record(shots.words, numbers, piece, states[start : start + len(numbers)])
                start += len(numbers)


def _branch_on_a_variable(
    divide_masks: Callable[[Masks], Division], wide: Masks
) -> tuple[int, Division, Division]:
    variable = wide.commonest_variable()
    bit = 1 << variable
    return variable, divide_masks(wide.keeping(bit)), divide_masks(wide.ignoring(bit))


def _record(words: Ints, numbers: Ints, piece: Piece, states: Ints) -> None:
    for qubit, (variable,) in enumerate(piece.variables):
        word, bit = words[variable // WORD], variable % WORD
        word[numbers] ^= (
            (word[numbers] >> bit ^ (states >> qubit & 1).astype(np.int64)) & 1
        ) << bit
