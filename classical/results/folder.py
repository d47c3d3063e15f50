"""The folder that `--out` fills with tables. It holds one run's tables, and spares other files."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, get_args

from classical.checks import require_choice
from classical.data.formats.csv_writer import csv_file, csv_rows, first_csv_rows
from classical.data.formats.xlsx_writer import first_xlsx_rows, xlsx_files
from classical.display.columns import Columns
from classical.display.files import (
    PathName,
    expanded,
    lock_directory,
    output_path,
    write_atomically,
    writing,
)
from classical.display.options import TableFormat, TableName
from classical.errors import InputError
from classical.labelling.problems import Batch
from classical.parallel import worker_count
from classical.results.facts import Facts, describe
from classical.results.scored_batch import ScoredBatch
from classical.results.tidy import EXPLAINED, PROBABILITY_PREFIX, tidy_columns

FORMAT_VERSION = 1

_HEADERS = {
    "settings": "setting value",
    "predictions": "item item_label context expected verdict outcome score probability winner",
    "wide": "item item_label expected predicted verdict",
    "analogical_sets": "item item_label row label context outcome gang count effect",
    "gangs": "item item_label gang subcontext context outcome exemplars count effect gang_effect",
}
"""The columns of format 1, by which an earlier run's files are told from a user's own."""


@dataclass(frozen=True)
class TableWriter:
    """The open files of a run, by table, and the function that encodes their rows."""

    files: Mapping[TableName, Callable[[Any], object]]
    prepare_part: Callable[[ScoredBatch], list[Any]]

    @property
    def explained(self) -> bool:
        """Whether a table needs each item's exemplars."""
        return any(table in EXPLAINED for table in self.files)

    def add(self, prepared: list[Any]) -> None:
        """Append the rows of the next items."""
        for add_rows, rows in zip(self.files.values(), prepared, strict=True):
            add_rows(rows)


@contextmanager
def table_writer(
    folder: PathName,
    batch: Batch,
    *,
    format: TableFormat = "csv",
    tables: TableName | Iterable[TableName] | None = None,
    seed: int | None = None,
    facts: Facts | None = None,
    jobs: int | None = None,
) -> Iterator[TableWriter]:
    """Yield a writer for the batch's results. No file changes until all are complete.

    A `seed` adds the outcome that is selected at random.

    Raises:
        InputError: Another run is writing to `folder`, or a table would replace a user's file.
    """
    require_choice("format", format, TableFormat)
    requested = [tables] if isinstance(tables, str) else list(tables or get_args(TableName))
    for table in requested:
        require_choice("tables", table, TableName)
    requested = list(dict.fromkeys(requested))
    if not batch:
        raise InputError("there is no item to write tables for")
    directory = expanded(folder)
    paths = {name: output_path(directory / f"{name}.{format}") for name in (*requested, "settings")}
    with writing(folder), lock_directory(directory), ExitStack() as stack:
        earlier_paths = _find_earlier_tables(directory)
        for path in reversed(paths.values()):
            if path.exists() and path not in earlier_paths:
                raise InputError(
                    f"{path} is not a table from an earlier run, so it is kept: "
                    "move it, or name another folder"
                )
        # The drafts are renamed in reverse order, after every earlier table is removed. A kill at
        # any point thus leaves the tables of one run, with the settings that identify them.
        drafts = {name: stack.enter_context(write_atomically(path)) for name, path in paths.items()}
        with writing(folder), ExitStack() as open_files:
            files: Mapping[str, Callable[[Any], object]]
            encode: Callable[[Columns], Any] = dict if format == "xlsx" else csv_rows
            if format == "xlsx":
                files = open_files.enter_context(xlsx_files(drafts, directory, worker_count(jobs)))
            else:
                files = {name: open_files.enter_context(csv_file(drafts[name])) for name in drafts}
            settings = {"format_version": str(FORMAT_VERSION)}
            settings |= describe(batch[0], len(batch), facts)
            files["settings"](encode({"setting": list(settings), "value": list(settings.values())}))
            prepare = partial(_encode_tables, requested, encode, seed)
            yield TableWriter({table: files[table] for table in requested}, prepare)
        for path in reversed(earlier_paths):
            # A table that is written again keeps its symbolic link.
            (path.resolve() if path in paths.values() else path).unlink(missing_ok=True)


def _encode_tables(
    tables: list[TableName], encode: Callable[[Columns], Any], seed: int | None, part: ScoredBatch
) -> list[Any]:
    """Return these items' rows of each table, as its file takes them."""
    return [encode(tidy_columns(part, table, seed)) for table in tables]


def _find_earlier_tables(directory: Path) -> list[Path]:
    """List the tables that a run wrote in any format, each format's settings first.

    They have our columns, and lie beside their settings.

    Raises:
        InputError: One of them is an input.
    """
    earlier_paths = []
    for format in get_args(TableFormat):
        paths = [directory / f"{name}.{format}" for name in _HEADERS]
        if _is_table(paths[0]):
            earlier_paths += [output_path(path) for path in paths if _is_table(path)]
    return earlier_paths


def _is_table(path: Path) -> bool:
    if not path.is_file():
        return False
    name = path.stem
    rows = (first_csv_rows if path.suffix == ".csv" else first_xlsx_rows)(path, 2)
    own = _HEADERS[name].split()
    if not rows or rows[0][: len(own)] != own:
        return False
    further = rows[0][len(own) :]
    if name == "settings":
        return not further and [row[:1] for row in rows[1:]] == [["format_version"]]
    if name == "wide":
        return bool(further) and str(further[-1]).startswith(PROBABILITY_PREFIX)
    return not further or (name, further) == ("predictions", ["selected"])
