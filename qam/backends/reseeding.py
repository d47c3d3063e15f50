"""Gives each circuit on a simulating sampler its own seed.

With one fixed seed, all runs would repeat the same random numbers, and no interval would hold.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

from qiskit.primitives import StatevectorSampler
from qiskit_aer.primitives import SamplerV2 as AerSampler

from classical.errors import InputError
from qam.backends.devices import device_behind

Reseed = Callable[[int], AbstractContextManager[Any]]
"""From a seed to a sampler that uses it, until the context ends."""


def get_reseeder(sampler: Any) -> Reseed | None:
    """How to reseed this sampler, or None if it takes no seed."""
    if not hasattr(sampler, "run"):
        return lambda seed: nullcontext(sampler(seed))
    if isinstance(sampler, StatevectorSampler):
        return partial(_reseeded_statevector, sampler)
    if isinstance(sampler, AerSampler):
        return partial(_reseeded_aer, sampler)
    options, device = getattr(sampler, "options", None), device_behind(sampler)
    holders = options, getattr(options, "simulator", None), getattr(device, "options", None)
    if any(isinstance(getattr(holder, "seed_simulator", None), int) for holder in holders):
        raise InputError(
            "this sampler has a fixed seed, so all its runs would repeat the same random numbers "
            "and the intervals would not hold. Leave its seed out, or pass a function from a seed "
            "to a sampler"
        )
    return None


@contextmanager
def _reseeded_statevector(sampler: Any, seed: int) -> Iterator[Any]:
    own = sampler.seed
    configure = partial(StatevectorSampler.__init__, sampler, default_shots=sampler.default_shots)
    configure(seed=seed)
    try:
        yield sampler
    finally:
        configure(seed=own)


@contextmanager
def _reseeded_aer(sampler: Any, seed: int) -> Iterator[Any]:
    # The seed has no public setter, and a new sampler would lose the simulator of `from_backend`.
    original_seed, sampler._seed = sampler.seed, seed
    try:
        yield sampler
    finally:
        sampler._seed = original_seed
