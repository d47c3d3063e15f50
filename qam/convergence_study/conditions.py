"""The combinations of circuit, method, noise and precision that a study compares."""

import hashlib
import inspect
import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from numbers import Real
from typing import Any

from classical.errors import InputError
from classical.labelling.problems import Problem
from classical.sampling.approximation import approximate_problem
from classical.sampling.estimates import Estimate
from classical.sampling.sampled import CLASSICAL
from qam.backends.noise import Noise
from qam.circuits.catalogue import name_of
from qam.estimation import run_estimate
from qam.methods.catalogue import method_for
from qam.methods.method import Method
from qam.options import Options


@dataclass(frozen=True)
class Condition:
    """One point of one curve: a run's options, and the `columns` that name it in the table."""

    options: Options
    columns: Mapping[str, Any]
    classical: bool = False

    def run(self, problem: Problem, seed: int) -> Estimate:
        own = replace(self.options, seed=seed)
        if not self.classical:
            return run_estimate(problem, own)
        return approximate_problem(
            problem, epsilon=own.epsilon, shots=own.shots, confidence=own.confidence, seed=seed
        )


def several(option: str, given: Any) -> list[Any]:
    """One value or many, as a list."""
    many = isinstance(given, Iterable) and not isinstance(given, str)
    entries = list(given) if many else [given]
    if not entries:
        raise InputError(f"give at least one value for `{option}=`")
    return entries


def conditions(
    shared: Options,
    circuits: Sequence[Any],
    methods: Sequence[Any],
    noises: Sequence[Any],
    precisions: Sequence[Mapping[str, Any]],
) -> list[Condition]:
    """Every combination, checked before any runs. Split circuits take part in sampling alone."""
    pairs = list(itertools.product(circuits, methods))
    pairs = [(c, m) for c, m in pairs if c != "split" or not method_for(m).coherent] or pairs
    found = []
    for (circuit, method), noise, precision in itertools.product(pairs, noises, precisions):
        options = Options.of(shared, circuit=circuit, method=method, noise=noise, **precision)
        [level] = precision.values()
        columns = {"circuit": name_of(circuit), "method": method_for(method).name, "level": level}
        if isinstance(noise, Noise):
            columns |= asdict(noise)
        elif noise is not None:
            columns["noise_model"] = [each is noise for each in noises].index(True)
        found.append(Condition(options, columns))
    for precision in precisions:
        [level] = precision.values()
        columns = {"circuit": CLASSICAL, "method": "sample", "level": level}
        found.append(Condition(Options.of(shared, **precision), columns, classical=True))
    return found


def saved_form(value: Any, *, saving: bool) -> Any:
    """An option's value as a sweep records it, so that only the same study resumes a folder."""
    if isinstance(value, list):
        return [saved_form(each, saving=saving) for each in value]
    if isinstance(value, Noise):
        return astuple(value)
    if value is None or isinstance(value, str | Real):
        return value
    function = value.estimate if isinstance(value, Method) else value
    if not saving:
        return getattr(function, "__name__", type(function).__name__)
    try:
        source = inspect.getsource(function)
    except TypeError, OSError:
        raise InputError(
            f"a sweep cannot record your {type(value).__name__}, so it could not tell whether a "
            "later one is the same: leave out `out=`"
        ) from None
    return f"{function.__name__} {hashlib.sha256(source.encode()).hexdigest()[:12]}"
