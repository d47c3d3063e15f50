"""Tidy tables as CSV files, in which text stays text and integers stay whole."""

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from classical.data.spreadsheets import FORMULA_STARTS, protect_cell
from classical.display.columns import Columns, as_coded, objects
from classical.display.files import PathName, write_atomically

if TYPE_CHECKING:
    import pandas as pd

_BOM = "\ufeff"  # Without it, Excel garbles IPA.
_UNSAFE_STARTS = {"", *FORMULA_STARTS}


def csv_rows(columns: Columns) -> tuple[bytes, bytes]:
    """How a file of these columns starts, and their rows."""
    return (_BOM + ",".join(_fields(list(columns))) + "\r\n").encode(), _lines(columns).encode()


@contextmanager
def csv_file(path: Path) -> Iterator[Callable[[tuple[bytes, bytes]], object]]:
    """Open a CSV file, and yield a function that appends what `csv_rows` gives."""
    with path.open("wb") as file:
        yield lambda rows: file.writelines(rows[1:] if file.tell() else rows)


def write_csv(frame: "pd.DataFrame", path: PathName) -> None:
    """Write a frame's columns, without its index."""
    plain = frame.astype(object).where(frame.notna(), None)
    columns = {str(name): column.tolist() for name, column in plain.items()}
    with write_atomically(path) as draft:
        draft.write_bytes(b"".join(csv_rows(columns)))


def first_csv_rows(path: Path, count: int) -> list[list[Any]]:
    """The first rows of a file that `csv_file` could have written, and none of any other."""
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        try:
            return list(islice(csv.reader(file), count)) if file.read(1) == _BOM else []
        except csv.Error:
            return []


def _lines(columns: Columns) -> str:
    """The rows as text. The csv module would format each value anew, at five times the cost."""
    coded = [as_coded(cells) for cells in columns.values()]
    # Neighbours with the same codes, such as an exemplar's row and its label, are joined once.
    runs = [list(run) for _, run in groupby(coded, key=lambda column: id(column.codes))]
    pieces = np.empty((len(coded[0].codes), len(runs)), object)
    for place, run in enumerate(runs):
        texts = objects(list(map(",".join, zip(*(_fields(c.values) for c in run), strict=True))))
        pieces[:, place] = (texts + ("\r\n" if run is runs[-1] else ","))[run[0].codes]
    return "".join(pieces.ravel().tolist())


def _fields(values: Sequence[Any]) -> Sequence[str]:
    """The values as fields. Most columns need no care, which is found out for all at once."""
    kinds = set(map(type, values))
    if kinds <= {int, float, type(None)}:
        return ["" if value is None else repr(value) for value in values]
    if kinds == {str} and not _needs_quotes("".join(values)):
        return [_field(text) if text[:1] in _UNSAFE_STARTS else text for text in values]
    return list(map(_field, values))


def _needs_quotes(text: str) -> bool:
    return "," in text or '"' in text or "\n" in text or "\r" in text


def _field(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"  # The one spelling that R and pandas both take.
    if value is None:
        return ""
    text = protect_cell(value) if isinstance(value, str) else str(value)
    return '"' + text.replace('"', '""') + '"' if _needs_quotes(text) else text
