"""Synthesises a circuit for plain shots on a device, in few two-qubit gates.

A plain shot is measured at once, so it needs neither true phases nor clean work qubits. The flips
are first followed as formulas, in which all uncomputation cancels. Each qubit that is read is then
made by one multiplexed turn, and so is each AND, on a spare qubit of its own.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from classical.kernels.arrays import Floats
from qam.circuits.blueprints import UNREAD, Blueprint
from qam.circuits.folding import without_inputs
from qam.circuits.logic import Formulas, Literal, negated
from qam.circuits.rotations import angle_for, choice_angles, multiplexed_turn
from qam.circuits.steps import Block, Choice, Coins, Elementary, Flip, Hadamard, Step, Turn


class _UnsuitableError(Exception):
    """The circuit's phases may matter, or its lean form is too wide."""


def lean[B: Blueprint](blueprint: B, room: int) -> B | None:
    """The same circuit for plain shots, on at most `room` qubits, or None if there is none.

    The registers that are read keep their places and their distribution. The register "spare"
    replaces the work qubits, and does not end at 0. Give it a circuit built with `ancillas=None`,
    which has a mark for each conflict in place of a counter.
    """
    if blueprint.rounds:
        return None
    blueprint = without_inputs(blueprint)
    kept = dict(blueprint.registers)
    while list(kept)[-1] in UNREAD and list(kept.values())[-1].start >= blueprint.read_qubits:
        kept.popitem()
    width = sum(map(len, kept.values()))
    if width > room or "spare" in kept:
        return None
    writer = _Writer(width, room)
    try:
        for block in blueprint.blocks:
            for step in block.steps:
                writer.follow(step)
        for qubit in range(width):
            writer.settle(qubit)
    except _UnsuitableError:
        return None
    return replace(
        blueprint,
        registers=kept | {"spare": range(width, writer.width)},
        blocks=(Block("plain shot", tuple(writer.steps), blueprint.oracle_calls),),
        work=tuple(qubit for qubit in blueprint.work if qubit < width),
        ancillas=0,
    )


class _Writer:
    """Writes preparations at once, and the value of any other qubit only when it is settled."""

    def __init__(self, width: int, room: int) -> None:
        self.steps: list[Elementary] = []
        self.width, self._read_width, self._room = width, width, room
        self._formulas = Formulas()
        self._values: dict[int, Literal] = {}
        self._numbers: dict[tuple[int, ...], int] = {}
        self._prepared: set[int] = set()
        self._holders: dict[int, tuple[int, bool]] = {}

    def follow(self, step: Step) -> None:
        """Take the next step of the circuit."""
        if isinstance(step, Flip) and self._prepared.isdisjoint(step.targets):
            controls = (
                self._value(qubit) if wanted else negated(self._value(qubit))
                for qubit, wanted in step.controls
            )
            holds = self._formulas.all_of(controls)
            for target in step.targets:
                self._values[target] = self._formulas.either(self._value(target), holds)
        elif isinstance(step, Choice):
            self._numbers[step.qubits] = len(step.probabilities)
            for target, selectors, angles in choice_angles(step):
                self._prepare(target, selectors, angles)
        elif isinstance(step, Coins):
            for target, chance in zip(step.qubits, step.chances, strict=True):
                self._prepare(target, *self._coin_angles(step.forced, target, chance))
        elif isinstance(step, Hadamard):
            self._prepare(step.target, (), np.array([angle_for(0.5)]))
        elif isinstance(step, Turn) and step.axis == "y":
            self._prepare(step.target, (), np.array([step.angle]))
        else:
            raise _UnsuitableError

    def settle(self, qubit: int) -> None:
        """Give a qubit that will be read its final value."""
        if qubit not in self._prepared:
            self._write(self._value(qubit), qubit)

    def _value(self, qubit: int) -> Literal:
        return self._values.get(qubit, self._formulas.false)

    def _coin_angles(
        self, forced: Sequence[Flip], target: int, chance: float
    ) -> tuple[tuple[int, ...], Floats]:
        """The register that forces a coin, and the coin's angle for each number in it."""
        selectors = tuple(qubit for qubit, _ in reversed(forced[0].controls)) if forced else ()
        angles = np.full(1 << len(selectors), np.nan)
        angles[: self._numbers.get(selectors)] = angle_for(chance)
        for flip in forced:
            if target in flip.targets:
                bits = enumerate(reversed(flip.controls))
                angles[sum(value << bit for bit, (_, value) in bits)] = math.pi
        return selectors, angles

    def _prepare(self, target: int, selectors: Sequence[int], angles: Floats) -> None:
        if self._value(target) != self._formulas.false or target >= self._read_width:
            raise _UnsuitableError
        self.steps += multiplexed_turn(target, selectors, angles)
        self._prepared.add(target)
        self._values[target] = self._formulas.qubit(target)
        self._holders[self._values[target][0]] = target, True

    def _control(self, literal: Literal) -> tuple[int, bool]:
        """A qubit, and the value that it has where the literal is true."""
        if literal[0] not in self._holders:
            if self.width == self._room:
                raise _UnsuitableError
            self.width += 1
            self._write(literal, self.width - 1)
        qubit, as_it_stands = self._holders[literal[0]]
        return qubit, as_it_stands == literal[1]

    def _write(self, literal: Literal, target: int) -> None:
        """Put a literal's value on a qubit that is at 0."""
        number, as_it_stands = literal
        kind, parts = self._formulas[number]
        if number in self._holders:
            self.steps.append(Flip((target,), (self._control(literal),)))
            return
        if kind == "xor":
            controls = [self._control(part) for part in parts]
            self.steps += [Flip((target,), (control,)) for control in controls]
            self.steps += [] if as_it_stands else [Flip((target,))]
        else:
            others, last = self._formulas.as_pair(parts)
            if others == negated(self._formulas.false):
                self._write(last if as_it_stands else negated(last), target)
            else:
                (first, one), (second, other) = self._control(others), self._control(last)
                values = (np.arange(4) == one + 2 * other) == as_it_stands
                self.steps += multiplexed_turn(target, [first, second], math.pi * values)
        self._holders[number] = target, as_it_stands
