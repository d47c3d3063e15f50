"""The result of estimating the homogeneous shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from classical.display.tables import Table
from classical.display.wording import TOP, rows_left, rows_shown
from classical.labelling.subcontexts import label_text
from classical.sampling.intervals import Interval
from classical.sampling.sampled import Sampled
from qam.probes.shares import HOMOGENEOUS, SHARES, Reading


class Flags(NamedTuple):
    """What the oracles said of one supracontext."""

    homogeneous: bool
    empty: bool

    def __str__(self) -> str:
        if not self.homogeneous:
            return "heterogeneous"
        return "homogeneous, empty" if self.empty else "homogeneous"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Homogeneity(Sampled):
    """Shares of all 2^n supracontexts, each with an interval.

    Without noise or a custom method, the two intervals hold together at `confidence`. It also
    has the fields that `classical.Estimate` lists for the run and its cost.

    Attributes:
        homogeneous: The share that is homogeneous, empty supracontexts included, within `interval`.
        non_empty: The share that is homogeneous and holds an exemplar, within
            `non_empty_interval`. Both shares are None when no shot is left to estimate them.
        readings: How often each supracontext was seen with each pair of flags.

    Example:
        >>> import classical, qam
        >>> found = qam.homogeneity(classical.read("example:skousen"), "3 1 2", seed=1)
        >>> print(found.verdicts["101"])
        heterogeneous
    """

    homogeneous: float | None
    interval: Interval
    non_empty: float | None
    non_empty_interval: Interval
    readings: Mapping[Reading, int]

    @cached_property
    def verdicts(self) -> Mapping[str, Flags]:
        """What the oracles said of each supracontext seen, by label: under noise, most often."""
        width = len(self.problem.counted_variables)
        rarest_first = sorted(self.readings, key=self.readings.__getitem__)
        last = {r.supracontext: Flags(r.homogeneous, not r.occupied) for r in rarest_first}
        return dict(sorted((label_text(label, width), v) for label, v in last.items()))

    def figures(self) -> dict[str, Any]:
        return {
            "homogeneous": self.homogeneous,
            "interval": list(self.interval),
            "non_empty": self.non_empty,
            "non_empty_interval": list(self.non_empty_interval),
        }

    def tables(self, *, top: int = TOP) -> Sequence[Table]:
        shares = Table(
            title=f"Estimated homogeneity for {self.problem}: {self.problem.settings}",
            columns=self.columns("supracontexts"),
            rows=[self.row(name) for name in SHARES],
            notes=self.cost_notes(),
        )
        seen, width = list(self.verdicts.items()), len(self.problem.counted_variables)
        shown = seen[: rows_shown(len(seen), top)]
        listing = Table(
            title=f"Supracontexts seen: {len(seen):,} of 2^{width}",
            columns=["label", "found"],
            rows=[(label, str(flags)) for label, flags in shown],
            notes=rows_left(len(seen) - len(shown), "supracontext"),
        )
        return [shares, listing] if seen else [shares]

    def figure(self, name: str) -> tuple[float | None, Interval]:
        if name == HOMOGENEOUS:
            return self.homogeneous, self.interval
        return self.non_empty, self.non_empty_interval
