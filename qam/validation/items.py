"""What validating and verifying share: choosing the items, and holding a result for each."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from classical.data.dataset import Dataset
from classical.display.tables import Displayable
from classical.errors import InputError
from classical.labelling.posing import pose_all
from classical.labelling.problems import Batch
from classical.prediction import predict
from classical.results.result import Result
from qam.circuits.catalogue import BUILDERS

DETAILED_ITEMS = 3
"""Up to so many items are shown figure by figure."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CheckedItems[Item](Displayable):
    """A sequence with one result for each item."""

    items: tuple[Item, ...]

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __getitem__(self, index: int) -> Item:
        return self.items[index]


def pose_items(data: Dataset, test: Any, item: Any, **settings: Any) -> Batch:
    """Pose a test set, or one item, or with neither, each exemplar left out."""
    if item is not None and test is not None:
        raise InputError("give `item=` or `test=`, not both")
    return pose_all(data, test if item is None else [item], **settings)


def exact_results(batch: Batch, **options: Any) -> list[Result]:
    """The exact results. A check of no item at all must not pass."""
    if not batch:
        raise InputError("there is no item to check")
    results = list(predict(batch, **options))
    for result in results:
        _ = result.census  # It is kept, and may pass the work limit before any circuit has run.
    return results


def is_custom_circuit(name: str) -> bool:
    """Whether a result's circuit came from a user's builder."""
    return name not in (*BUILDERS, "split", "auto")


def shares_notes(circuit: str) -> list[str]:
    """A user's circuit gives only outcomes, so the shares must not pass for a test of it."""
    if not is_custom_circuit(circuit):
        return []
    return ["The shares come from a built-in circuit, and say nothing about yours."]
