"""The report of a run of predictions: its summary, and each item's explanation."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from classical.display.files import PathName
from classical.display.page import PLOTTED_ITEMS, Page, page_writer, plot_html, tables_html
from classical.display.tables import Table, as_html
from classical.display.wording import TOP
from classical.labelling.problems import Batch, Problem
from classical.results.analogical_set import AnalogicalSet, exemplar_tables
from classical.results.bars import plot_probabilities
from classical.results.confusion import Confusion
from classical.results.facts import Facts, describe
from classical.results.gang_tables import gang_tables
from classical.results.gangs import Gangs
from classical.results.lattice import explain_lattice
from classical.results.records import OVERVIEW_COLUMNS, Record, estimate_record, overview_row
from classical.results.scored_batch import ScoredBatch
from classical.results.selection import estimate_tables
from classical.results.summary import Summary, reading_notes

if TYPE_CHECKING:
    from classical.sampling.estimates import Estimate

_LATTICE_VARIABLES = 5
_PRINTED_COLUMNS = 8


class Report:
    """A report under way. It takes a batch's items in order, and then their summary."""

    explained = True

    def __init__(self, page: Page, batch: Batch, top: int, facts: Facts | None) -> None:
        self._page, self._batch, self._top, self._facts = page, batch, top, facts
        self._plotted = len(batch) <= PLOTTED_ITEMS
        self.prepare_part = partial(_render_items, top=top, plotted=self._plotted)

    def add(self, prepared: list[tuple[Record, str]]) -> None:
        """Add the next items."""
        for record, html in prepared:
            expected = [] if record["expected"] is None else [record["expected"]]
            facets = {"expected": expected, "predicted": record["winners"]}
            cells = overview_row(record, self._batch.test)
            self._page.add_item(cells, record["verdict"], html, facets)

    def add_estimate(self, estimate: "Estimate") -> None:
        """Add the next item's estimate."""
        html = tables_html(*estimate_tables(estimate))
        if self._plotted:
            html += plot_html(partial(plot_probabilities, None, estimate, top=self._top))
        self.add([(estimate_record(estimate), html)])

    def finish(self, summary: Summary) -> None:
        """Put the summary and the settings above the items."""
        parts, confusion = self._page.summary, summary.confusion
        parts.append(summary.table(reading_notes(self._batch)).html())
        if confusion.judged > 1:
            parts += _confusion_html(confusion, self._top)
        parts.append(settings_html(self._batch[0], len(self._batch), self._facts))


@contextmanager
def report_writer(
    path: PathName,
    batch: Batch,
    *,
    top: int = TOP,
    estimated: bool = False,
    facts: Facts | None = None,
) -> Iterator[Report]:
    """Yield a report for the batch's results or, if `estimated`, its estimates."""
    kind = "Estimated" if estimated else "Exact"
    title = f"{kind} predictions from {Path(batch.data.layout.source).name}"
    with page_writer(path, title, OVERVIEW_COLUMNS, len(batch)) as page:
        yield Report(page, batch, top, facts)


def _render_items(part: ScoredBatch, *, top: int, plotted: bool) -> list[tuple[Record, str]]:
    """Return each exact result's record, with its explanation as HTML."""
    if plotted:
        reasons = [
            plot_html(partial(result.plot, top=top))
            + explanation_html(result.analogical_set, top=top, plotted=True)
            for result in part.results
        ]
    else:
        tables = exemplar_tables(part.breakdown, top), gang_tables(part.breakdown, top)
        reasons = [tables_html(*both) if both[0].rows else "" for both in zip(*tables, strict=True)]
    return [
        (record, tables_html(*result.tables(top=top)) + html)
        for result, record, html in zip(part.results, part.records(), reasons, strict=True)
    ]


def explanation_html(exemplars: AnalogicalSet, *, top: int = TOP, plotted: bool) -> str:
    """An item's analogical set and gangs. `plotted` adds their plots, and a small lattice."""
    if not exemplars:
        return ""
    html, problem = "", exemplars.breakdown.problem
    for listing in (exemplars, Gangs(exemplars.breakdown)):
        html += listing.table(top=top).html()
        html += plot_html(partial(listing.plot, top=top)) if plotted else ""
    if plotted and len(problem.counted_variables) <= _LATTICE_VARIABLES:
        lattice = explain_lattice(problem)
        html += tables_html(*lattice.tables(top=0)) + plot_html(lattice.plot)
    return html


def settings_html(problem: Problem, items: int, facts: Facts | None = None) -> str:
    """The data and the settings behind a report."""
    rows = list(describe(problem, items, facts).items())
    return _folded("Data and settings", Table(title="", columns=("setting", "value"), rows=rows))


def _confusion_html(confusion: Confusion, top: int) -> list[str]:
    """The matrix and the rates of the `top` outcomes, and behind them all errors and all rates."""
    matrix, rates = confusion.tables(top=top)
    errors = confusion.errors()
    parts = [
        f'<div class="screen shaded">{matrix.html()}</div>',
        f'<div class="print">{tables_html(*_in_blocks(matrix))}</div>',
        _folded(errors.title, replace(errors, title="")) if errors.rows else "",
        rates.html(),
    ]
    if len(rates.rows) < len(confusion.outcomes):
        title = f"Precision and recall of all {len(confusion.outcomes):,} outcomes"
        parts.append(_folded(title, replace(confusion.rates(top=0), title="")))
    return parts


def _in_blocks(matrix: Table) -> Iterator[Table]:
    """A matrix in blocks that fit on paper, each with the rows' names."""
    for start in range(1, len(matrix.columns), _PRINTED_COLUMNS):
        kept = slice(start, start + _PRINTED_COLUMNS)
        yield Table(
            title=matrix.title if start == 1 else "Confusion matrix, continued",
            columns=[matrix.columns[0], *matrix.columns[kept]],
            rows=[[row[0], *row[kept]] for row in matrix.rows],
            notes=matrix.notes if kept.stop >= len(matrix.columns) else (),
        )


def _folded(title: str, table: Table) -> str:
    return f"<details><summary>{as_html(title)}</summary>{table.html()}</details>"
