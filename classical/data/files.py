"""From a path to a `Dataset`."""

import os
from collections.abc import Iterable

from classical.checks import require_bool, require_choice, require_count
from classical.data.building import Roles, exemplar_fields
from classical.data.dataset import Dataset, Names, Number, warn_of
from classical.data.hints import Hints
from classical.data.items import build_test_set, spare_columns
from classical.data.layout import Layout
from classical.data.opening import open_table
from classical.data.options import DecimalMark, Format, Spellings
from classical.data.stray_rows import refuse_stray_rows
from classical.data.timbl import with_occurrences
from classical.data.values import listed
from classical.errors import InputError

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def read(
    path: str | os.PathLike[str],
    *,
    outcome: str | None = None,
    ignore: Names = None,
    label: str | None = None,
    weight: str | None = None,
    null: Names = None,
    format: Format | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    no_header: bool = False,
    sheet: str | int | None = None,
    skip_lines: int | Iterable[int] = (),
    decimal: DecimalMark | None = None,
    spellings: Spellings | None = None,
    min_weight: Number | None = None,
    max_weight: Number | None = None,
    types: bool = False,
    like: Dataset | None = None,
) -> Dataset:
    """Read exemplars from a file or, with `like=data`, test items for `data`.

    Where a file can be read in two ways, an `InputError` names the option that settles it.

    Args:
        path: A file, or "example:skousen" or "example:english-past".
        outcome: The column to predict. By default, the last that has no other role.
        ignore: One or more columns that are no variables.
        label: A column that names the rows.
        weight: A column of weights. A row of weight k counts as k copies.
        null: The texts that stand for null, in place of "=" and the empty cell.
        format: "table", "csv", "tsv", "xlsx", "arff", "commas" or "nocommas".
        separator: The character between a table's values, or "tab" or "space".
        encoding: The text's encoding, such as "cp1252", where it is not UTF-8 or UTF-16.
        header: Whether a table's first row names its columns.
        no_header: The same as `header=False`.
        sheet: A workbook's sheet, by name or by number from 1.
        skip_lines: Lines to leave out, counted from 1. With 0 among them, lines that look like
            totals or a second header are kept as exemplars.
        decimal: The mark before the decimals of weights, "." or ",".
        spellings: Whether to "merge" or "keep" outcomes such as `1` and `1.0`, and test values
            that match the data's only in another letter case or without a closing full stop.
            "keep" also keeps an ARFF file's .5 apart from its 0.5.
        min_weight: Keep only the rows of at least this weight.
        max_weight: Keep only the rows of at most this weight.
        types: Keep one of each set of identical rows, with weight 1.
        like: The data set whose variables the file's columns are matched with.

    Returns:
        The rows. Its `notes`, which are also given as warnings, name the lines that were left out
        and the columns that seem to want another role.

    Example:
        >>> data = read("example:skousen")
        >>> data.context(0), data.outcome(0)
        (('3', '1', '0'), 'e')
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(
            f"read takes a path, not {type(path).__name__}; Dataset.from_frame takes a frame"
        )
    if like is not None and not isinstance(like, Dataset):
        raise InputError(f"`like=` takes a Dataset, not {type(like).__name__}")
    if format is not None:
        require_choice("format", format, Format)
    require_bool("header", header)
    require_bool("no_header", no_header)
    if header and no_header:
        raise InputError("give `header=` or `no_header=`, not both")
    roles = Roles.of(outcome, ignore, label, weight, null, decimal=decimal, spellings=spellings)
    hints = Hints(
        format=format,
        separator=separator_of(separator),
        encoding=encoding,
        inherited=Layout() if like is None else like.layout,
        header=False if no_header else header,
        sheet=sheet,
        skip_lines=_line_numbers(skip_lines),
        like=like,
        names=roles.names,
        keeps_spellings=(spellings or (like and like.layout.spellings)) == "keep",
        spare_columns=roles.most_columns if like is None else spare_columns(like),
    )
    data = read_rows(os.fspath(path), hints, roles).selected(min_weight, max_weight, types)
    warn_of(data.notes)
    return data


def read_rows(source: str, hints: Hints, roles: Roles) -> Dataset:
    """All the rows of a file: exemplars or, given `hints.like`, test items."""
    table, like = open_table(source, hints), hints.like
    if table.origin.format in ("table", "xlsx"):
        table = with_occurrences(table, roles, like)
        if like is None and 0 not in hints.skip_lines:
            refuse_stray_rows(table)
    if like is None:
        return Dataset(**exemplar_fields(table, roles))
    test = build_test_set(table, like, roles)
    foreign = test.outcomes and set(test.outcomes).isdisjoint(like.outcomes)
    if foreign and test.layout.spellings != "keep":
        raise InputError(
            f"{source}: none of its outcomes ({listed(test.outcomes, 5)}) is among the data's "
            f'({listed(like.outcomes, 5)}). If that is as meant, give `spellings="keep"`'
        )
    return test


def separator_of(option: str | None) -> str | None:
    """The character that the option `separator=` names."""
    if option is None:
        return None
    separator = _SEPARATOR_NAMES.get(str(option).lower(), str(option))
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"`separator=` is one character, tab or space, not {option!r}")
    return separator


def _line_numbers(option: int | Iterable[int]) -> frozenset[int]:
    lines = list(option) if isinstance(option, Iterable) else [option]
    for line in lines:
        require_count("skip_lines", line, least=0)
    return frozenset(lines)
