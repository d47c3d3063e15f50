"""The options that say what circuits run on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypedDict

from qiskit.passmanager import BasePassManager
from qiskit.primitives import BaseSamplerV2
from qiskit.providers import BackendV2

from classical.checks import require_bool, require_choice, require_count
from classical.errors import InputError
from qam.backends.devices import device_for
from qam.backends.noise import GivenNoise, settle_noise
from qam.choices import Simulator

type GivenSampler = BaseSamplerV2 | Callable[[int], BaseSamplerV2]

# Their backends, primitives, executors and pass managers all have a method `run`.
_QISKIT_PACKAGES = {"qiskit", "qiskit_aer", "qiskit_ibm_runtime"}


class HardwareKeywords(TypedDict, total=False):
    """The fields of `Hardware`, for type checkers."""

    simulator: Simulator
    noise: GivenNoise | None
    backend: str | BackendV2 | None
    sampler: GivenSampler | None
    pass_manager: BasePassManager | None
    max_qubits: int | None
    ancillas: int | None
    uncompute: bool


@dataclass(frozen=True, kw_only=True)
class Hardware:
    """The part of `qam.Options` that the backends read. Its fields are documented there."""

    simulator: Simulator = "auto"
    noise: GivenNoise | None = None
    backend: str | BackendV2 | None = None
    sampler: GivenSampler | None = None
    pass_manager: BasePassManager | None = None
    max_qubits: int | None = None
    ancillas: int | None = 0
    uncompute: bool = False

    def __post_init__(self) -> None:
        require_choice("simulator", self.simulator, Simulator)
        require_bool("uncompute", self.uncompute)
        if self.max_qubits is not None:
            require_count("max_qubits", self.max_qubits)
        if self.ancillas is not None:
            require_count("ancillas", self.ancillas, least=0)
        if sum(source is not None for source in (self.noise, self.backend, self.sampler)) > 1:
            raise InputError("give only one of `noise=`, `backend=` and `sampler=`")
        if self.simulator == "symbolic" and not self.is_ideal:
            raise InputError(
                "the symbolic simulator runs the gates as they are, with no noise: "
                "leave out `simulator=`, or else the noise, backend, sampler and pass manager"
            )
        if self.noise is not None:
            object.__setattr__(self, "noise", settle_noise(self.noise))
        if self.backend is not None and not isinstance(device_for(self.backend), BackendV2):
            raise InputError(
                f"`backend=` takes a fake device's name or a BackendV2, not {self.backend!r}"
            )
        if self.sampler is not None and not _is_sampler(self.sampler):
            raise InputError(
                "`sampler=` takes a SamplerV2, or a function from a seed to one, "
                f"not {self.sampler!r}"
            )
        if self.pass_manager is not None and not implements_interface(
            BasePassManager, self.pass_manager
        ):
            raise InputError(f"`pass_manager=` takes a pass manager, not {self.pass_manager!r}")

    @property
    def is_ideal(self) -> bool:
        """Whether the circuits run as they are, on one of our own noiseless simulators."""
        given = self.noise, self.backend, self.sampler, self.pass_manager
        return all(source is None for source in given)

    def may_be_copied(self) -> bool:
        """Whether workers may take copies. A caller's objects may hold connections or counts."""
        own = self.sampler is not None or self.pass_manager is not None
        return not own and isinstance(self.backend, str | None)


def implements_interface(interface: type, value: object) -> bool:
    """Whether `value` is an instance of `interface`, or a non-Qiskit object with a `run` method."""
    packages = {base.__module__.partition(".")[0] for base in type(value).__mro__}
    has_run = hasattr(value, "run") and not isinstance(value, type)
    return isinstance(value, interface) or (has_run and packages.isdisjoint(_QISKIT_PACKAGES))


def _is_sampler(given: object) -> bool:
    return implements_interface(BaseSamplerV2, given) or (
        callable(given) and not hasattr(given, "run")
    )
