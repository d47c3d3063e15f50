"""What all results that come from shots have in common: how they were made, and what they cost."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, Self

from classical.display.tables import Displayable
from classical.display.wording import counted, share_text
from classical.labelling.problems import Problem
from classical.sampling.intervals import Interval

CLASSICAL = "classical"
"""The `circuit` of an estimate that used none."""

_IN_RECORD = (
    *("shots", "oracle_calls", "qubits", "circuits", "superposed", "superposed_mean", "rounds"),
    *("jobs", "circuit", "method", "custom_method", "simulator", "confidence", "seed", "stopped"),
)
_PLACES = {"aer": "Aer", "symbolic": "the symbolic simulator", "sampler": "the caller's sampler"}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Sampled(Displayable):
    """How an estimate was made, and what it cost. `Estimate` describes the fields."""

    problem: Problem
    confidence: float
    seed: int
    circuit: str
    method: str = "sample"
    custom_method: bool = False
    simulator: str | None = None
    shots: int = 0
    oracle_calls: int = 0
    qubits: int = 0
    circuits: int = 0
    jobs: int = 0
    superposed: int = 0
    superposed_mean: float = 0.0
    rounds: int = 0
    stopped: str | None = None
    noise: str | None = None
    dropped: float = 0.0
    filtered: Self | None = None

    @abstractmethod
    def figures(self) -> dict[str, Any]:
        """What was estimated, as plain values."""

    @abstractmethod
    def figure(self, name: str) -> tuple[float | None, Interval]:
        """One estimate, where there is one, and its interval."""

    def columns(self, subject: str) -> list[str]:
        """The headings for `row`."""
        if self.filtered is None:
            return [subject, "estimate", self._describe_intervals("interval")]
        return [subject, "raw estimate", "shot noise", "filtered", "shot noise"]

    def row(self, name: str) -> list[str]:
        """One figure as a table's cells, with the filtered one beside it."""
        value, interval = self.figure(name)
        cells = [name, "none" if value is None else share_text(value), str(interval)]
        return cells if self.filtered is None else cells + self.filtered.row(name)[1:]

    def to_dict(self) -> dict[str, Any]:
        """The record that --json prints."""
        record = {"item": self.problem.position, "estimate": True, **self.figures()}
        record |= {name: getattr(self, name) for name in _IN_RECORD}
        if (own := self.filtered) is not None:
            filtered = {**own.figures(), "dropped": own.dropped, "stopped": own.stopped}
            record |= {"noise": self.noise, "filtered": filtered, "notes": self.noise_notes()}
        return record

    def cost_notes(self) -> list[str]:
        """The source of the figures and their cost, in words."""
        if self.simulator is None:
            return [f"Classical sampler, seed {self.seed}: {self.shots:,} draws."]
        rounds = f", up to {counted(self.rounds, 'Grover round')}" if self.rounds else ""
        jobs = f" in {counted(self.jobs, 'job')}" if self.simulator == "sampler" else ""
        place = _PLACES.get(self.simulator, self.simulator)
        notes = [
            f"The {self.circuit} circuit ran on {place}, "
            f"by method {self.method}{rounds}, seed {self.seed}.",
            f"Cost: {counted(self.qubits, 'qubit')}, {counted(self.shots, 'shot')}{jobs}, "
            f"{counted(self.oracle_calls, 'oracle call')}.",
        ]
        if self.superposed or self.circuit == "split":
            pieces = f"{counted(self.circuits, 'small circuit')} ran. " * (self.circuit == "split")
            notes.append(
                f"{pieces}A shot held {round(self.superposed_mean, 1):g} of "
                f"{counted(len(self.problem.counted_variables), 'variable')} in superposition, "
                "on average."
            )
        if self.stopped:
            notes.append(f"The run stopped short of its precision, because {self.stopped}.")
        if self.custom_method:
            notes.append(f"The intervals are those of {self.method}. Their coverage is unknown.")
        return notes + self.noise_notes()

    def noise_notes(self) -> list[str]:
        """What a reader of noisy figures must know."""
        if self.noise is None:
            return []
        dropped = (self if self.filtered is None else self.filtered).dropped
        return [
            f"Run on {self.noise}. The {self._describe_intervals('intervals')} cover shot noise "
            "alone, so they may miss the true values.",
            f"The filter is a classical check. It dropped {dropped:.1%} of shots, "
            "whose flags contradict their supracontext or whose work qubits are not 0.",
        ]

    def _describe_intervals(self, noun: str) -> str:
        """Prefix the confidence, unless a user's method set the bounds."""
        return noun if self.custom_method else f"{self.confidence * 100:g}% {noun}"
