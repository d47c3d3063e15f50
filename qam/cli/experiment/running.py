"""What the experiments' commands share: where they run, and where their tables go."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option, echo

from classical.display.files import expanded, writing
from classical.display.tables import Table
from classical.display.wording import rows_left, share_text
from classical.errors import InputError
from classical.settings import DEFAULT_WORK_LIMIT
from qam.cli.commands import print_json, show
from qam.cli.inputs import ItemOptions, Jobs, announce
from qam.cli.reading import DataOptions, warnings_as_notes

if TYPE_CHECKING:
    import pandas as pd


BY = Option(help="What a row of the table stands for.")
Confidence = Annotated[float, Option(help="The intervals' confidence.")]

_PANEL = "Running and saving"
_SHOWN_ROWS = 60
_ROWS_AT_ONCE = 10_000
_COMPARISON_NOTE = (
    "A tie of k outcomes counts as 1/k correct. p_value is a paired test against am, down to 1e-12."
)


@dataclass(frozen=True, kw_only=True)
class StudyOptions:
    """Where an experiment runs, and what it writes."""

    out: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="Save finished work and the table here. The same command resumes.",
            rich_help_panel=_PANEL,
        ),
    ] = None
    plot: Annotated[
        Path | None,
        Option(metavar="FILE", help="Draw the table: PNG, SVG or PDF.", rich_help_panel=_PANEL),
    ] = None
    json: Annotated[
        bool, Option("--json", help="Print one JSON object a row.", rich_help_panel=_PANEL)
    ] = False
    scheduler: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Run on this Dask cluster.", rich_help_panel=_PANEL),
    ] = None
    jobs: Jobs = None
    work_limit: Annotated[
        float, Option(help="Steps of exact counting allowed an item.", rich_help_panel=_PANEL)
    ] = DEFAULT_WORK_LIMIT

    def conduct(
        self,
        study: Callable[..., "pd.DataFrame"],
        source: DataOptions,
        items: ItemOptions,
        **settings: Any,
    ) -> None:
        """Read the files, run the study and report its table."""
        from classical.experiments.task import without_column
        from classical.labelling.posing import pose_all

        column = settings.get("group") or settings.get("frequency")
        data = without_column(source.read([column, items.within], items.bins), column, self.out)
        test = items.items(source, data)
        announce(source, pose_all(data, test, **items.keywords()).data)
        self.conduct_on(study, data, test, **items.keywords(), **settings)

    def conduct_on(
        self, study: Callable[..., "pd.DataFrame"], data: object, test: object, **settings: Any
    ) -> None:
        """Run the study on what has been read, and report its table."""
        from classical.display.figures import check_figure_path
        from classical.experiments.task import resumes_format_1

        if self.plot is not None:
            if self.plot.parent == self.out:
                with writing(self.out):
                    expanded(self.out).mkdir(parents=True, exist_ok=True)
            check_figure_path(self.plot)
        if resumes_format_1(self.out):
            echo(f"{self.out} is from release 0.1, and keeps that release's defaults", err=True)
        running = {name: getattr(self, name) for name in ("out", "scheduler", "jobs", "work_limit")}
        tests = [] if test is None else [test]
        with warnings_as_notes():
            table = study(data, *tests, **running, **settings)
        self._report(table)

    def _report(self, table: "pd.DataFrame") -> None:
        if self.plot is not None:  # First, since the reader of the table may leave early.
            from classical.display.figures import detached_figures, save_figure
            from classical.experiments.plots import plot_experiment

            with detached_figures():
                save_figure(plot_experiment(table), self.plot)
        if self.json:
            for rows in _records(table):
                print_json(*(row | {"seed": table.attrs["seed"]} for row in rows))
        else:
            show(_as_text(table))


def _records(table: "pd.DataFrame") -> Iterator[list[dict[Any, Any]]]:
    """Runs of rows as plain values, with None for a gap."""
    for start in range(0, len(table), _ROWS_AT_ONCE):
        rows = table.iloc[start : start + _ROWS_AT_ONCE]
        yield rows.astype(object).where(rows.notna(), None).to_dict("records")


def _as_text(table: "pd.DataFrame") -> Table:
    from classical.results.tallies import get_max_unpredicted_share

    top = table.head(_SHOWN_ROWS).dropna(axis="columns", how="all")
    settings = {**table.attrs["settings"], "seed": table.attrs["seed"]}
    notes = [", ".join(f"{name}={value}" for name, value in settings.items() if value is not None)]
    if "novel_items" in table:
        notes.insert(0, "Novel items have no twin, an exemplar with the same values.")
    if get_max_unpredicted_share(table):
        notes.insert(0, "Accuracy does not count the unpredicted items.")
    if "p_value" in table:
        notes.insert(0, _COMPARISON_NOTE)
    for note in rows_left(len(table) - len(top), "row"):
        notes.insert(0, f"{note}: --json and --out give all")
    return Table(
        title=table.attrs["experiment"].capitalize(),
        columns=list(top.columns),
        rows=list(zip(*(_texts(top[name]) for name in top.columns), strict=True)),
        notes=notes,
    )


def _texts(column: "pd.Series[Any]") -> list[str]:
    fractional = column.dtype.kind == "f"
    if fractional and (column.abs().max() > 10 or (column.dropna() % 1 == 0).all()):
        texts = column.map("{:.8g}".format)
    else:
        texts = column.astype(object).map(share_text if fractional else str)
    return list(texts.where(column.notna(), ""))


def listed(texts: list[str] | None) -> list[str]:
    """The values of an option that is repeated, or lists them between commas."""
    return [part.strip() for text in texts or () for part in text.split(",")]


def numbers[Number: (int, float)](
    option: str, texts: list[str] | None, kind: type[Number]
) -> list[Number] | None:
    """`listed` for numbers, and None where the option was not given."""
    try:
        return [kind(part) for part in listed(texts)] or None
    except ValueError:
        wanted = "whole numbers" if kind is int else "numbers"
        given = ",".join(texts or ())
        raise InputError(f"{option} takes {wanted} between commas, not {given!r}") from None
