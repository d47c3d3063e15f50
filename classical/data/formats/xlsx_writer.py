"""Tidy tables as xlsx files of one sheet, in which text stays text and integers stay whole."""

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from classical.data.spreadsheets import WORKBOOK_KEYWORD
from classical.display.columns import Coded, Columns, as_coded
from classical.display.files import reserve_draft
from classical.errors import LimitError
from classical.parallel import run_on_workers

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_TEXT = 32_767

_EXACT_BELOW = 10**15  # A spreadsheet keeps 15 digits of a number, so longer ones are text.
_ROWS_FOR_A_PROCESS = 50_000


@contextmanager
def xlsx_files(
    paths: Mapping[str, Path], output_directory: Path, workers: int
) -> Iterator[dict[str, Callable[[Columns], None]]]:
    """Open a workbook for each table. The slow writing waits until all are known to fit."""
    sheets = [_Sheet(name, path) for name, path in paths.items()]
    yield {sheet.name: sheet.add for sheet in sheets}
    long_sheet_count = sum(sheet.rows > _ROWS_FOR_A_PROCESS for sheet in sheets)
    with reserve_draft(output_directory) as scratch:
        scratch.mkdir()
        calls = (partial(sheet.write_workbook, scratch) for sheet in sheets)
        list(run_on_workers(calls, max(1, min(long_sheet_count, workers)), local=True))


def first_xlsx_rows(path: Path, count: int) -> list[list[Any]]:
    """The first rows of a file that `xlsx_files` could have written, and none of any other."""
    from python_calamine import CalamineError, load_workbook

    try:
        with load_workbook(path) as book:
            if book.sheet_names != [path.stem]:
                return []
            sheet = book.get_sheet_by_index(0, load_merged_cells=False)
            return list(sheet.to_python(nrows=count))
    except CalamineError:
        return []


@contextmanager
def _no_collection() -> Iterator[None]:
    """Looking for garbage among millions of live cells would take a fifth of the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class _Sheet:
    """A table that is gathered in parts, and then written."""

    def __init__(self, name: str, path: Path) -> None:
        self.name, self.rows, self._path = name, 0, path
        self._parts: list[list[Coded]] = []

    def add(self, columns: Columns) -> None:
        if not self._parts:
            self.rows = 1
            self._parts.append([as_coded([name]) for name in columns])
        self._parts.append([as_coded(cells) for cells in columns.values()])
        self.rows += len(self._parts[-1][0].codes)
        if self.rows > MAX_ROWS or len(columns) > MAX_COLUMNS:
            raise LimitError(
                f"the {self.name} table is larger than the {MAX_ROWS:,} rows and {MAX_COLUMNS:,} "
                "columns that a sheet holds: write CSV, or pick fewer items with `rows=`"
            )

    @_no_collection()
    def write_workbook(self, scratch: Path) -> None:
        from xlsxwriter import Workbook
        from xlsxwriter.exceptions import FileCreateError

        # In constant memory, text goes inside its cell, where R's openxlsx reads < as "&lt;".
        values = (value for part in self._parts for column in part for value in column.values)
        text = "".join(value for value in values if isinstance(value, str))
        plain = not any(sign in text for sign in "<>&")
        book = Workbook(self._path, {"constant_memory": plain, "tmpdir": str(scratch)})
        book.set_properties({"keywords": WORKBOOK_KEYWORD})
        sheet = book.add_worksheet(self.name)
        as_text = book.add_format({"num_format": "@"})  # "+a" stays text even when it is edited.
        for row, cells in enumerate(self._rows()):
            for column, value in enumerate(cells):
                if value is None:
                    continue
                if isinstance(value, bool):
                    sheet.write_boolean(row, column, value)
                elif not isinstance(value, str) and value < _EXACT_BELOW:
                    sheet.write_number(row, column, value)
                elif sheet.write_string(row, column, str(value), as_text):  # It was cut short.
                    raise LimitError(f"a cell of a sheet holds {MAX_TEXT:,} characters: write CSV")
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The system's own error, such as a full disk.

    def _rows(self) -> Iterator[Sequence[Any]]:
        for part in self._parts:
            yield from zip(*(column.tolist() for column in part), strict=True)
