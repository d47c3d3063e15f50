"""Which supracontexts are homogeneous, and what share of the lattice they are, from circuits."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, Unpack

from classical.data.dataset import Dataset
from classical.errors import InputError
from classical.labelling.keywords import posed
from classical.labelling.problems import Batch, Problem
from classical.sampling.estimates import naming
from classical.seeds import generator_for
from qam.backends.session import Observer, Session
from qam.batches import run_batch
from qam.circuits.catalogue import name_of
from qam.circuits.designs import build_shares
from qam.circuits.oracles import workspace
from qam.circuits.preparation import Preparation
from qam.conducting import conduct, whole_circuit
from qam.methods.method import Findings
from qam.options import ItemKeywords, Options, RunKeywords
from qam.probes.shares import HOMOGENEOUS, NON_EMPTY, SHARES, ShareProbe, SplitShares, WholeShares
from qam.share_estimates import Homogeneity


def homogeneity(data: Dataset, item: Any, **keywords: Unpack[ItemKeywords]) -> Homogeneity:
    """Estimate what share of an item's supracontexts is homogeneous, by running circuits.

    Args:
        data: The exemplars.
        item: The item's values, as a list or as text.
        **keywords: `linear`, `nulls`, `exclude_given`, `within` and `bins`, as in `classical.pose`;
            a `qam.Options` as `options`; and any of its fields, such as `epsilon` or `seed`.
            `circuit` must name a built-in circuit.

    Returns:
        The two shares with their intervals, the supracontexts seen, and what the run cost.

    Example:
        >>> import classical, qam
        >>> found = qam.homogeneity(classical.read("example:skousen"), "3 1 2", seed=1)
        >>> found.interval.covers(6 / 8), found.non_empty_interval.covers(4 / 8)
        (True, True)
    """
    problem, others = posed(data, item, keywords)
    return homogeneity_problem(problem, **others)


def homogeneity_problem(problem: Problem, **keywords: Unpack[RunKeywords]) -> Homogeneity:
    """`homogeneity` for an item that is already posed.

    Args:
        problem: From `classical.pose`, or one of a batch.
        **keywords: A `qam.Options` as `options`, and any of its fields.

    Returns:
        The two shares with their intervals.

    Example:
        >>> import classical, qam
        >>> problem = classical.pose(classical.read("example:skousen"), "3 1 2")
        >>> round(qam.homogeneity_problem(problem, seed=1).non_empty, 1)
        0.5
    """
    return run_homogeneity(problem, _resolve_options(keywords))


def homogeneity_all(
    batch: Batch,
    *,
    jobs: int | None = None,
    progress: bool = False,
    **keywords: Unpack[RunKeywords],
) -> Iterator[Homogeneity]:
    """`homogeneity` for each item of a batch.

    Args:
        batch: From `classical.pose_all`.
        jobs: The most worker processes, all cores by default. It changes no figure.
        progress: Show a progress bar.
        **keywords: A `qam.Options` as `options`, and any of its fields.

    Returns:
        The results in the batch's order, each as soon as it is ready.

    Example:
        >>> import classical, qam
        >>> batch = classical.pose_all(classical.read("example:skousen"))
        >>> len(list(qam.homogeneity_all(batch, shots=100)))
        5
    """
    return run_batch(
        run_homogeneity, batch, _resolve_options(keywords), jobs=jobs, progress=progress
    )


def _resolve_options(keywords: RunKeywords) -> Options:
    options = Options.of(**keywords)
    if not isinstance(options.circuit, str):
        raise InputError(
            f"`circuit=` must name a built-in circuit here, not the builder "
            f"{name_of(options.circuit)}: a builder's circuit gives outcomes, and no homogeneous "
            "shares. Use it in qam.estimate, qam.validate or qam.verify"
        )
    return options


def run_homogeneity(
    problem: Problem, options: Options, observe: Observer | None = None
) -> Homogeneity:
    """Choose the circuit, and apply the method to it."""
    with naming(problem):
        preparation = Preparation(problem)
        generator = generator_for(options.seed, problem.position, purpose=1)
        session = Session(options, generator, observe)
        if options.circuit == "split" or (
            options.may_split() and _whole_width(preparation) > session.widths.whole
        ):
            probe: ShareProbe = SplitShares(session, preparation, options)
            name = "split"
        else:
            circuit = "anchored" if options.circuit == "auto" else options.circuit
            blueprint = whole_circuit(partial(build_shares, circuit, preparation), options, session)
            probe = WholeShares(session, blueprint, options)
            name = "direct" if circuit == "direct" else "uniform"

        def figures(findings: Findings) -> dict[str, Any]:
            estimates = _nested(findings)
            return {
                "homogeneous": estimates.get(HOMOGENEOUS),
                "interval": findings.intervals[HOMOGENEOUS],
                "non_empty": estimates.get(NON_EMPTY),
                "non_empty_interval": findings.intervals[NON_EMPTY],
                "readings": probe.readings,
            }

        result = partial(Homogeneity, problem=problem, circuit=name)
        return conduct(options, session, probe, figures, result)


def _nested(findings: Findings) -> Mapping[str, float]:
    """The second share lies within the first, although a method may estimate them apart."""
    estimates, intervals = findings.estimates, findings.intervals
    if estimates.get(NON_EMPTY, 0) <= estimates.get(HOMOGENEOUS, 1):
        return estimates
    middle = (estimates[HOMOGENEOUS] + estimates[NON_EMPTY]) / 2
    return dict.fromkeys(
        SHARES, min(max(middle, intervals[NON_EMPTY].low), intervals[HOMOGENEOUS].high)
    )


def _whole_width(preparation: Preparation) -> int:
    counter = workspace([preparation.conflicts, preparation.least_labels], 0).counter
    return preparation.variable_count + len(SHARES) + counter
