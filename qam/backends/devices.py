"""Devices: IBM's fake ones by name, the one behind a sampler, and a simulator's errors."""

import functools
import re
from collections.abc import Mapping
from typing import Any

from qiskit.providers import BackendV2
from qiskit.providers.fake_provider import GenericBackendV2
from qiskit_aer import AerSimulator
from qiskit_aer.noise import NoiseModel
from qiskit_aer.primitives import SamplerV2 as AerSampler

from classical.errors import InputError
from classical.extras import import_extra

# Aer's default threshold discards no more than rounding does.
_TRUNCATION_OPTIONS = {
    "matrix_product_state_max_bond_dimension": 0,
    "matrix_product_state_truncation_threshold": 1e-16,
}


@functools.lru_cache(maxsize=2)
def fake_device(name: str) -> BackendV2:
    """One of IBM's fake devices, named like "fake_manila", "manila" or "FakeManilaV2"."""
    purpose = "a fake device"
    provider = import_extra("qiskit_ibm_runtime.fake_provider", extra="ibm", purpose=purpose)
    devices = {
        _city(kind.backend_name): kind
        for kind in vars(provider).values()
        if isinstance(getattr(kind, "backend_name", None), str)
    }
    if _city(name) not in devices:
        raise InputError(
            f"there is no fake device {name!r}. Choose from: {', '.join(sorted(devices))}"
        )
    return devices[_city(name)]()


def _city(name: str) -> str:
    return re.sub("^fake_?|_?v2$", "", name.lower())


def device_for(backend: str | BackendV2) -> BackendV2:
    """Whatever `backend=` takes, as a Qiskit backend."""
    return fake_device(backend) if isinstance(backend, str) else backend


def device_behind(sampler: Any) -> BackendV2 | None:
    """A sampler's backend, which is a method of IBM's samplers and a property of Qiskit's.

    Aer's sampler has no public accessor for the simulator that holds its gates and its noise.
    """
    backend = getattr(sampler, "_backend" if isinstance(sampler, AerSampler) else "backend", None)
    backend = backend() if callable(backend) else backend
    return backend if isinstance(backend, BackendV2) else None


def is_imitation(device: BackendV2) -> bool:
    """Whether this is a device's stand-in, which Aer simulates on this computer."""
    return isinstance(device, GenericBackendV2) or device.name.startswith("fake")


def get_simulator_options(device: BackendV2, sampler: Any = None) -> dict[str, Any]:
    """Return a backend's options, overridden by those that `sampler` passes to each run."""
    options = dict(device.options)
    sampler_options = getattr(sampler, "options", None)
    ibm_model = getattr(getattr(sampler_options, "simulator", None), "noise_model", None)
    if isinstance(ibm_model, NoiseModel):
        options["noise_model"] = ibm_model
    return options | (getattr(sampler_options, "run_options", None) or {})


def get_noise_model(options: Mapping[str, Any]) -> NoiseModel | None:
    """Return the noise model among a simulator's options, if it has any error."""
    model = options.get("noise_model")
    return model if isinstance(model, NoiseModel) and not model.is_ideal() else None


def describe_approximation(options: Mapping[str, Any]) -> str | None:
    """Name the Aer option that makes a simulation inexact, if there is one."""
    method = options.get("method")
    if method == "extended_stabilizer":
        return f"the approximate method {method}"
    if method in (None, "automatic", "matrix_product_state"):
        for name, exact_up_to in _TRUNCATION_OPTIONS.items():
            if (options.get(name) or 0) > exact_up_to:
                return f"a truncated state ({name}={options[name]})"
    return None


@functools.lru_cache(maxsize=2)
def imitation_on_aer(device: BackendV2) -> AerSimulator:
    """Aer with a stand-in's calibrated noise."""
    return AerSimulator.from_backend(device)
