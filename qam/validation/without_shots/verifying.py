"""Circuits against the exact engine, with no shot noise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from classical.data.dataset import Dataset
from classical.display.tables import Table
from classical.display.wording import TOP, counted, first_few, rows_left
from classical.labelling.problems import Batch
from classical.settings import DEFAULT_WORK_LIMIT
from qam.batches import run_batch
from qam.circuits.catalogue import Builder, require_builder
from qam.options import Options
from qam.validation.items import (
    DETAILED_ITEMS,
    CheckedItems,
    exact_results,
    is_custom_circuit,
    pose_items,
    shares_notes,
)
from qam.validation.without_shots.comparison import TOLERANCE, VerifiedItem
from qam.validation.without_shots.distribution import distribution_of


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Verification(CheckedItems[VerifiedItem]):
    """What `verify` found: a sequence with a `VerifiedItem` for each item.

    Example:
        >>> import classical, qam
        >>> found = qam.verify(classical.read("example:skousen"), circuit="direct")
        >>> found.passed, len(found), found.largest_error < 1e-12
        (True, 5, True)
    """

    @property
    def passed(self) -> bool:
        """Whether every item passed."""
        return all(item.passed for item in self)

    @property
    def largest_error(self) -> float:
        """The largest error in any figure of any item."""
        return max(item.largest_error for item in self)

    def summary(self) -> Table:
        """Whether the circuits passed, and each item on which they did not."""
        failed = [item for item in self if not item.passed]
        circuit, qubits = self[0].found.circuit, max(item.found.qubits for item in self)
        width = counted(qubits, "qubit")
        notes = [f"The {circuit} circuit ran on the symbolic simulator: up to {width}."]
        notes += shares_notes(circuit)
        work_claim = ", and every work qubit ends at 0"
        if is_custom_circuit(circuit):
            work_claim = ", and every declared work qubit ends at 0"
            if not any(item.found.declares_work_qubits for item in self):
                work_claim = ""
                notes.append("No work qubit was checked: name them with `work=` in from_circuit.")
        if not failed:
            title = (
                f"Verification passed on {counted(len(self), 'item')}: every figure agrees to "
                f"{TOLERANCE:.0e}{work_claim}."
            )
            return Table(title=title, notes=notes)
        failed.sort(key=lambda item: -item.largest_error)
        return Table(
            title=f"Verification FAILED on {len(failed):,} of {counted(len(self), 'item')}.",
            columns=("item", "largest error", "faults"),
            rows=[
                (str(i.problem), f"{i.largest_error:.1e}", first_few(i.faults, len(i.faults), 4))
                for i in failed[:TOP]
            ],
            notes=rows_left(max(0, len(failed) - TOP), "item") + notes,
        )

    def tables(self) -> Sequence[Table]:
        shown = self.items if len(self) <= DETAILED_ITEMS else ()
        return [*(table for item in shown for table in item.tables()), self.summary()]


def verify(
    data: Dataset,
    test: Any = None,
    *,
    item: Any = None,
    circuit: str | Builder = "anchored",
    ancillas: int | None = None,
    jobs: int | None = None,
    progress: bool = False,
    work_limit: float = DEFAULT_WORK_LIMIT,
    **settings: Any,
) -> Verification:
    """Check that circuits give exactly the figures of the exact engine.

    No shot is taken. The symbolic simulator works out each circuit's distribution from its gates.
    The outcome probabilities, the total score and both shares must agree to 1e-9, and every work
    qubit must end at 0. In your own circuit, those are the qubits that `work=` declares.

    Args:
        data: The exemplars.
        test: The items. With neither this nor `item`, each exemplar is left out in turn.
        item: One item, instead of `test`.
        circuit: "anchored", "uniform", "direct", "split", or your own builder (see
            `qam.from_circuit`).
        ancillas: Further qubits that the gates may use. With None, none is larger than a Toffoli.
        jobs: The cores to use. All, by default.
        progress: Whether to show a progress bar.
        work_limit: The steps of exact counting allowed for one item.
        **settings: `rows`, `linear`, `nulls`, `exclude_given`, `within` and `bins`, as in
            `classical.pose_all`.

    Returns:
        A `Verification`, whose `passed` is the answer.

    Example:
        >>> import classical, qam
        >>> qam.verify(classical.read("example:skousen"), item="3 1 2").passed
        True
    """
    batch = pose_items(data, test, item, **settings)
    return verify_all(
        batch,
        circuit=circuit,
        ancillas=ancillas,
        jobs=jobs,
        progress=progress,
        work_limit=work_limit,
    )


def verify_all(
    batch: Batch,
    *,
    circuit: str | Builder = "anchored",
    ancillas: int | None = None,
    jobs: int | None = None,
    progress: bool = False,
    work_limit: float = DEFAULT_WORK_LIMIT,
) -> Verification:
    """`verify` for items that are already posed.

    Args:
        batch: The items, from `classical.pose_all`.
        circuit, ancillas, jobs, progress, work_limit: As in `verify`.

    Returns:
        A `Verification`.

    Example:
        >>> import classical, qam
        >>> qam.verify_all(classical.pose_all(classical.read("example:skousen"))).passed
        True
    """
    require_builder(circuit, also=["split"])
    options = Options(circuit=circuit, ancillas=ancillas)
    exact = exact_results(batch, jobs=jobs, work_limit=work_limit, progress=progress)
    runs = run_batch(distribution_of, batch, options, jobs=jobs, progress=progress)
    pairs = zip(exact, runs, strict=True)
    return Verification(items=tuple(VerifiedItem(result, found) for result, found in pairs))
