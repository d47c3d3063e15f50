"""What `qam classify` prints."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from typer import echo

from classical.display.tables import Table
from classical.display.wording import rows_left, rows_shown
from classical.labelling.problems import Batch
from classical.results.analogical_set import exemplar_tables
from classical.results.gang_tables import gang_tables
from classical.results.naming import settings_text
from classical.results.records import OVERVIEW_COLUMNS, Record, estimate_record, overview_row
from classical.results.result import Result
from classical.results.scored_batch import ScoredBatch
from classical.results.selection import estimate_tables
from classical.results.summary import Summary, unseen_notes
from classical.results.tallies import describe_unpredicted
from qam.cli.classify_options import ClassifyOptions
from qam.cli.commands import print_json, show

if TYPE_CHECKING:
    from classical.sampling.estimates import Estimate

_ALL_LISTED = 100  # A test set of up to so many items is listed whole.


class Printer:
    """Standard output: JSON or each item's tables as they come, or a list and a summary at last."""

    def __init__(self, batch: Batch, options: ClassifyOptions, *, named: bool) -> None:
        self._batch, self._options, self._named = batch, options, named
        self._detailed = named or len(batch) == 1 or bool(options.explanations)
        self.summarises = len(batch) > 1 and not options.json
        whole = options.top is None and len(batch) <= _ALL_LISTED
        self._room = rows_shown(len(batch), 0 if whole else options.rows)
        self._listed: list[list[str]] = []
        self._selected_rightly = 0

    def add(self, part: ScoredBatch) -> None:
        """Take the next exact results."""
        options = self._options
        if not (options.json or options.at_random or self._detailed):
            if room := self._room - len(self._listed):
                self._list(part[:room].records())
            return
        records = part.records()
        if options.at_random:
            for record, outcome in zip(records, part.select(seed=options.seed), strict=True):
                record |= {"selected": outcome, "seed": options.seed}
                self._selected_rightly += outcome is not None and outcome == record["expected"]
        if options.json and options.explanations:
            for record, result in zip(records, part.results, strict=True):
                print_json(record | _explanation_record(result, options.explanations))
        elif options.json:
            print_json(*records)
        elif self._detailed:
            self._explain(part, records)
        else:
            self._list(records)

    def add_estimate(self, estimate: "Estimate") -> None:
        """Take the next item's estimate."""
        if self._options.json:
            print_json(estimate_record(estimate))
        elif self._detailed:
            show(*estimate_tables(estimate))
        else:
            self._list([estimate_record(estimate)])

    def finish(self, summary: Summary) -> None:
        """Print the list and the summary. After a failure they cover the items that were done."""
        options, confusion, done = self._options, summary.confusion, len(summary.batch)
        if options.json:
            for note in unseen_notes(summary.batch):
                echo(note, err=True)
            return
        if self._listed:
            show(self._list_table(done))
        if done < 2 or (self._named and not confusion.tally["unpredicted"]):
            return
        notes = []
        if options.at_random and confusion.judged:
            right = f"{self._selected_rightly:,} of {confusion.judged:,}"
            omitted = describe_unpredicted(confusion.tally["unpredicted"], done)
            notes.append(f"Selection at random, seed {options.seed}: {right} correct{omitted}.")
        if done < len(self._batch):
            notes.append(f"The run stopped after {done:,} of {len(self._batch):,} items.")
        show(*confusion.tables(top=options.rows), summary.table(notes))

    def _explain(self, part: ScoredBatch, records: Sequence[Record]) -> None:
        options, top = self._options, self._options.rows
        listings = [exemplar_tables(part.breakdown, top)] if options.analogical_set else []
        listings += [gang_tables(part.breakdown, top)] if options.gangs else []
        for record, result, *reasons in zip(records, part.results, *listings, strict=True):
            [scores] = result.tables(top=top)
            if record.get("selected") is not None:
                note = f"Selected at random, seed {options.seed}: {record['selected']}"
                scores = replace(scores, notes=[*scores.notes, note])
            reasons += result.lattice.tables(top=top) if options.lattice else []
            reasons += result.census.tables() if options.census else []
            show(scores, *reasons)

    def _list(self, records: Sequence[Record]) -> None:
        for record in records[: self._room - len(self._listed)]:
            row = overview_row(record, self._batch.test)
            if self._options.at_random:
                row.append(record["selected"] or "")
            if self._options.approximate:
                bounds = sorted(record["intervals"].values())[-1:]
                row.append("".join(f"{low:.4f} to {high:.4f}" for low, high in bounds))
            self._listed.append(row)

    def _list_table(self, done: int) -> Table:
        options, kind, columns = self._options, "Predictions", list(OVERVIEW_COLUMNS)
        left = rows_left(done - len(self._listed), "item")
        notes = [f"{note}. --top 0, --json and --out give all." for note in left]
        if options.at_random:
            columns.append("selected")
            notes.append(f"Selected at random with seed {options.seed}.")
        if options.approximate:
            kind = "Estimated predictions"
            columns.append("interval")
            notes.append(f"These are estimates from the classical sampler, seed {options.seed}.")
        title = f"{kind}: {settings_text(self._batch)}"
        return Table(title=title, columns=columns, rows=self._listed, notes=notes)


def _explanation_record(result: Result, names: Sequence[str]) -> Record:
    record = Record()
    if "analogical_set" in names:
        record["exemplars"] = result.analogical_set.counts
    if "gangs" in names:
        record["gangs"] = result.gangs.records()
    if "lattice" in names:
        record["lattice"] = result.lattice.records()
    if "census" in names:
        record["census"] = vars(result.census)
    return record
