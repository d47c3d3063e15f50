"""`qam inflect`: from pairs of words to the forms of other words."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from classical.display.files import output_path, require_writable
from classical.display.tables import Table
from classical.display.wording import TOP
from classical.errors import InputError
from classical.words.choices import HoldOut, PartName
from qam.cli.commands import command, print_json, show
from qam.cli.inputs import Jobs, Json, parse_rows
from qam.cli.reading import quietly, show_notes
from qam.cli.word_files import WORDS_PANEL, WordOptions

if TYPE_CHECKING:
    from classical.words.forms import Inflection

_SHOWING = "Showing and saving"


def _saved(help: str) -> Any:
    return Option(metavar="FILE.csv", help=help, rich_help_panel=_SHOWING)


@command
def inflect(
    source: WordOptions,
    item: Annotated[
        list[str] | None,
        Option(metavar="LEMMA", help="A word to inflect. Repeatable.", rich_help_panel=WORDS_PANEL),
    ] = None,
    cell: Annotated[
        str | None, Option(metavar="TAG", help="The cell of --item.", rich_help_panel=WORDS_PANEL)
    ] = None,
    rows: Annotated[
        str | None,
        Option(help="Only these words, by lemma or counted from 0.", rich_help_panel=WORDS_PANEL),
    ] = None,
    hold_out: Annotated[
        HoldOut | None,
        Option(
            help="In leave-one-out, hide the word's whole lemma, or its form alone.",
            show_default="lemma",
            rich_help_panel=WORDS_PANEL,
        ),
    ] = None,
    spaced: Annotated[
        bool | None,
        Option("--spaced/--no-spaced", help="Spaces set sounds apart.", show_default="detected"),
    ] = None,
    linear: Annotated[bool, Option("--linear", help="Count occurrences, not pointers.")] = False,
    analogical_set: Annotated[
        bool,
        Option("--analogical-set", help="Show each part's exemplars.", rich_help_panel=_SHOWING),
    ] = False,
    gangs: Annotated[
        bool, Option("--gangs", help="Show each part's gangs.", rich_help_panel=_SHOWING)
    ] = False,
    top: Annotated[
        int, Option(min=0, help="Rows in a table, or 0 for all.", rich_help_panel=_SHOWING)
    ] = TOP,
    out: Annotated[Path | None, _saved("Save every form with its probability.")] = None,
    coded: Annotated[Path | None, _saved("Save the pairs as variables and changes.")] = None,
    coded_test: Annotated[Path | None, _saved("Save --test or --item in the same way.")] = None,
    part: Annotated[
        PartName, Option(help="The outcome of the coded tables.", rich_help_panel=_SHOWING)
    ] = "whole",
    json: Json = False,
    jobs: Jobs = None,
) -> None:
    """Predict the forms of words from a list of word pairs."""
    from classical.data.formats.csv_writer import write_csv
    from classical.words import inflecting
    from classical.words.reading import typed_words

    pairs, test = source.read()
    _check_outputs([path for path in (out, coded, coded_test) if path is not None])
    if coded_test is not None and test is None and not item:
        raise InputError("--coded-test needs words: give --test or --item")
    picked = None if rows is None else parse_rows(rows)
    with quietly():
        results = inflecting.inflect(
            pairs, test, item=item or None, cell=cell, rows=picked, hold_out=hold_out,
            spaced=spaced, linear=linear, jobs=jobs, progress=True,
        )  # fmt: skip
    if out is not None:
        write_csv(results.to_frame(), out)
    for path, words in (
        (coded, None),
        (coded_test, typed_words(item, cell, pairs) if item else test),
    ):
        if path is not None:
            write_csv(
                inflecting.code_words(pairs, words, part=part, spaced=spaced).to_frame(), path
            )

    explained = [name for name, on in (("analogical_set", analogical_set), ("gangs", gangs)) if on]
    if json:
        show_notes(results.notes)
        print_json(*(result.to_dict() | _reasons(result, explained, top) for result in results))
    elif item or rows or explained or len(results) == 1:
        show_notes(results.notes)
        for result in results:
            show(*result.tables(top=top), *_reason_tables(result, explained, top))
    else:
        show(*results.tables(top=top))


def _check_outputs(paths: list[Path]) -> None:
    if len({output_path(path).resolve() for path in paths}) < len(paths):
        raise InputError("--out, --coded and --coded-test each need a file of their own")
    for path in paths:
        require_writable(path, [".csv"])


def _listings(result: "Inflection", explained: list[str]) -> Iterator[tuple[str, str, Any]]:
    """For each part of the likeliest form: its name, what is listed, and the listing."""
    for part, prediction in result.parts().items() if explained and result.forms else ():
        yield from ((part, name, getattr(prediction, name)) for name in explained)


def _reasons(result: "Inflection", explained: list[str], top: int) -> dict[str, Any]:
    reasons: dict[str, Any] = {name: {} for name in explained}
    for part, name, listing in _listings(result, explained):
        frame = listing.to_frame()
        reasons[name][part] = frame.head(top or len(frame)).to_dict("records")
    return reasons


def _reason_tables(result: "Inflection", explained: list[str], top: int) -> Iterator[Table]:
    for part, _, listing in _listings(result, explained):
        table = listing.table(top=top)
        yield replace(table, title=f"For the {part}: {table.title}")
