"""The options that say how to read a data file."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated, Any, get_args

from typer import Argument, Option, echo

from classical.data.options import DecimalMark, Format, Spellings
from classical.display.wording import printable
from classical.errors import InputError
from qam.cli.flags import with_flags

if TYPE_CHECKING:
    from classical.data.dataset import Dataset


def _option(*flags: str, help: str, metavar: str | None = None, default: str | bool = False) -> Any:
    return Option(
        *flags, help=help, metavar=metavar, show_default=default, rich_help_panel="Reading files"
    )


FileFormat = Annotated[Format | None, _option(help="The file's format.", default="detected")]
Separator = Annotated[
    str | None,
    _option(help="What stands between values: a character, tab or space.", default="detected"),
]
Encoding = Annotated[
    str | None, _option(help="The text's encoding, such as cp1252.", default="UTF-8 or UTF-16")
]
TestEncoding = Annotated[
    str | None, _option(help="The --test file's encoding.", default="UTF-8, or else --encoding")
]
Header = Annotated[
    bool | None,
    _option("--header/--no-header", help="Whether a table names its columns.", default="detected"),
]
Sheet = Annotated[
    str | None, _option(help="A workbook's sheet, by name or number from 1.", metavar="NAME")
]
TestSheet = Annotated[str | None, _option(help="The sheet of the --test workbook.", metavar="NAME")]


@dataclass(frozen=True, kw_only=True)
class DataOptions:
    """A data file and how to read it."""

    data: Annotated[str, Argument(help="A file of exemplars, or example:NAME.")]
    outcome: Annotated[
        str | None, _option(help="The column to predict.", metavar="COL", default="the last")
    ] = None
    ignore: Annotated[
        list[str] | None, _option(help="A column to leave out. Repeatable.", metavar="COL")
    ] = None
    label: Annotated[
        str | None, _option(help="A column that names exemplars and is no variable.", metavar="COL")
    ] = None
    weight: Annotated[
        str | None, _option(help="A column of weights, such as frequencies.", metavar="COL")
    ] = None
    min_weight: Annotated[
        str | None, _option(help="Keep exemplars of at least this weight.", metavar="NUMBER")
    ] = None
    max_weight: Annotated[
        str | None, _option(help="Keep exemplars of at most this weight.", metavar="NUMBER")
    ] = None
    types: Annotated[
        bool, _option("--types", help="Count identical exemplars once, with weight 1.")
    ] = False
    null: Annotated[
        list[str] | None,
        _option(
            help="A text that stands for null, in place of the default list. Repeatable.",
            metavar="TEXT",
            default="= and an empty cell; in ARFF also ?",
        ),
    ] = None
    format: FileFormat = None
    separator: Separator = None
    encoding: Encoding = None
    test_encoding: TestEncoding = None
    header: Header = None
    sheet: Sheet = None
    test_sheet: TestSheet = None
    skip_lines: Annotated[
        list[int] | None,
        _option(
            help="A line to leave out, counted from 1. Repeatable. "
            "0 keeps the lines that look like totals or a second header.",
            metavar="N",
        ),
    ] = None
    decimal: Annotated[
        DecimalMark | None, _option(help="The decimal mark of weights.", default="detected")
    ] = None
    spellings: Annotated[
        Spellings | None,
        _option(
            help="What to do with outcomes such as 1 and 1.0, and with test values that match "
            "only in another letter case or without a closing full stop. "
            "With keep, an ARFF file's .5 and 0.5 stay apart too.",
            default="stop",
        ),
    ] = None

    def read(self, settled: Iterable[str | None] = (), bins: int | None = None) -> "Dataset":
        """The exemplars. Columns that are `settled` otherwise, or cut in `bins`, need no note."""
        from classical.data.bins import measurements
        from classical.data.evidence import without_notes_on

        options: dict[str, Any] = asdict(self)
        options |= {"null": self.null or None, "skip_lines": self.skip_lines or ()}
        del options["data"], options["test_sheet"], options["test_encoding"]
        data = _quietly_read(self.data, **options)
        cut = [] if bins is None else [data.variables[v] for v in measurements(data, bins)]
        data = replace(data, notes=without_notes_on(data.notes, filter(None, [*settled, *cut])))
        show_notes(data.notes)
        return data

    def read_test(self, path: str, data: "Dataset") -> "Dataset":
        """The items in a test file, lined up with `data`."""
        suffix = PurePath(path).suffix.lower()
        own_format = suffix[1:] in get_args(Format) and not self.data.lower().endswith(suffix)
        with as_test_options():
            test = _quietly_read(
                path,
                like=data,
                format=None if own_format else self.format,
                separator=None if own_format else self.separator,
                encoding=self.test_encoding,
                header=self.header,
                sheet=self.test_sheet,
            )
        show_notes(test.notes)
        return test


def show_notes(notes: Iterable[str]) -> None:
    """Print the notes of a reading on standard error."""
    for note in notes:
        echo(f"Note: {printable(with_flags(note))}", err=True)


@contextmanager
def as_test_options() -> Iterator[None]:
    """Make an error in a test file name that file's own flags."""
    try:
        yield
    except InputError as error:
        raise InputError(re.sub("`(sheet|encoding)=", r"`test_\1=", str(error))) from None


@contextmanager
def quietly() -> Iterator[None]:
    """Hold back the warnings that repeat a reading's notes, which commands print themselves."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        yield


@contextmanager
def warnings_as_notes() -> Iterator[None]:
    """Print what the library warns of in the way of the other notes."""
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        yield
    show_notes(dict.fromkeys(str(warning.message) for warning in caught))


def _quietly_read(path: str, **options: Any) -> "Dataset":
    from classical.data.files import read

    with quietly():
        return read(path, **options)
