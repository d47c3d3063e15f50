"""Circuits as pictures and as files."""

from pathlib import Path
from typing import Any

from qiskit import QuantumCircuit, QuantumRegister, qpy
from qiskit.circuit import Gate

from classical.checks import require_bool
from classical.display.figures import save_figure
from classical.display.files import require_writable, write_atomically
from classical.errors import InputError, LimitError
from qam.circuits.blueprints import Blueprint
from qam.circuits.qasm import qasm_lines

MAX_DRAWN = 40_000
"""The most gates × qubits in a drawing."""

MOST_WIRES = 100
"""A wider circuit's blocks are drawn with one wire for each register."""


def draw(blueprint: Blueprint, output: str = "text", *, expand: bool = False, **style: Any) -> Any:
    """Draw a circuit, with a box for each of its blocks.

    Args:
        blueprint: The circuit, from `qam.blueprint`.
        output: "text", or "mpl" for a Matplotlib figure.
        expand: Draw the gates of each block after its label, in place of a box.
        **style: Any other option of Qiskit's `QuantumCircuit.draw`.

    Returns:
        Qiskit's text drawing, or a figure.

    Example:
        >>> import classical, qam
        >>> problem = classical.pose(classical.read("example:skousen"), "3 1 2")
        >>> "homogeneity oracle" in str(qam.draw(qam.blueprint(problem), fold=-1))
        True
    """
    _require_blueprint(blueprint)
    require_bool("expand", expand)
    if not expand:
        return _boxes(blueprint).draw(output, **style)
    gates = sum(len(blueprint.gates[block]) for block in blueprint.unrolled)
    _require_drawable(gates, "gates", blueprint.qubits, "Leave out `expand=True`, or export")
    parts = blueprint.block_circuits()
    circuit = parts[0].copy_empty_like()
    for part in parts:
        circuit.barrier(label=part.name)
        circuit.compose(part, inplace=True)
    longest = max(len(part.name) for part in parts)
    return circuit.draw(output, **{"barrier_label_len": longest, **style})


def _boxes(blueprint: Blueprint) -> QuantumCircuit:
    """A stand-in for the circuit, with an empty box on the wires of each block."""
    sizes = {name: size for name, size in blueprint.register_sizes.items() if size}
    if blueprint.qubits <= MOST_WIRES:
        registers = [QuantumRegister(size, name) for name, size in sizes.items()]
        wire_of_qubit = list(range(blueprint.qubits))
    else:
        registers = [QuantumRegister(1, f"{name}[{size}]") for name, size in sizes.items()]
        wire_of_qubit = [wire for wire, size in enumerate(sizes.values()) for _ in range(size)]
    circuit = QuantumCircuit(*registers)
    _require_drawable(len(blueprint.unrolled), "blocks", circuit.num_qubits, "Export")
    wires = {
        block: sorted({wire_of_qubit[qubit] for gate in gates for qubit in gate.qubits})
        for block, gates in blueprint.gates.items()
    }
    for block in blueprint.unrolled:
        if used := wires[block]:
            circuit.append(Gate("block", len(used), [], label=f"  {block.label} "), used)
    return circuit


def _require_blueprint(given: object) -> None:
    if not isinstance(given, Blueprint):
        raise InputError(f"expected a circuit from qam.blueprint, not a {type(given).__name__}")


def _require_drawable(count: int, things: str, wires: int, advice: str) -> None:
    if count * wires > MAX_DRAWN:
        raise LimitError(
            f"{count:,} {things} on {wires:,} wires are too many to draw. {advice} to .qasm or .qpy"
        )


def export(blueprint: Blueprint, path: str | Path, *, expand: bool = False) -> None:
    """Write a circuit to a file, as a drawing or with every qubit measured.

    Args:
        blueprint: The circuit, from `qam.blueprint`.
        path: A drawing (.txt, .png, .svg), OpenQASM 3 (.qasm) or QPY (.qpy). The legend goes into
            closing comments in OpenQASM, and into the metadata in QPY.
        expand: In a drawing, show the gates inside the blocks.

    Example:
        >>> import classical, qam, tempfile
        >>> problem = classical.pose(classical.read("example:skousen"), "3 1 2")
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     qam.export(qam.blueprint(problem), f"{folder}/anchored.qasm")
    """
    _require_blueprint(blueprint)
    require_bool("expand", expand)
    path = Path(path)
    require_writable(path, (".txt", ".png", ".svg", ".qasm", ".qpy"))
    ending = path.suffix.lower()
    if ending in (".png", ".svg"):
        save_figure(draw(blueprint, "mpl", expand=expand, fold=40), path)
        return
    with write_atomically(path) as draft, draft.open("wb") as file:
        if ending == ".qpy":
            circuit = blueprint.circuit(measure=True)
            circuit.metadata = blueprint.legend()
            qpy.dump(circuit, file)
        elif ending == ".qasm":
            file.writelines(f"{line}\n".encode() for line in qasm_lines(blueprint))
        else:
            file.write(f"{draw(blueprint, expand=expand, fold=-1)}\n".encode())
