"""Exact probabilities and shots of a circuit, with any number of ideal Grover rounds."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import reduce
from operator import or_

import numpy as np

from classical.errors import LimitError
from qam.backends.requests import Request
from qam.backends.symbolic.diagrams import Diagrams
from qam.backends.symbolic.gates import GateProgram
from qam.backends.symbolic.interpreter import Conjunctions, interpret
from qam.backends.symbolic.paths import Bits, Event, Graph
from qam.backends.symbolic.vectors import Vectors, unpacked
from qam.circuits.blueprints import Blueprint
from qam.circuits.steps import Block, Controls, Step

MAX_NODES = 1_000_000
"""The largest decision diagrams that are kept for one circuit."""

_PLAIN_NODES = 100_000  # Past this, bit vectors are the quicker way to plain shots.
_LARGEST_BATCH = 1 << 16
_SMALLEST_BATCH = 256  # Fewer shots take no less time, so the spare ones are kept.

Patterns = tuple[Controls, ...]
Wanted = tuple[int, ...] | None
"""The qubits that will be read, or None for all. The others are reported as 0."""


class SymbolicSimulator:
    """A backend that keeps the diagrams of the last circuit that needed any.

    Each circuit's diagrams have a manager with threads and address space of its own. So a batch of
    different circuits, such as the pieces of a split circuit, takes plain shots on bit vectors.
    """

    def __init__(self) -> None:
        self._simulations: dict[tuple[Block, ...], Simulation] = {}
        self._too_large: set[tuple[Block, ...]] = set()

    def run(
        self, requests: Sequence[Request], generator: np.random.Generator
    ) -> list[Mapping[int, int]]:
        """Each request's counts, by measured state."""
        is_one_circuit = len({request.blueprint.blocks for request in requests}) == 1
        return [self._run(request, generator, is_one_circuit) for request in requests]

    def _run(
        self, request: Request, generator: np.random.Generator, prefer_diagrams: bool
    ) -> Counter[int]:
        blueprint, shots, wanted = request.blueprint, request.shots, request.wanted
        if request.rounds:
            simulation = self._simulation(blueprint, MAX_NODES)
            return simulation.amplified(shots, request.rounds, request.marked, generator, wanted)
        if prefer_diagrams and blueprint.blocks not in self._too_large:
            with suppress(LimitError):
                return self._simulation(blueprint, _PLAIN_NODES).plain(shots, generator, wanted)
            self._too_large.add(blueprint.blocks)
        return shots_on_vectors(blueprint, shots, generator, wanted)

    def _simulation(self, blueprint: Blueprint, most_nodes: int) -> "Simulation":
        if blueprint.blocks not in self._simulations:
            self._simulations.clear()
            self._simulations[blueprint.blocks] = Simulation(blueprint, most_nodes)
        return self._simulations[blueprint.blocks]


