"""An item's circuits, by name or from a user's builder: as blueprints, and as Qiskit circuits."""

import inspect
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any, NamedTuple

from qiskit import QuantumCircuit

from classical.checks import require_count
from classical.data.dataset import Dataset
from classical.errors import InputError
from classical.labelling.posing import pose
from classical.labelling.problems import Problem
from classical.sampling.estimates import naming
from classical.sampling.masks import to_integers
from qam.circuits.blueprints import Blueprint
from qam.circuits.catalogue import BUILDERS, OTHER_CIRCUITS, Builder, name_of, require_builder
from qam.circuits.oracles import homogeneity, oracle
from qam.circuits.preparation import Preparation
from qam.circuits.readout import OutcomeBlueprint
from qam.circuits.split import Masks, whole_test
from qam.circuits.steps import ones
from qam.circuits.variables import one_each


class SplitCircuit(NamedTuple):
    """One anchor's circuit. A shot comes here with `probability`, and counts for `outcome`."""

    blueprint: Blueprint
    anchor: int
    outcome: str
    probability: float


def build_outcomes(
    circuit: str | Builder, preparation: Preparation, ancillas: int | None
) -> OutcomeBlueprint:
    """Call a builder, built in or a user's, and check what it returns."""
    require_builder(circuit)
    builder = resolve_name(BUILDERS[circuit].outcomes) if isinstance(circuit, str) else circuit
    try:
        inspect.signature(builder).bind(preparation, ancillas)
    except TypeError, ValueError:
        raise InputError("a builder for `circuit=` takes two arguments: item, ancillas") from None
    built = builder(preparation, ancillas)
    if not isinstance(built, OutcomeBlueprint):
        raise InputError(
            f"the builder for `circuit=` returned a {type(built).__name__}: "
            "return qam.from_circuit(...), which also says how to read the shots"
        )
    if unknown := sorted({*built.outcomes} - {*preparation.problem.data.outcomes}):
        raise InputError(f"the circuit names the outcome {unknown[0]!r}, which no exemplar has")
    count = preparation.variable_count
    if not built.variables and len(built.registers.get("supracontext", ())) == count:
        built = replace(built, variables=one_each(range(count)))
    return replace(built, name=name_of(circuit))


def build_shares(
    circuit: str | Builder, preparation: Preparation, ancillas: int | None
) -> Blueprint:
    """The circuit for the homogeneous shares that goes with a circuit for outcomes."""
    known = isinstance(circuit, str) and circuit in BUILDERS
    builder = resolve_name(BUILDERS[str(circuit)].shares) if known else homogeneity
    built: Blueprint = builder(preparation, ancillas)
    return built


def split_circuits(problem: Problem, *, ancillas: int | None = 0) -> list[SplitCircuit]:
    """The split circuit of each anchor, before any further cutting.

    Args:
        problem: The posed item.
        ancillas: Further qubits that may be used to save gates, or None for any number.

    Returns:
        Each anchor's `blueprint`, label (`anchor`), `outcome` and `probability`, likeliest first.

    Example:
        >>> import classical, qam
        >>> problem = classical.pose(classical.read("example:skousen"), "3 1 2")
        >>> round(sum(part.probability for part in qam.split_circuits(problem)), 9)
        1.0
    """
    with naming(problem):
        preparation = Preparation(problem)
        order = [] if preparation.empty else _likeliest_anchors(preparation)
        return [_split_circuit(preparation, anchor, ancillas) for anchor in order]


def _split_circuit(preparation: Preparation, anchor: int, ancillas: int | None) -> SplitCircuit:
    anchors = preparation.anchors
    [mask] = to_integers(anchors.words[:, anchor : anchor + 1])
    return SplitCircuit(
        blueprint=whole_test(Masks(preparation.conflicts_above(anchor)), ancillas),
        anchor=mask,
        outcome=preparation.anchor_outcomes[anchor],
        probability=float(anchors.probabilities[anchor]),
    )


def _likeliest_anchors(preparation: Preparation) -> list[int]:
    order: list[int] = (-preparation.anchors.probabilities).argsort(kind="stable").tolist()
    return order


def blueprint(
    problem: Problem,
    circuit: str | Builder = "anchored",
    *,
    ancillas: int | None = 0,
    rounds: int = 0,
    anchor: int = 0,
) -> Blueprint:
    """One of a posed item's circuits, as named registers and labelled blocks.

    Args:
        problem: The item, from `classical.pose` or `classical.pose_all`.
        circuit: "anchored", "uniform", "direct", "split", "homogeneity", "oracle", or your own
            builder (see `qam.from_circuit`).
        ancillas: Further qubits that may be used to save gates, or None for any number.
        rounds: Grover rounds to add, towards the accepted or the homogeneous states.
        anchor: Which anchor's circuit to give for "split", counted from the likeliest.

    Returns:
        The circuit, for `qam.draw`, `qam.export`, `qam.cost_of` or its own `circuit()`.

    Example:
        >>> import classical, qam
        >>> qam.blueprint(classical.pose(classical.read("example:skousen"), "3 1 2"))
        <anchored circuit on 6 qubits: anchors, superposition, homogeneity oracle>
    """
    if not isinstance(problem, Problem):
        raise InputError(f"expected an item from classical.pose, not a {type(problem).__name__}")
    require_builder(circuit, also=OTHER_CIRCUITS)
    require_count("rounds", rounds, least=0)
    require_count("anchor", anchor, least=0)
    if ancillas is not None:
        require_count("ancillas", ancillas, least=0)
    if rounds and circuit in ("oracle", "split"):
        raise InputError(f"the {circuit} circuit cannot be amplified: leave out `rounds=`")
    with naming(problem):
        preparation = Preparation(problem)
        if circuit == "oracle":
            return oracle(preparation, ancillas)
        if circuit == "homogeneity":
            shares = homogeneity(preparation, ancillas)
            return shares.amplified(rounds, [ones(shares.registers["homogeneous"])])
        if preparation.empty:
            raise InputError(f"{problem}: no exemplar is left, so it has no circuit for outcomes")
        if circuit != "split":
            built = build_outcomes(circuit, preparation, ancillas)
            return built.amplified(rounds, built.marked())
        order = _likeliest_anchors(preparation)
        if anchor >= len(order):
            raise InputError(f"{problem} has anchors 0 to {len(order) - 1}, and no anchor {anchor}")
        return _split_circuit(preparation, order[anchor], ancillas).blueprint


def circuit(
    data: Dataset,
    item: Any,
    circuit: str | Builder = "anchored",
    *,
    measure: bool = False,
    ancillas: int | None = 0,
    rounds: int = 0,
    anchor: int = 0,
    **settings: Any,
) -> QuantumCircuit:
    """One of an item's circuits, as a plain Qiskit circuit.

    Args:
        data: The exemplars.
        item: The item's values, as `classical.pose` takes them.
        circuit, ancillas, rounds, anchor: As for `qam.blueprint`.
        measure: Measure every qubit into the register "measured".
        **settings: `linear`, `nulls`, `exclude_given`, `within` and `bins`: see `classical.pose`.

    Returns:
        The circuit, on named registers.

    Example:
        >>> import classical, qam
        >>> qam.circuit(classical.read("example:skousen"), "3 1 2").num_qubits
        6
    """
    problem = pose(data, item, **settings)
    built = blueprint(problem, circuit, ancillas=ancillas, rounds=rounds, anchor=anchor)
    return built.circuit(measure=measure)
