"""Analogical Modeling by its definition: every supracontext listed, and nothing clever.

It shares no logic with the compiled engines, which the tests hold against it.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from classical.data.dataset import Dataset
from classical.errors import LimitError
from classical.settings import Settings
from classical.theory.kinds import Census, Kind
from classical.theory.pointers import Agreement, agreement

MAX_VARIABLES = 16

Context = Sequence[str | None]


@dataclass(frozen=True)
class Exemplar:
    row: int
    outcome: str
    weight: int


@dataclass(frozen=True)
class Subcontext:
    """The exemplars that differ from the item in the same variables, marked 1 in `label`."""

    label: str
    exemplars: tuple[Exemplar, ...]

    @property
    def agreement(self) -> Agreement:
        return _agreement_among(self.exemplars)


@dataclass(frozen=True)
class Supracontext:
    """The subcontexts that differ from the item only in variables ignored, marked 1 in `label`."""

    label: str
    subcontexts: tuple[Subcontext, ...]

    @property
    def exemplars(self) -> tuple[Exemplar, ...]:
        return tuple(exemplar for part in self.subcontexts for exemplar in part.exemplars)

    @cached_property
    def agreement(self) -> Agreement:
        return _agreement_among(self.exemplars)

    @property
    def kind(self) -> Kind:
        if not self.subcontexts:
            return "empty"
        if len(self.agreement.sizes) == 1:
            return "deterministic"
        return "non-deterministic" if len(self.subcontexts) == 1 else "heterogeneous"

    @property
    def homogeneous(self) -> bool:
        return self.kind != "heterogeneous"

    def counts(self, linear: bool) -> dict[Exemplar, int]:
        """What each exemplar gains here: an occurrence, or a pointer from every exemplar."""
        gain = 1 if linear else self.agreement.size
        members = self.exemplars if self.homogeneous else ()
        return {exemplar: exemplar.weight * gain for exemplar in members}


@dataclass(frozen=True)
class Lattice:
    """All 2^n supracontexts of an item, whose `values` are those of the `variables` that count."""

    variables: tuple[str, ...]
    values: tuple[str | None, ...]
    settings: Settings
    subcontexts: tuple[Subcontext, ...]
    supracontexts: tuple[Supracontext, ...]

    @property
    def counts(self) -> dict[int, int]:
        """The analogical set: each row's pointers or occurrences, where above 0."""
        return {exemplar.row: count for exemplar, count in self._counts.items()}

    @property
    def scores(self) -> dict[str, int]:
        scores: Counter[str] = Counter()
        for exemplar, count in self._counts.items():
            scores[exemplar.outcome] += count
        return dict(sorted(scores.items()))

    @property
    def census(self) -> Census:
        kinds = Counter(supracontext.kind for supracontext in self.supracontexts)
        return Census(
            empty=kinds["empty"],
            deterministic=kinds["deterministic"],
            non_deterministic=kinds["non-deterministic"],
            heterogeneous=kinds["heterogeneous"],
        )

    @cached_property
    def _counts(self) -> Counter[Exemplar]:
        counts: Counter[Exemplar] = Counter()
        for supracontext in self.supracontexts:
            counts.update(supracontext.counts(self.settings.linear))
        return counts


def build_lattice(
    data: Dataset, item: Context, settings: Settings, left_out: Collection[int] = ()
) -> Lattice:
    """List an item's subcontexts and supracontexts, without the rows in `left_out`."""
    counted = [v for v, value in enumerate(item) if value is not None or settings.nulls != "ignore"]
    if len(counted) > MAX_VARIABLES:
        raise LimitError(
            f"a lattice is listed for up to {MAX_VARIABLES} variables, and this item has "
            f"{len(counted)}; its census and its analogical set have no such limit"
        )
    groups: dict[str, list[Exemplar]] = {}
    for row in range(len(data)):
        context, weight = data.context(row), int(data.weights[row])
        label = "".join("0" if _agree(item[v], context[v], settings) else "1" for v in counted)
        excluded = settings.exclude_given and "1" not in label
        if weight > 0 and row not in left_out and not excluded:
            groups.setdefault(label, []).append(Exemplar(row, str(data.outcome(row)), weight))
    subcontexts = {int(f"0{label}", 2): Subcontext(label, tuple(groups[label])) for label in groups}
    subcontexts = dict(sorted(subcontexts.items()))

    width = len(counted)
    supracontexts = tuple(
        Supracontext(
            f"{ignored:0{width}b}"[:width],
            tuple(part for label, part in subcontexts.items() if ignored & label == label),
        )
        for ignored in sorted(range(2**width), key=int.bit_count)
    )
    return Lattice(
        variables=tuple(data.variables[v] for v in counted),
        values=tuple(item[v] for v in counted),
        settings=settings,
        subcontexts=tuple(subcontexts.values()),
        supracontexts=supracontexts,
    )


def _agree(given: str | None, remembered: str | None, settings: Settings) -> bool:
    if settings.nulls in ("match", "mismatch") and None in (given, remembered):
        return settings.nulls == "match"
    return given == remembered


def _agreement_among(exemplars: Iterable[Exemplar]) -> Agreement:
    sizes: Counter[str] = Counter()
    for exemplar in exemplars:
        sizes[exemplar.outcome] += exemplar.weight
    return agreement(sizes)
