"""How wide a circuit may be, and when it is split."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from qiskit.providers import BackendV2

from classical.errors import LimitError
from qam.circuits.blueprints import Blueprint
from qam.circuits.lean import lean
from qam.circuits.split import NARROWEST

_NARROWER = '`circuit="split"` with `method="sample"`'


class Widths(NamedTuple):
    """The most qubits that may run, that `auto` keeps `whole`, and in a `piece` of a split circuit.

    `device` is the number that the device has. Where gates are dear, a plain shot may spread over
    `spare` qubits to save some.
    """

    limit: int
    whole: int
    piece: int
    spare: int
    device: int = sys.maxsize

    def on(self, device: BackendV2) -> "Widths":
        """These widths, on a device that may have fewer qubits."""
        return self._replace(device=device.num_qubits or self.device)

    def within(self, max_qubits: int | None) -> "Widths":
        """These widths, with the caller's own limit in place of ours."""
        limit = min(max_qubits or self.limit, self.device)
        piece = min(max_qubits or self.piece, limit)
        spare = min(max_qubits or self.spare, limit)
        return self._replace(limit=limit, whole=min(self.whole, limit), piece=piece, spare=spare)

    def require_room_for_pieces(self) -> None:
        if self.limit < NARROWEST:
            raise LimitError(f"a split circuit needs {NARROWEST} qubits: raise `max_qubits=`")

    def require_room(self, blueprint: Blueprint) -> None:
        width = blueprint.register_qubits
        needs = f"the {blueprint.name} circuit needs {width:,} qubits"
        if width > self.device:
            raise LimitError(
                f"{needs}, and the device has {self.device}. Try {_NARROWER}, or a larger device"
            )
        if width > self.limit:
            raise LimitError(
                f"{needs}, and the limit is {self.limit}. Try {_NARROWER}, or raise `max_qubits=`"
                ". By default, the symbolic simulator takes noiseless circuits of any width"
            )

    def fit[B: Blueprint](self, blueprint: B) -> B:
        """Leave a circuit only the ancillas that there is room for, or refuse it as too wide."""
        self.require_room(blueprint)
        room = self.limit - blueprint.register_qubits
        allowed = room if blueprint.ancillas is None else min(room, blueprint.ancillas)
        return replace(blueprint, ancillas=allowed)


def for_plain_shots[B: Blueprint](build: Callable[[int | None], B], room: int) -> B | None:
    """A circuit in its form with the fewest gates that has room, where its work is never undone."""
    return lean(build(None), room) or lean(build(0), room)


IDEAL = Widths(limit=26, whole=16, piece=12, spare=26)
NOISY = Widths(limit=12, whole=8, piece=7, spare=10)  # Noise squares the size of the state.
