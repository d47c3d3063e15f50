"""Circuits run without shot noise, and on basis states by plain arithmetic."""

import numpy as np
from qiskit_aer import AerSimulator

from classical import Dataset

_SIMULATOR = AerSimulator(method="statevector", enable_truncation=False, max_parallel_threads=1)


def probabilities(circuit):
    """Every basis state's probability at the end of a circuit."""
    circuit = circuit.decompose("rccx")
    circuit.save_probabilities()
    return np.asarray(_SIMULATOR.run(circuit, shots=1).result().data()["probabilities"])


def apply_reversible(circuit, bits):
    """Run X gates with any controls on many basis states. `bits` has a row for each qubit."""
    bits = np.vstack([bits, np.zeros((circuit.num_qubits - len(bits), bits.shape[1]))]).astype(bool)
    places = {qubit: place for place, qubit in enumerate(circuit.qubits)}
    for instruction in circuit.data:
        assert instruction.name in ("x", "cx", "ccx", "rccx", "mcx")
        *controls, target = (places[qubit] for qubit in instruction.qubits)
        bits[target] ^= bits[controls].all(axis=0)
    return bits


def random_data(variables, rows, *, differing=0.5, outcomes="xyz", seed=0, weights=None):
    """Exemplars that differ from the item, all "a", in each variable with this probability."""
    generator = np.random.default_rng(seed)
    values = np.where(generator.random((rows, variables)) < differing, "b", "a")
    chosen = generator.choice(list(outcomes), rows).tolist()
    return Dataset.from_rows(values.tolist(), chosen, weights=weights), ["a"] * variables


def misses(estimate, exact):
    """Whether any interval misses its exact probability."""
    return not all(estimate.intervals[outcome].covers(p) for outcome, p in exact.items())
