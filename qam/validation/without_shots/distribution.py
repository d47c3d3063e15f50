"""What an item's gates would give after endless shots. No exact value enters it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from classical.display.wording import counted
from classical.labelling.problems import Problem
from classical.sampling.estimates import naming
from qam.backends.symbolic.gates import GateProgram
from qam.backends.symbolic.interpreter import NotAtZeroError
from qam.backends.symbolic.simulation import Simulation
from qam.circuits.blueprints import Blueprint
from qam.circuits.catalogue import name_of
from qam.circuits.designs import build_outcomes, build_shares, split_circuits
from qam.circuits.preparation import Preparation
from qam.circuits.readout import OutcomeBlueprint
from qam.circuits.steps import ones
from qam.options import Options


@dataclass(frozen=True, kw_only=True)
class Distribution:
    """The figures of an item's circuits, and the `faults` that show without an exact value."""

    problem: Problem
    circuit: str
    qubits: int
    probabilities: Mapping[str, float]
    total_score: Fraction
    shares: tuple[float, float]
    faults: tuple[str, ...]
    declares_work_qubits: bool


def distribution_of(problem: Problem, options: Options) -> Distribution:
    """Run the circuit for the shares and those for the outcomes on the symbolic simulator."""
    runner = _Runner()
    with naming(problem):
        preparation = Preparation(problem)
        shares = runner.shares(build_shares(options.circuit, preparation, options.ancillas))
        scores, declares_work_qubits = {}, False
        if options.circuit != "split" and not preparation.empty:
            circuit = build_outcomes(options.circuit, preparation, options.ancillas)
            scores, declares_work_qubits = runner.scores(circuit), bool(circuit.work)
    if options.circuit == "split":  # `split_circuits` names the item in its own errors.
        scores = runner.split_scores(preparation, options.ancillas)
    total = sum(scores.values(), Fraction(0))
    return Distribution(
        problem=problem,
        circuit=name_of(options.circuit),
        qubits=max(runner.widths[1:] or runner.widths),  # Of the circuits for outcomes, if any.
        probabilities={o: float(score / total) for o, score in sorted(scores.items()) if score},
        total_score=total,
        shares=shares,
        faults=tuple(dict.fromkeys(runner.faults)),
        declares_work_qubits=declares_work_qubits,
    )


class _Runner:
    """Runs circuits, and notes their widths and faults."""

    def __init__(self) -> None:
        self.widths: list[int] = []
        self.faults: list[str] = []

    def shares(self, circuit: Blueprint) -> tuple[float, float]:
        flags = ones([*circuit.registers["homogeneous"], *circuit.registers["occupied"]])
        state = self._run(circuit)
        return state.probability([flags[:1]]), state.probability([flags])

    def scores(self, circuit: OutcomeBlueprint) -> dict[str, Fraction]:
        try:
            state = self._run(circuit)
        except NotAtZeroError as error:
            self.faults.append(f"{error}, so no outcome was worked out")
            return {}
        chances = {o: state.probability(circuit.marked(o)) for o in set(circuit.outcomes)}
        return {outcome: circuit.weight * Fraction(chance) for outcome, chance in chances.items()}

    def split_scores(self, preparation: Preparation, ancillas: int | None) -> dict[str, Fraction]:
        scores: dict[str, Fraction] = defaultdict(Fraction)
        for part in split_circuits(preparation.problem, ancillas=ancillas):
            flag = ones(part.blueprint.registers["homogeneous"])
            chance = part.probability * self._run(part.blueprint).probability([flag])
            scores[part.outcome] += preparation.anchors.weight * Fraction(chance)
        return scores

    def _run(self, circuit: Blueprint) -> Simulation:
        self.widths.append(circuit.register_qubits)
        gates = GateProgram(circuit)
        state = Simulation(circuit, gates=gates)
        self.faults += [f"the gates of {own!r} prepare a wrong state" for own in gates.misprepared]
        if unclean := state.unclean():
            self.faults.append(f"{counted(len(unclean), 'work qubit')} may end at 1")
        return state
