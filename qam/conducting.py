"""From a probe to a result, in the same way for outcomes and for the homogeneous shares."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from classical.errors import InputError
from classical.sampling.sampled import Sampled
from qam.backends.requests import JobError
from qam.backends.session import Session
from qam.circuits.blueprints import Blueprint
from qam.methods.catalogue import METHODS, method_for
from qam.methods.counting import count
from qam.methods.method import Findings, Method
from qam.options import Options
from qam.probes.probe import Probe


def whole_circuit[B: Blueprint](
    build: Callable[[int | None], B], options: Options, session: Session
) -> B:
    """A circuit, in the form that suits the method and the machine."""
    method = method_for(options.method)
    return session.settle(build, method.passes(options.half_width), plain=not method.coherent)


def conduct[Result: Sampled](
    options: Options,
    session: Session,
    probe: Probe,
    figures: Callable[[Findings], dict[str, Any]],
    result: Callable[..., Result],
) -> Result:
    """Apply the method. Where there may be noise, add the figures without the faulty shots.

    A method that is steered by its counts needs a second run for those, unless no shot was faulty.
    """
    method = method_for(options.method)
    raw = filtered = _find(method, probe)
    raw_figures = filtered_figures = figures(raw)
    if probe.dropped:
        probe.filtering = True
        if raw.recount is None:
            filtered = _find(method, probe)
        else:
            filtered = replace(raw.recount(probe), stopped=raw.stopped)
        filtered_figures = figures(filtered)
    record = run_record(options, session)
    if session.machine.noise is not None:
        dropped = probe.dropped / max(1, probe.spent)
        record["filtered"] = result(
            **record, **filtered_figures, stopped=filtered.stopped, dropped=dropped
        )
    return result(**record, **raw_figures, stopped=raw.stopped)


def run_record(options: Options, session: Session) -> dict[str, Any]:
    """The fields of a result that say how it was made."""
    method = method_for(options.method)
    return {
        "confidence": options.confidence,
        "seed": options.seed,
        "method": method.name,
        "custom_method": method.name not in METHODS,
        **session.record(),
    }


def _find(method: Method, probe: Probe) -> Findings:
    """The method's findings or, after a failed job, those from the shots already paid for."""
    try:
        findings = method.estimate(probe)
    except JobError as error:
        if not probe.spent:
            raise
        return replace(count(probe), stopped=str(error))
    if not isinstance(findings, Findings) or findings.intervals.keys() != set(probe.events):
        raise InputError(
            f"the method {method.name} must return qam.Findings, with an interval for each of "
            f"{probe.events}, not {findings!r}"
        )
    return findings
