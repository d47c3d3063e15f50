"""A run of `qam classify`: items stream from the engine to the terminal and to files."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from classical.display.progress import progress_bar
from classical.errors import AMError
from classical.exact.effort import Effort
from classical.kernels.arrays import Ints
from classical.labelling.problems import Batch
from classical.parallel import worker_count
from classical.prediction import stream
from classical.results.confusion import Confusion
from classical.results.folder import table_writer
from classical.results.records import estimate_record
from classical.results.report import Report, report_writer
from classical.results.study import judged
from classical.results.summary import Summary
from classical.results.tallies import ESTIMATED_VERDICTS
from classical.results.twins import count_twins
from classical.results.writers import Writer, fill
from qam.cli.classify_options import ClassifyOptions
from qam.cli.classify_printer import Printer
from qam.cli.flags import with_flags
from qam.cli.inputs import ItemOptions
from qam.cli.reading import DataOptions

if TYPE_CHECKING:
    from classical.sampling.estimates import Estimate

_ESTIMATES_AHEAD = 64


def run_classify(source: DataOptions, items: ItemOptions, options: ClassifyOptions) -> None:
    """Predict the items and send each, as it is finished, wherever the options say."""
    if options.approximate or options.at_random:
        from classical.seeds import settle_seed

        options = replace(options, seed=settle_seed(options.seed))
    effort, workers = Effort(work_limit=options.work_limit), worker_count(options.jobs)
    batch = items.pose(source)
    printer = Printer(batch, options, named=bool(items.item))
    run = _Run(batch, options, printer, effort, workers)
    with ExitStack() as files:
        run.open_files(files, _facts(source, items, options))
        try:
            run.estimate() if options.approximate else run.count()
        except AMError, KeyboardInterrupt:
            printer.finish(run.summary(complete=False))
            raise
        summary = run.summary(complete=True)
        if run.report:
            run.report.finish(summary)
    printer.finish(summary)


def _facts(source: DataOptions, items: ItemOptions, options: ClassifyOptions) -> dict[str, Any]:
    """The options that output files record."""
    chosen = {"test": items.test, "rows": items.rows, "bins": items.bins}
    given = vars(source) | chosen | options.precision
    facts = {name: value for name, value in given.items() if value not in (None, False)}
    return facts | {"header": source.header, "seed": options.seed}


class _Run:
    """Hands each prediction to the printer and the files, and keeps count for the summary."""

    def __init__(
        self, batch: Batch, options: ClassifyOptions, printer: Printer, effort: Effort, workers: int
    ) -> None:
        self._batch, self._options, self._printer = batch, options, printer
        self._effort, self._workers = effort, workers
        self._writers: list[Writer] = []
        self.report: Report | None = None
        self._pairs: Counter[tuple[str | None, tuple[str, ...]]] = Counter()
        self._verdicts: list[Ints] = [np.zeros(0, np.int64)]

    def open_files(self, files: ExitStack, facts: dict[str, Any]) -> None:
        """Open the files that were asked for. They appear when `files` closes without error."""
        batch, options = self._batch, self._options
        if options.out is not None:
            tables = table_writer(
                options.out,
                batch,
                format=options.out_format or "csv",
                tables=options.table_names,
                seed=options.seed if options.at_random else None,
                facts=facts,
                jobs=self._workers,
            )
            self._writers.append(files.enter_context(tables))
        if options.report is not None:  # It may go into the folder that was just made.
            report = report_writer(
                options.report, batch, top=options.rows, estimated=options.approximate, facts=facts
            )
            self.report = files.enter_context(report)
            self._writers.append(self.report)

    def count(self) -> None:
        """Predict exactly. Files are filled afterwards, when the engine's threads are idle."""
        explained, kept = bool(self._options.explanations), []
        with progress_bar("Classifying", len(self._batch), shown=True) as advance:
            # Explaining an item takes longer than scoring it, so the bar then follows that.
            pieces = stream(
                self._batch, self._effort, self._workers, None if explained else advance
            )
            with closing(pieces):  # type: ignore[type-var]
                for piece in pieces:
                    kept += [piece] if self._writers else []
                    for part in piece.parts(explained=explained):
                        self._printer.add(part)
                        self._pairs.update(part.confusion.counts)
                        self._verdicts.append(part.verdicts)
                        advance(len(part) if explained else 0)
        fill(self._writers, kept, workers=self._workers, progress=True)

    def estimate(self) -> None:
        """Predict by the classical sampler."""
        with progress_bar("Estimating", len(self._batch), shown=True) as advance:
            for estimate in self._estimates(self._batch):
                self._printer.add_estimate(estimate)
                if self.report:
                    self.report.add_estimate(estimate)
                record = estimate_record(estimate)
                self._pairs[record["expected"], tuple(record["winners"])] += 1
                self._verdicts.append(np.array([ESTIMATED_VERDICTS.index(record["verdict"])]))
                advance(1)

    def summary(self, *, complete: bool) -> Summary:
        """The summary of the items so far. Twins are counted only where someone will see it."""
        verdicts = np.concatenate(self._verdicts)
        batch = self._batch if complete else self._batch.take(slice(len(verdicts)))
        seen = complete and (self.report or self._printer.summarises)
        twins = count_twins(batch, verdicts, self._judge) if seen else None
        confusion = Confusion(self._pairs, self._options.approximate)
        return Summary(batch, confusion, verdicts, twins, with_flags)

    def _judge(self, batch: Batch) -> Ints:
        if not self._options.approximate:
            return judged(batch, self._effort, self._workers, progress=True)
        records = map(estimate_record, self._estimates(batch))
        return np.array([ESTIMATED_VERDICTS.index(record["verdict"]) for record in records])

    def _estimates(self, batch: Batch) -> Iterator["Estimate"]:
        from multiprocessing.pool import ThreadPool

        from classical.sampling.approximation import approximate_problem

        def estimate(index: int) -> "Estimate":
            options = self._options
            return approximate_problem(batch[index], seed=options.seed, **options.precision)

        yield estimate(0)  # This compiles, here in the main thread, where Ctrl-C can interrupt it.
        step = _ESTIMATES_AHEAD * self._workers
        with ThreadPool(self._workers) as pool:  # Its threads are daemons: Ctrl-C does not wait.
            for start in range(1, len(batch), step):
                yield from pool.imap(estimate, range(len(batch))[start : start + step])
