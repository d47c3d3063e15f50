"""A circuit as named registers and labelled blocks, from which Qiskit circuits are made."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from qiskit.circuit import ClassicalRegister, QuantumCircuit

from classical.checks import require_bool
from classical.errors import LimitError
from qam.circuits.grover import grover_round
from qam.circuits.qiskit_circuits import to_qiskit
from qam.circuits.rotations import elementary
from qam.circuits.steps import Block, Controls, Flip, zeros
from qam.circuits.synthesis import Gate, synthesise

States = NDArray[Any]
"""Measured basis states, with bit q for qubit q: int64, or Python integers past 62 qubits."""

Truths = NDArray[np.bool_]

MEASURED = "measured"
MAX_STEPS = 3_000_000
"""The longest amplified circuit that is written out as gates."""

UNREAD = ("counter", "work", "marks", "item", "left_out")


class Rule(NamedTuple):
    """What every faultless shot obeys: its flag, or True, says whether some pattern holds."""

    patterns: Sequence[Controls]
    flag: tuple[int, bool] | None = None


def holds(states: States, controls: Controls) -> Truths:
    """In which states all the controls hold."""
    mask = sum(1 << qubit for qubit, _ in controls)
    wanted = sum(value << qubit for qubit, value in controls)
    return np.asarray(_masked(states, mask) == wanted, bool)


def _masked(states: States, mask: int) -> States:
    return np.asarray((states.astype(object) if mask >> 63 else states) & mask)


def _fits_any(states: States, patterns: Sequence[Controls]) -> Truths:
    matched = np.zeros(len(states), bool)
    for pattern in patterns:
        matched |= holds(states, pattern)
    return matched


def lay_out(**sizes: int) -> dict[str, range]:
    """Registers of these sizes, one after another."""
    registers, start = {}, 0
    for name, size in sizes.items():
        registers[name] = range(start, start + size)
        start += size
    return registers


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Blueprint:
    """A circuit, block by block. `qam.blueprint` and `qam.from_circuit` make one.

    Args:
        name: What results call the circuit.
        registers: The qubits of each register, by name.
        blocks: The circuit without its Grover rounds.
        variables: For each qubit of the "supracontext" register, the variables that are all ignored
            when it is 1, as positions among the variables that the item counts.
        work: The qubits that must end at 0.
        inputs: The last qubits, where the first block sets them and the others only read them.
        rules: What a classical check can demand of a shot.
        ancillas: How many further qubits the gates may use, or None for any number.
        rounds: The Grover rounds that follow the blocks.
        marking: Disjoint patterns of the states that those rounds amplify.
        notes: Further entries for the legend.

    Example:
        >>> import classical, qam
        >>> problem = classical.pose(classical.read("example:skousen"), "3 1 2")
        >>> qam.blueprint(problem, "oracle").registers["homogeneous"]
        range(3, 4)
    """

    name: str
    registers: Mapping[str, range]
    blocks: tuple[Block, ...]
    variables: tuple[tuple[int, ...], ...] = ()
    work: tuple[int, ...] = ()
    inputs: tuple[int, ...] = ()
    rules: tuple[Rule, ...] = ()
    ancillas: int | None = 0
    rounds: int = 0
    marking: tuple[Controls, ...] = ()
    notes: Mapping[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        labels = ", ".join(block.label for block in self.blocks)
        rounds = f"; Grover rounds: {self.rounds:,}" if self.rounds else ""
        return f"<{self.name} circuit on {self.qubits} qubits: {labels}{rounds}>"

    @property
    def oracle_calls(self) -> int:
        """The homogeneity oracles in one shot, inverse ones included."""
        return (2 * self.rounds + 1) * sum(block.oracle_calls for block in self.blocks)

    @functools.cached_property
    def most_rounds(self) -> int:
        """The most Grover rounds that can be written out as gates."""
        steps = (step for block in self.blocks for step in elementary(block.steps))
        # The direct circuit has flips with thousands of controls, which count as many steps.
        length = sum(1 + len(s.controls) // 16 if isinstance(s, Flip) else 1 for s in steps)
        return MAX_STEPS // (2 * max(1, length))

    @property
    def superposed(self) -> int:
        """The variables that have a qubit."""
        return sum(map(len, self.variables))

    @property
    def register_qubits(self) -> int:
        """The width without ancillas."""
        return sum(map(len, self.registers.values()))

    @property
    def register_sizes(self) -> dict[str, int]:
        """The size of each register, and last that of the ancillas."""
        sizes = {name: len(qubits) for name, qubits in self.registers.items()}
        # A user's circuit may have a register of this name already.
        sizes["ladder" if "ancilla" in sizes else "ancilla"] = self.qubits - self.register_qubits
        return sizes

    @property
    def read_qubits(self) -> int:
        """Reading a shot needs only the qubits below this one."""
        return max(own.stop for name, own in self.registers.items() if name not in UNREAD)

    @functools.cached_property
    def qubits(self) -> int:
        """The width, ancillas included."""
        if self.ancillas == 0:
            return self.register_qubits
        used = (max(gate.qubits) + 1 for block in self.gates.values() for gate in block)
        return max(self.register_qubits, max(used, default=0))

    @functools.cached_property
    def unrolled(self) -> tuple[Block, ...]:
        """The blocks, followed by those of every Grover round."""
        if not self.rounds:
            return self.blocks
        if self.rounds > self.most_rounds:
            raise LimitError(f"this circuit takes at most {self.most_rounds:,} Grover rounds")
        one_round = grover_round(self.blocks, self.marking, self.register_qubits)
        return (*self.blocks, *one_round * self.rounds)

    @functools.cached_property
    def gates(self) -> Mapping[Block, list[Gate]]:
        """The gates of each different block."""
        first, different = self.register_qubits, dict.fromkeys(self.unrolled)
        return {block: synthesise(block, first, self.ancillas) for block in different}

    def legend(self) -> dict[str, Any]:
        """What a reader of the circuit's measurements must know, as plain values."""
        variables = list(map(list, self.variables))
        return {"counted variables of each supracontext qubit": variables, **self.notes}

    def decomposed(self) -> Self:
        """The same circuit with no gate larger than a Toffoli, and the ancillas that this needs."""
        return replace(self, ancillas=None)

    def amplified(self, rounds: int, marked: Sequence[Controls]) -> Self:
        """The circuit, then so many Grover rounds towards the states that fit a marked pattern."""
        return replace(self, rounds=rounds, marking=tuple(marked)) if rounds else self

    def block_circuits(self) -> list[QuantumCircuit]:
        """A circuit for each block, in order: named by its label, and on all the registers."""
        circuits = {block: self._write(block.label, own) for block, own in self.gates.items()}
        return [circuits[block] for block in self.unrolled]

    def circuit(self, *, measure: bool = False) -> QuantumCircuit:
        """The whole circuit. `measure` measures every qubit into the register "measured"."""
        require_bool("measure", measure)
        if not self.rounds:
            circuit = self._write(self.name, [gate for own in self.gates.values() for gate in own])
        else:  # Grover rounds repeat blocks, and copying those is quicker than writing them.
            circuit = self._write(self.name, [])
            for part in self.block_circuits():
                circuit.compose(part, inplace=True, copy=False)
        if measure:
            circuit.add_register(ClassicalRegister(circuit.num_qubits, MEASURED))
            circuit.measure(circuit.qubits, circuit.clbits)
        return circuit

    def read(self, states: States, register: str) -> States:
        """A register's number in each measured state."""
        qubits = self.registers[register]
        return _masked(states >> qubits.start, (1 << len(qubits)) - 1)

    def supracontexts(self, states: States) -> list[int]:
        """Each state's supracontext: bit v is set where it ignores the item's counted variable v.

        A variable with no qubit is given as kept.
        """
        masks = [sum(1 << variable for variable in group) for group in self.variables]
        return [
            sum(mask for qubit, mask in enumerate(masks) if number >> qubit & 1)
            for number in self.read(states, "supracontext").tolist()
        ]

    def faulty(self, states: States) -> Truths:
        """A classical check: which states no noiseless run could give."""
        faults: Truths = ~holds(states, zeros(self.work)) | (states >> self.register_qubits != 0)
        for patterns, flag in self.rules:
            faults |= _fits_any(states, patterns) != holds(states, (flag,) if flag else ())
        return faults

    def _write(self, name: str, own: Sequence[Gate]) -> QuantumCircuit:
        return to_qiskit(name, self.register_sizes, own)