class Simulation:
    """A circuit's final state, without its Grover rounds, as a decision diagram for each qubit.

    Given `gates`, it runs those in place of the circuit's steps, which are quicker.
    """

    def __init__(
        self, blueprint: Blueprint, most_nodes: int = MAX_NODES, gates: GateProgram | None = None
    ) -> None:
        self._blueprint, steps = blueprint, _steps(blueprint)
        self._diagrams = Diagrams(steps, MAX_NODES)
        self._diagrams.most_nodes = min(most_nodes, MAX_NODES)
        with self._within_limit():
            self._values = interpret(gates or steps, self._diagrams)
        self._diagrams.most_nodes = MAX_NODES
        self._events: dict[tuple[Patterns, bool], Event] = {}
        self._readouts: dict[Wanted, tuple[list[int], Graph]] = {}
        self._spare: dict[tuple[Event, Wanted], list[int]] = {}

    def probability(self, patterns: Iterable[Controls]) -> float:
        """The chance that a shot fits at least one of the patterns."""
        return self._event(tuple(patterns), True).probability

    def unclean(self) -> list[int]:
        """The work qubits and ancillas that have any chance of ending at 1."""
        work, first_ancilla = set(self._blueprint.work), self._blueprint.register_qubits
        suspects = (qubit for qubit in self._values if qubit in work or qubit >= first_ancilla)
        return [qubit for qubit in suspects if self.probability([((qubit, True),)]) > 0]

    def plain(self, shots: int, generator: np.random.Generator, wanted: Wanted) -> Counter[int]:
        """The counts of shots with no Grover round."""
        return self._draw(self._event((), False), shots, generator, wanted)

    def amplified(
        self,
        shots: int,
        rounds: int,
        marked: Iterable[Controls],
        generator: np.random.Generator,
        wanted: Wanted,
    ) -> Counter[int]:
        """The counts of shots after Grover rounds towards the marked patterns.

        Rounds move weight between the marked states and the rest, and change no proportion within
        either part. So a shot first picks a part, and then a state within it.
        """
        inside, outside = (self._event(tuple(marked), fits) for fits in (True, False))
        angle = math.atan2(math.sqrt(inside.probability), math.sqrt(outside.probability))
        chance = math.sin((2 * rounds + 1) * angle) ** 2 if outside.probability else 1
        hits = int(generator.binomial(shots, chance))
        counts = self._draw(inside, hits, generator, wanted)
        counts.update(self._draw(outside, shots - hits, generator, wanted))
        return counts

    def _event(self, patterns: Patterns, fits: bool) -> Event:
        if (patterns, fits) not in self._events:
            with self._within_limit():
                each = map(Conjunctions(self._values, self._diagrams).of, patterns)
                function = reduce(or_, each, self._diagrams.false)
                self._diagrams.check_size()
                event = Event(self._diagrams, function if fits else ~function)
            self._events[patterns, fits] = event
        return self._events[patterns, fits]

    def _draw(
        self, event: Event, shots: int, generator: np.random.Generator, wanted: Wanted
    ) -> Counter[int]:
        if wanted not in self._readouts:
            qubits = _among(self._values, wanted)
            graph = Graph(self._diagrams, [self._values[qubit] for qubit in qubits])
            self._readouts[wanted] = qubits, graph
        qubits, graph = self._readouts[wanted]
        spare = self._spare.setdefault((event, wanted), [])
        counts = Counter[int]()
        for batch in _batches(shots):
            if len(spare) < batch:
                bits = event.draw(max(batch, _SMALLEST_BATCH), generator)
                spare += _states(qubits, graph.evaluate(bits))
            counts.update(spare[:batch])
            del spare[:batch]
        return counts

    @contextmanager
    def _within_limit(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise LimitError(
                f"the decision diagrams of the {self._blueprint.name} circuit pass the symbolic "
                f"simulator's limit of {MAX_NODES:,} nodes. Leave out variables with `ignore=`, or "
                'estimate from plain shots, which need no diagram, with `method="sample"`'
            ) from None


def shots_on_vectors(
    blueprint: Blueprint, shots: int, generator: np.random.Generator, wanted: Wanted = None
) -> Counter[int]:
    """The counts of plain shots, by drawing the random bits first and then running the gates."""
    steps, counts = _steps(blueprint), Counter[int]()
    for batch in _batches(shots):
        values = interpret(steps, Vectors(batch, generator))
        qubits = _among(values, wanted)
        bits = np.array([unpacked(values[qubit], batch) for qubit in qubits], np.uint8)
        counts.update(_states(qubits, bits.reshape(-1, batch)))
    return counts


def _steps(blueprint: Blueprint) -> list[Step]:
    return [step for block in blueprint.blocks for step in block.steps]


def _among(qubits: Iterable[int], wanted: Wanted) -> list[int]:
    return sorted(qubits if wanted is None else set(qubits) & set(wanted))


def _batches(shots: int) -> list[int]:
    return [min(_LARGEST_BATCH, shots - done) for done in range(0, shots, _LARGEST_BATCH)]


def _states(qubits: Sequence[int], bits: Bits) -> list[int]:
    """Each shot as one integer, given a row of bits for each of the qubits."""
    packed = np.zeros((max(qubits, default=0) // 8 + 1, bits.shape[1]), np.uint8)
    for qubit, row in zip(qubits, bits, strict=True):
        packed[qubit // 8] |= row << qubit % 8
    shots = np.ascontiguousarray(packed.T).view(f"V{len(packed)}").ravel().tolist()
    return [int.from_bytes(shot, "little") for shot in shots]
