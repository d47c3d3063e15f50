"""Picks the backend that the options ask for."""

import functools
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

from qiskit.primitives import BaseSamplerV2
from qiskit.providers import BackendV2
from qiskit_aer import AerSimulator
from qiskit_aer.noise import NoiseModel

from classical.errors import InputError
from qam.backends import transpiling
from qam.backends.devices import (
    describe_approximation,
    device_behind,
    device_for,
    get_noise_model,
    get_simulator_options,
    imitation_on_aer,
    is_imitation,
)
from qam.backends.hardware import Hardware, implements_interface
from qam.backends.noise import Noise
from qam.backends.qiskit_backends import QiskitBackend
from qam.backends.requests import Backend
from qam.backends.samplers import SamplerBackend
from qam.backends.symbolic.simulation import SymbolicSimulator
from qam.backends.widths import IDEAL, NOISY, Widths


class Machine(NamedTuple):
    """A backend, the `simulator` that a result names, and the widths of circuit that suit it.

    `noise` describes what may add errors, a simulator's approximations included, and is None where
    nothing can. It is `certain` where the options show it. Otherwise only faulty shots reveal it.
    A `device` couples only some of its qubits.
    """

    backend: Backend
    simulator: str
    widths: Widths
    noise: str | None = None
    certain: bool = False
    device: bool = False


def machine_for(hardware: Hardware) -> Machine:
    """The machine for one result."""
    pass_manager, noise = hardware.pass_manager, hardware.noise
    if hardware.simulator == "symbolic":
        return symbolic_machine()
    if hardware.sampler is not None:
        return _on_sampler(hardware.sampler, pass_manager)
    if hardware.backend is not None:
        device = device_for(hardware.backend)
        return _on_backend(device, pass_manager)._replace(device=device.coupling_map is not None)
    if isinstance(noise, NoiseModel):
        return _on_backend(AerSimulator(noise_model=noise), pass_manager)
    if isinstance(noise, Noise):
        transpiler = transpiling.for_rates(pass_manager)
        backend = QiskitBackend(_aer("automatic"), transpiler, noisy=True, rates=noise)
        return Machine(backend, "aer", NOISY, str(noise), certain=noise != Noise())
    transpiler = transpiling.for_ideal_aer(pass_manager)
    return Machine(QiskitBackend(_aer("statevector"), transpiler, noisy=False), "aer", IDEAL)


def symbolic_machine() -> Machine:
    """The symbolic simulator, for which no circuit is too wide."""
    return Machine(SymbolicSimulator(), "symbolic", IDEAL._replace(limit=sys.maxsize))


@functools.cache
def _aer(method: str) -> AerSimulator:
    # Fusing gates is slower on a state vector of these circuits.
    return AerSimulator(method=method, fusion_enable=method != "statevector")


def _on_backend(device: BackendV2, pass_manager: Any) -> Machine:
    transpiler = transpiling.for_device(device, pass_manager)
    if is_imitation(device):
        backend = QiskitBackend(imitation_on_aer(device), transpiler, noisy=True)
        noise = f"Aer with the noise of {device.name}"
        return Machine(backend, "aer", NOISY.on(device), noise, certain=True)
    if not isinstance(device, AerSimulator):
        backend = QiskitBackend(device, transpiler, noisy=True)
        return Machine(backend, device.name, IDEAL.on(device), f"{device.name}, which may be noisy")
    options = get_simulator_options(device)
    is_noisy = get_noise_model(options) is not None
    errors = _describe_errors(options)
    widths = (NOISY if is_noisy else IDEAL).on(device)
    backend = QiskitBackend(device, transpiler, noisy=is_noisy)
    return Machine(backend, "aer", widths, errors and f"Aer with {errors}", certain=bool(errors))


def _on_sampler(sampler: Any, pass_manager: Any) -> Machine:
    example = sampler if hasattr(sampler, "run") else sampler(0)
    if not implements_interface(BaseSamplerV2, example):
        raise InputError(f"the function in `sampler=` must return a SamplerV2, not {example!r}")
    noise = "the caller's sampler, which may be noisy"
    if (device := device_behind(example)) is None:
        backend = SamplerBackend(sampler, transpiling.for_any_sampler(pass_manager))
        return Machine(backend, "sampler", IDEAL, noise)
    options = get_simulator_options(device, example)
    model, errors = get_noise_model(options), _describe_errors(options)
    simulates_noise = model is not None or is_imitation(device)
    return Machine(
        SamplerBackend(sampler, transpiling.for_device(device, pass_manager, model)),
        "sampler",
        (NOISY._replace(limit=IDEAL.limit) if simulates_noise else IDEAL).on(device),
        f"the caller's sampler, with {errors}" if errors else noise,
        certain=bool(errors),
        device=device.coupling_map is not None,
    )


def _describe_errors(options: Mapping[str, Any]) -> str | None:
    """Name what makes a simulator's shots differ from ideal ones, if anything does."""
    noise = None if get_noise_model(options) is None else "your noise model"
    return " and ".join(filter(None, [noise, describe_approximation(options)])) or None
