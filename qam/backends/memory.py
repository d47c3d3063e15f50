"""How much memory a simulation needs, and whether this process may use it."""

from decimal import Decimal

from classical.errors import LimitError
from classical.system_limits import get_available_memory

_BYTES_PER_AMPLITUDE = 16


def fits_in_memory(amplitudes: int) -> bool:
    """Whether so many complex numbers leave a third of the memory free."""
    return amplitudes * _BYTES_PER_AMPLITUDE <= get_available_memory() * 2 // 3


def require_memory(qubits: int, amplitudes: int) -> None:
    """Refuse a state vector or density matrix that would not fit."""
    if not fits_in_memory(amplitudes):
        needed = Decimal(amplitudes * _BYTES_PER_AMPLITUDE) / 2**30
        raise LimitError(
            f"the circuit needs {qubits} qubits ({needed:.3g} GiB to simulate), and this process "
            f"may use {get_available_memory() / 2**30:.3g} GiB. "
            'Try `circuit="split"` with a lower `max_qubits=`'
        )
