"""The door for a user's own circuit: from a plain Qiskit circuit to a blueprint."""

import math
from collections.abc import Sequence
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np
from qiskit import QuantumCircuit, QuantumRegister

from classical.errors import InputError
from classical.kernels.arrays import Floats
from qam.circuits.blueprints import MEASURED, lay_out
from qam.circuits.readout import OutcomeBlueprint, outcome_shares
from qam.circuits.steps import Block, Choice, Controls, Flip, Hadamard, Step, Turn, between, ones
from qam.circuits.translating import blocks_of

type Registers = QuantumRegister | str | Sequence[QuantumRegister | str]


class _CustomBlueprint(OutcomeBlueprint):
    def marked(self, outcome: str | None = None) -> list[Controls]:
        if outcome is not None:
            return super().marked(outcome)
        # The flags may hold at a number that has no outcome. It is rejected, so it is not marked.
        listed = between(self.registers[self.index], 0, len(self.outcomes))
        return [self.flags + pattern for pattern in listed]


def from_circuit(
    circuit: QuantumCircuit,
    *,
    accept: Registers,
    index: QuantumRegister | str,
    outcomes: Sequence[str],
    weight: float | Fraction,
    work: Registers = (),
) -> OutcomeBlueprint:
    """Say how to read the shots of your own circuit, so that a builder can return it.

    A builder is a function of a `qam.Preparation` and of the number of ancillas that it may use
    (None for any number). Pass it as `circuit=`.

    Args:
        circuit: A circuit on named registers. Final measurements are dropped, and each labelled
            barrier starts a block in drawings. Given a register "supracontext", with a qubit for
            each variable, a validation checks any flag "homogeneous" against the definition.
        accept: The registers, or their names, whose qubits are all 1 in an accepted shot.
        index: The register whose number says what an accepted shot points at.
        outcomes: The outcome of each number in that register. A higher number is rejected.
        weight: The total score divided by the acceptance rate. Where all choices of a supracontext
            and a pointer are equally likely, it is their number.
        work: The registers that must end at 0.

    Returns:
        The circuit with its reading.

    Example:
        >>> import qam
        >>> from qiskit import QuantumCircuit, QuantumRegister
        >>> coin = QuantumCircuit(QuantumRegister(1, "head"), QuantumRegister(1, "flag"))
        >>> _ = coin.h(0), coin.x(1)
        >>> reading = {"accept": "flag", "index": "head", "outcomes": ["e", "r"], "weight": 2}
        >>> qam.from_circuit(coin, **reading).without_oracle
        {'e': 0.5, 'r': 0.5}
    """
    registers = _registers_of(circuit)
    flags, entry_qubits = _qubits("accept", accept, registers), _qubits("index", index, registers)
    if not isinstance(index, QuantumRegister | str) or not flags or {*flags} & {*entry_qubits}:
        raise InputError("`index=` takes one register, and `accept=` one or more others")
    if not isinstance(outcomes, Sequence | np.ndarray):
        raise InputError(f"`outcomes=` takes a list, not a {type(outcomes).__name__}")
    if not 0 < len(outcomes) <= 1 << len(entry_qubits):
        raise InputError(
            f"`outcomes=` has {len(outcomes):,} entries, and `index=` can read "
            f"{1 << len(entry_qubits):,} numbers"
        )
    if not isinstance(weight, Real) or not 0 < weight < math.inf:
        raise InputError(f"`weight=` must be a number above 0, not {weight!r}")
    names, blocks = tuple(map(str, outcomes)), blocks_of(circuit)
    chances = _prepared_chances(blocks, entry_qubits)
    return _CustomBlueprint(
        name="custom",
        registers=registers,
        blocks=blocks,
        work=_qubits("work", work, registers),
        flags=ones(flags),
        index=getattr(index, "name", str(index)),
        outcomes=names,
        weight=Fraction(np.asarray(weight).item()),  # NumPy's own integers would overflow.
        without_oracle=None if chances is None else outcome_shares(names, chances[: len(names)]),
    )


def _registers_of(circuit: QuantumCircuit) -> dict[str, range]:
    if not isinstance(circuit, QuantumCircuit):
        raise InputError(f"expected a QuantumCircuit, not a {type(circuit).__name__}")
    if circuit.parameters:
        raise InputError("the circuit has parameters with no value: assign them first")
    registers = lay_out(**{register.name: register.size for register in circuit.qregs})
    if [q for register in circuit.qregs for q in register] != circuit.qubits:
        raise InputError("each of the circuit's qubits must lie in exactly one register")
    if MEASURED in registers:
        raise InputError(f"the register name {MEASURED!r} is kept for the measurements")
    return registers


def _qubits(option: str, given: Registers, registers: dict[str, range]) -> tuple[int, ...]:
    listed: Sequence[Any] = given if isinstance(given, list | tuple) else [given]
    names = [own.name if isinstance(own, QuantumRegister) else own for own in listed]
    for name in names:
        if not isinstance(name, str) or name not in registers:
            raise InputError(
                f"`{option}=` takes whole registers ({', '.join(registers)}), not {name!r}: "
                "give each role a QuantumRegister of its own"
            )
    return tuple(qubit for name in dict.fromkeys(names) for qubit in registers[name])


def _prepared_chances(blocks: Sequence[Block], index: tuple[int, ...]) -> Floats | None:
    """The chance of each number in the index register, where its steps show that plainly."""
    changes: list[Step] = []
    for step in (step for block in blocks for step in block.steps):
        if isinstance(step, Turn | Hadamard):
            changes += [step] if step.target in index else []
        elif {*index} & {*(step.targets if isinstance(step, Flip) else step.qubits)}:
            changes.append(step)
    if len(changes) == 1 and isinstance(changes[0], Choice) and changes[0].qubits == index:
        return changes[0].probabilities
    if all(isinstance(step, Hadamard) for step in changes) and len({*changes}) == len(changes):
        return np.ones(1 << len(index)) if len(changes) == len(index) else None
    return None
