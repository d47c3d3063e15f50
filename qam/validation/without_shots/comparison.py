"""One item's circuits, worked out with no shot noise, beside its exact values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from classical.display.tables import Displayable, Table
from classical.labelling.problems import Problem
from classical.results.result import Result
from qam.probes.shares import SHARES
from qam.validation.without_shots.distribution import Distribution

TOLERANCE = 1e-9
"""The largest error that passes. Rounding causes about a millionth of it."""


class Difference(NamedTuple):
    """One figure by the exact engine and by the circuit."""

    name: str
    exact: float | Fraction
    circuit: float | Fraction
    error: float


@dataclass(frozen=True, eq=False, repr=False)
class VerifiedItem(Displayable):
    """One item of a `Verification`.

    Attributes:
        exact: The exact engine's result.
        found: The circuit's `probabilities`, `total_score`, `shares` and `qubits`.

    Example:
        >>> import classical, qam
        >>> [item] = qam.verify(classical.read("example:skousen"), item="3 1 2")
        >>> item.passed, round(item.probabilities["e"] * 13, 9), item.largest_error < 1e-12
        (True, 4.0, True)
    """

    exact: Result
    found: Distribution

    @property
    def problem(self) -> Problem:
        """The item, with its exemplars and settings."""
        return self.found.problem

    @property
    def probabilities(self) -> Mapping[str, float]:
        """The circuit's outcome probabilities, with no shot noise."""
        return self.found.probabilities

    @property
    def largest_error(self) -> float:
        """The largest of the errors in `differences`."""
        return max(difference.error for difference in self.differences())

    @property
    def faults(self) -> list[str]:
        """What is wrong, in words."""
        faults = [f"{d.name} differs" for d in self.differences() if not d.error <= TOLERANCE]
        return [*self.found.faults, *faults]

    @property
    def passed(self) -> bool:
        """Whether every figure agrees, and every declared work qubit ends at 0."""
        return not self.faults

    def differences(self) -> list[Difference]:
        """The outcomes, likeliest first, the total score and the two shares.

        An outcome's error is a difference of probabilities. The other errors are relative, because
        a score may be vast and a share minute.
        """
        exact, own, census = self.exact.probabilities, self.probabilities, self.exact.census
        differences = []
        for outcome in sorted({*exact, *own}, key=lambda o: (-exact.get(o, 0), o)):
            pair = exact.get(outcome, 0.0), own.get(outcome, 0.0)
            differences.append(Difference(f"outcome {outcome}", *pair, abs(pair[0] - pair[1])))
        differences.append(_relative("total score", self.exact.total, self.found.total_score))
        shares = census.homogeneous_share, census.nonempty_homogeneous_share
        names = (f"share {name}" for name in SHARES)
        return differences + list(map(_relative, names, shares, self.found.shares, strict=True))

    def to_dict(self) -> dict[str, Any]:
        """The record that --json prints."""
        return {
            "item": self.problem.position,
            "circuit": self.found.circuit,
            "simulator": "symbolic",
            "qubits": self.found.qubits,
            "probabilities": dict(self.probabilities),
            "total_score": round(self.found.total_score),
            "homogeneous": self.found.shares[0],
            "non_empty": self.found.shares[1],
            "largest_error": self.largest_error,
            "faults": self.faults,
            "passed": self.passed,
        }

    def tables(self) -> Sequence[Table]:
        rows = [
            (
                d.name,
                _digits(d.exact),
                _digits(d.circuit),
                "agrees" if d.error <= TOLERANCE else "DIFFERS",
            )
            for d in self.differences()
        ]
        title = f"Exact and circuit for {self.problem}: {self.problem.settings}"
        notes = [] if self.exact.scores else ["No exemplar is left, so there is no prediction."]
        return [
            Table(title=title, columns=("figure", "exact", "circuit", ""), rows=rows, notes=notes)
        ]


def _relative(name: str, exact: float | Fraction, circuit: float | Fraction) -> Difference:
    smaller, larger = sorted([Fraction(exact), Fraction(circuit)])
    error = (larger - smaller) / (larger or 1)
    return Difference(name, exact, circuit, float(error))


def _digits(value: float | Fraction) -> str:
    """Ten significant digits, of a number that may be too large for a float."""
    if value < 1e300:
        return f"{float(value):,.10g}"
    return f"{Decimal(round(value)):.9e}"
