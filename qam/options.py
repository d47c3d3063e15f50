"""The options that every run of circuits takes."""

from dataclasses import dataclass, replace
from typing import Any

from classical.errors import InputError
from classical.labelling.keywords import PoseKeywords
from classical.sampling.precision import Precision, SamplingKeywords
from classical.seeds import settle_seed
from qam.backends.hardware import Hardware, HardwareKeywords
from qam.choices import MAX_SHOTS
from qam.circuits.catalogue import Builder, require_builder
from qam.methods.catalogue import GivenMethod, method_for


@dataclass(frozen=True, kw_only=True)
class Options(Precision, Hardware):
    """Which circuit to run, how, and on what.

    Every call that runs circuits takes these as keywords, or as one object in `options=`, or both:
    the keywords then change the object's values.

    Args:
        epsilon: The largest half-width of an interval, 0.01 by default.
        confidence: The probability that the outcomes' intervals, or the two shares', all hold.
        shots: Take this many shots, instead of aiming at an epsilon.
        max_shots: Refuse a run that needs more shots than this.
        circuit: "uniform", "anchored", "direct", "split", or your own builder (see
            `qam.from_circuit`). "auto" is anchored while that is small, and split beyond.
        method: "sample" for plain shots, "amplify" for amplitude amplification, "amplitude" for
            amplitude estimation, or your own estimator (see `qam.Probe`).
        simulator: "aer", "symbolic", or "auto", which is Aer unless a whole circuit is too wide
            or too slow for it.
        noise: A depolarising rate, that and a readout rate, a `qam.Noise` or Aer's `NoiseModel`.
        backend: Any Qiskit `BackendV2`, or the name of one of IBM's fake devices.
        sampler: Any `SamplerV2`, or a function from a seed to one.
        pass_manager: Transpiles each circuit, in place of the default for the machine.
        max_qubits: The widest circuit to run. Split circuits are cut to fit, and others refused.
        ancillas: Further qubits that a circuit may use to save gates, or None for any number.
        uncompute: On a device, plain shots save gates by leaving their work qubits uncleared, where
            there is room. True runs the full reversible circuit instead.
        seed: Repeats a run. Without one, a fresh seed is drawn here, and results report it.

    Example:
        >>> import classical, qam
        >>> options = qam.Options(method="amplify", epsilon=0.05, seed=1)
        >>> data = classical.read("example:skousen")
        >>> qam.estimate(data, "3 1 2", options=options, circuit="uniform").rounds
        1
    """

    max_shots: int = MAX_SHOTS
    circuit: str | Builder = "auto"
    method: GivenMethod = "sample"
    seed: int = None  # type: ignore[assignment]  # None is replaced at once.

    def __post_init__(self) -> None:
        Precision.__post_init__(self)
        Hardware.__post_init__(self)
        require_builder(self.circuit, also=("auto", "split"))
        method = method_for(self.method)
        if self.circuit == "split" and method.coherent:
            raise InputError(
                f"the method {method.name} needs one coherent circuit, which split is not: "
                'choose `circuit="anchored"`'
            )
        if self.shots is not None and not method.takes_shots:
            raise InputError(f"the method {method.name} chooses its own shots: give `epsilon=`")
        object.__setattr__(self, "seed", settle_seed(self.seed))

    @classmethod
    def of(cls, options: "Options | None" = None, **changes: Any) -> "Options":
        """The options of a call, from its `options=` and its other keywords."""
        if options is None:
            return cls(**changes)
        if not isinstance(options, Options):
            raise InputError(f"`options=` takes a qam.Options, not {options!r}")
        if changes.keys() & {"epsilon", "shots"}:  # Either takes the other's place.
            changes = {"epsilon": None, "shots": None} | changes
        return replace(options, **changes)

    def may_split(self) -> bool:
        """Whether a circuit that is too wide is to be cut into small ones."""
        plain = not method_for(self.method).coherent
        return self.circuit == "auto" and plain and self.simulator != "symbolic"


class RunKeywords(SamplingKeywords, HardwareKeywords, total=False):
    """For type checkers: an `Options`, and its fields."""

    options: Options | None
    circuit: str | Builder
    method: GivenMethod


class ItemKeywords(PoseKeywords, RunKeywords, total=False):
    """The keywords of a call that poses an item and runs its circuits."""
