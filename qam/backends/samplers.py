"""Takes shots on a caller's sampler, in few jobs and within the rules of IBM's Runtime."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from qiskit import QuantumCircuit

from qam.backends.requests import Request, StateCounts
from qam.backends.reseeding import get_reseeder
from qam.backends.transpiling import Transpiler
from qam.circuits.blueprints import MEASURED

_EXECUTIONS_PER_JOB = 9_000_000  # Runtime allows ten million, after twirling has rounded shots up.
_ADDED_BY_TWIRLING = 64
_SHOTS_PER_CIRCUIT = 100_000
_WASTE = 0.2


class Job(NamedTuple):
    """The requests whose circuits a job runs, by place, and the one shot count that they share."""

    places: list[int]
    shots: int


def plan_jobs(shots: Sequence[int]) -> list[Job]:
    """The fewest jobs that give each request its shots.

    A job has one shot count, so a request for more stands in it several times. That count is the
    largest, by halving, at which rounding up adds at most a fifth to the shots.
    """
    unit = math.ceil(max(shots) / math.ceil(max(shots) / _SHOTS_PER_CIRCUIT))
    while sum(-wanted % unit for wanted in shots) > _WASTE * sum(shots):
        unit = math.ceil(unit / 2)
    places = [place for place, wanted in enumerate(shots) for _ in range(math.ceil(wanted / unit))]
    most = _EXECUTIONS_PER_JOB // (unit + _ADDED_BY_TWIRLING)
    return [Job(places[start : start + most], unit) for start in range(0, len(places), most)]


class SamplerBackend:
    """Runs circuits on a `SamplerV2`, or on what a function makes from each circuit's own seed.

    A failed job is submitted once more. If it fails again, the other jobs' shots are still
    returned, and `failure` holds the reason.
    """

    def __init__(self, sampler: Any, transpiler: Transpiler) -> None:
        self._sampler, self._transpiler = sampler, transpiler
        self._reseed = get_reseeder(sampler)
        self.failure: Exception | None = None
        self.jobs = 0

    def run(self, requests: Sequence[Request], generator: np.random.Generator) -> list[StateCounts]:
        if not requests:
            return []
        circuits = [self._transpiler.circuit(request) for request in requests]
        if self._reseed is None:
            jobs = plan_jobs([request.shots for request in requests])
        else:
            jobs = [Job([place], request.shots) for place, request in enumerate(requests)]
        found: list[Counter[int]] = [Counter() for _ in requests]
        for _ in range(2):
            waiting = [(job, self._submit(job, circuits, generator)) for job in jobs]
            jobs = [job for job, result in waiting if not self._collect(job, result, found)]
        if not jobs:
            self.failure = None
        return list(found)

    def _submit(
        self, job: Job, circuits: Sequence[QuantumCircuit], generator: np.random.Generator
    ) -> Callable[[], Any]:
        """Start a job, and return the function that waits for its result."""
        self.jobs += 1
        pubs = [(circuits[place], None, job.shots) for place in job.places]
        try:
            if self._reseed is None:
                return self._sampler.run(pubs).result  # type: ignore[no-any-return]
            with self._reseed(int(generator.integers(1 << 31))) as sampler:
                submitted = sampler.run(pubs)
                if hasattr(self._sampler, "run"):
                    submitted.result()  # A simulator reads its seed while it runs.
            return submitted.result  # type: ignore[no-any-return]
        except Exception as error:
            return partial(_raise, error)

    def _collect(self, job: Job, result: Callable[[], Any], found: list[Counter[int]]) -> bool:
        """Add a job's shots to those found, and say whether it succeeded."""
        try:
            counts = [own.data[MEASURED].get_int_counts() for own in result()]
        except Exception as error:  # Each provider has errors of its own.
            self.failure = error
            return False
        for place, own in zip(job.places, counts, strict=True):
            found[place].update(own)
        return True


def _raise(error: Exception) -> None:
    raise error
