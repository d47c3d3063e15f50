"""Boolean functions as binary decision diagrams, which the library oxidd holds.

A diagram asks for one random bit at each *level*, from the top, and ends in true or false.
"""

import gc
import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from oxidd.bcdd import BCDDFunction, BCDDManager

from classical.errors import LimitError
from classical.kernels.arrays import Floats
from classical.system_limits import get_free_address_space
from qam.circuits.steps import Choice, Coins, Flip, Step

_CACHE_ENTRIES = 1 << 18
_MANAGER_BYTES = 384 << 20  # For the nodes, their hash tables and two threads' malloc arenas.

# A manager's worker thread reserves a stack of 1 GiB by default. An operation recurses once for
# each level, and an eighth of that suffices for hundreds of thousands of levels.
_STACK_BYTES = int(os.environ.setdefault("OXIDD_STACK_SIZE", str(128 << 20)))


class Source(NamedTuple):
    """A random number. Its bits lie on these levels, the highest bit on the first.

    A single bit may be `forced` to 1 by some values of the topmost number.
    """

    levels: range
    probabilities: Floats
    forced: NDArray[np.bool_] | None = None


class Diagrams:
    """The algebra for one circuit. Past `most_nodes` it raises `MemoryError`, as oxidd does."""

    def __init__(self, steps: Sequence[Step], most_nodes: int) -> None:
        self.most_nodes = most_nodes
        _require_address_space()
        # The spare room is for discarded nodes, and for the growth within one gate.
        self._manager = BCDDManager(4 * most_nodes, _CACHE_ENTRIES, 1)
        self.false, self.true = self._manager.false(), self._manager.true()
        self.sources: list[Source] = []
        choices = [step for step in steps if isinstance(step, Choice)]
        self._only_choice = choices[0] if len(choices) == 1 else None
        self._reserved: dict[tuple[int, ...], list[range]] = defaultdict(list)
        for register in _in_level_order(steps):
            self._reserved[register].append(self._manager.add_vars(len(register)))

    def draw(self, register: Sequence[int], probabilities: Floats) -> list[BCDDFunction]:
        """The bits of a new random number for these qubits, lowest first."""
        reserved = self._reserved[tuple(register)]
        levels = reserved.pop(0) if reserved else self._manager.add_vars(len(register))
        if levels:
            self.sources.append(Source(levels, probabilities))
        return [self._manager.var(level) for level in reversed(levels)]

    def toss(self, step: Coins, values: Mapping[int, BCDDFunction]) -> list[BCDDFunction] | None:
        """Coins that are forced by a lookup in the circuit's only prepared register.

        The lookup stays a table beside the diagrams. Written into them, it would be copied into
        every function of these coins.
        """
        if self._only_choice is None or not step.forced:
            return None
        register, probabilities = self._only_choice
        as_prepared = [self._manager.var(level) for level in reversed(range(len(register)))]
        if not register or [values.get(qubit) for qubit in register] != as_prepared:
            return None
        qubits = set(register)
        if any(dict(flip.controls).keys() != qubits for flip in step.forced):
            return None
        coins, table = [], lookup_table(step, register)
        for qubit, chance, forced in zip(step.qubits, step.chances, table, strict=True):
            coins += self.draw([qubit], np.array([1 - chance, chance]))
            self.sources[-1] = self.sources[-1]._replace(forced=forced[: len(probabilities)])
        return coins

    def check_size(self) -> None:
        """Now and then, discard the nodes that are no longer used and count the rest."""
        if self._manager.approx_num_inner_nodes() > 2 * self.most_nodes:
            self._manager.gc()
            if self._manager.num_inner_nodes() > self.most_nodes:
                raise MemoryError


def _require_address_space() -> None:
    """Refuse to create a manager that cannot be mapped, since oxidd would abort the process."""
    required_bytes = _STACK_BYTES + _MANAGER_BYTES
    if get_free_address_space() < required_bytes:
        gc.collect()  # An unreachable manager keeps its mappings until it is collected.
    if (free_bytes := get_free_address_space()) < required_bytes:
        raise LimitError(
            f"decision diagrams need {required_bytes >> 20:,} MiB of address space, and this "
            f"process has {free_bytes >> 20:,} MiB left: raise its limit (ulimit -v or -d)"
        )


def lookup_table(step: Coins, register: Sequence[int]) -> NDArray[np.bool_]:
    """For each coin, the numbers in the register that force it."""
    worth = {qubit: 1 << bit for bit, qubit in enumerate(register)}
    row_of = {qubit: row for row, qubit in enumerate(step.qubits)}
    rows, numbers = [], []
    for targets, controls in step.forced:
        rows += [row_of[target] for target in targets]
        numbers += [sum(worth[qubit] for qubit, value in controls if value)] * len(targets)
    table = np.zeros((len(step.qubits), 1 << len(register)), bool)
    np.logical_xor.at(table, (np.array(rows, int), np.array(numbers, int)), True)
    return table


def _in_level_order(steps: Sequence[Step]) -> list[tuple[int, ...]]:
    """The qubits of each random number that the circuit may draw, in an order for small diagrams.

    Prepared registers come first, and then qubits that choose how others are rotated. The rest
    follow by their weight in gates with few controls, since those decide most.
    """
    registers, draws, selectors = [], Counter[int](), set()
    since_turn: dict[int, set[int]] = {}
    votes: dict[int, float] = defaultdict(float)
    for step in steps:
        if isinstance(step, Flip):
            vote = 0.5 ** len(step.controls)
            for qubit, _ in step.controls:
                votes[qubit] += vote
            for target in since_turn.keys() & step.targets:
                since_turn[target].update(qubit for qubit, _ in step.controls)
        elif isinstance(step, Choice):
            registers.append(step.qubits)
        elif isinstance(step, Coins):
            draws.update(step.qubits)
        else:
            draws[step.target] += 1
            selectors |= since_turn.get(step.target, set())
            since_turn[step.target] = set()
    order = sorted(draws, key=lambda qubit: (0, 0) if qubit in selectors else (1, -votes[qubit]))
    return registers + [(qubit,) for qubit in order for _ in range(draws[qubit])]
