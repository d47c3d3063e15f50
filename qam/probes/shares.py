"""Probes whose shots each classify one of all the supracontexts."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from classical.sampling.masks import to_integers
from classical.sampling.precision import Precision
from qam.backends.pieces import SplitRunner
from qam.backends.requests import Request
from qam.backends.session import Counts, Session
from qam.circuits.blueprints import Blueprint
from qam.circuits.preparation import Preparation
from qam.circuits.split import Masks
from qam.circuits.steps import ones
from qam.probes.probe import Hits, Probe, Seen, Stage

SHARES = HOMOGENEOUS, NON_EMPTY = "homogeneous", "homogeneous and non-empty"


class Reading(NamedTuple):
    """What one shot showed."""

    supracontext: int
    homogeneous: bool
    occupied: bool
    faulty: bool


class ShareProbe(Probe):
    """Counts the two shares. The second lies within the first."""

    relative = False
    _session: Session

    def __init__(self, session: Session, precision: Precision, most_rounds: int) -> None:
        super().__init__(SHARES, precision, most_rounds, session)
        self._readings: Counter[Reading] = Counter()

    @property
    def readings(self) -> dict[Reading, int]:
        """How often each reading has been seen."""
        return {r: n for r, n in self._readings.items() if not (self.filtering and r.faulty)}

    def _tally(self, readings: Counter[Reading]) -> Seen:
        self._readings.update(readings)
        sound = {reading: count for reading, count in readings.items() if not reading.faulty}
        return Seen(_hits(readings), _hits(sound))


def _hits(readings: dict[Reading, int]) -> Hits:
    homogeneous = sum(count for r, count in readings.items() if r.homogeneous)
    non_empty = sum(count for r, count in readings.items() if r.homogeneous and r.occupied)
    return Hits(sum(readings.values()), {HOMOGENEOUS: homogeneous, NON_EMPTY: non_empty})


class WholeShares(ShareProbe):
    """Shots of one circuit."""

    def __init__(self, session: Session, blueprint: Blueprint, precision: Precision) -> None:
        super().__init__(session, precision, session.most_rounds(blueprint))
        self._blueprint, registers = blueprint, blueprint.registers
        self._flags = (*registers["homogeneous"], *registers["occupied"])
        self._wanted = (*registers["supracontext"], *self._flags)

    def _measure(self, stages: Sequence[Stage]) -> list[Seen]:
        found = self._session.run_whole([self._request(stage) for stage in stages])
        return [self._tally(self._read(own)) for own in found]

    def _request(self, stage: Stage) -> Request:
        flags = self._flags if set(stage.towards) == {NON_EMPTY} else self._flags[:1]
        return Request(self._blueprint, stage.shots, stage.rounds, (ones(flags),), self._wanted)

    def _read(self, found: Counts) -> Counter[Reading]:
        blueprint, states = self._blueprint, found.states
        flags = ((blueprint.read(states, r) == 1).tolist() for r in ("homogeneous", "occupied"))
        readings = map(
            Reading, blueprint.supracontexts(states), *flags, found.faulty.tolist(), strict=True
        )
        totals: Counter[Reading] = Counter()
        for reading, count in zip(readings, found.counts.tolist(), strict=True):
            totals[reading] += count
        return totals


class SplitShares(ShareProbe):
    """Tests each shot's supracontext with small circuits."""

    def __init__(self, session: Session, preparation: Preparation, precision: Precision) -> None:
        super().__init__(session, precision, most_rounds=0)
        self._masks = Masks(preparation.conflicts, preparation.least_labels)
        self._pieces = SplitRunner(session, variable_count=preparation.variable_count)

    def _measure(self, stages: Sequence[Stage]) -> list[Seen]:
        return [self._draw(stage.shots) for stage in stages]

    def _draw(self, shots: int) -> Seen:
        found = self._pieces.run([(self._masks, shots)])
        flags = found.homogeneous.tolist(), found.occupied.tolist(), found.faulty.tolist()
        return self._tally(
            Counter(map(Reading, to_integers(np.asarray(found.words)), *flags, strict=True))
        )
