"""Lists of lemmas, with their forms and paradigm cells, from a file or from memory."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from classical.checks import require_bool
from classical.data.building import Roles, coded_fields, layout_of, require_rows
from classical.data.columns import Column, RawTable, match_name, name_key, require_name
from classical.data.dataset import Dataset, warn_of
from classical.data.files import separator_of
from classical.data.frames import labelled_table
from classical.data.hints import Hints
from classical.data.layout import Layout
from classical.data.opening import open_table
from classical.data.values import as_texts, listed, quote
from classical.errors import InputError
from classical.words.alignment import longest_match

ROLES = ("lemma", "form", "cell")

_KNOWN_NAMES = {
    "lemma": ("lemma", "base", "verb", "noun", "word", "infinitive", "present", "singular"),
    "form": ("form", "inflected", "past", "plural"),
    "cell": ("cell", "tag", "tags", "features", "msd"),
}
_SPARE_COLUMNS = 1000


def read_words(
    source: Any,
    *,
    columns: str | Sequence[str] | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    sheet: str | int | None = None,
    like: Dataset | None = None,
) -> Dataset:
    """Read pairs of a lemma and its form or, with `like=pairs`, words to inflect.

    Args:
        source: A file, a frame, or a list of rows. With no header, a row is a lemma, a form and,
            if there are cells, a paradigm cell. Words to inflect need no form.
        columns: The names of the columns with the lemma, the form and, optionally, the cell, as a
            list or between commas. Needed where a wider table does not use those three names.
        separator, encoding, header, sheet: As in `classical.read`.
        like: The pairs from which the words will be inflected.

    Returns:
        A data set with the columns `lemma`, `form` and, if given, `cell`, and the source's others.

    Example:
        >>> read_words([("sing", "sang"), ("walk", "walked")]).column("form")
        ('sang', 'walked')
    """
    require_bool("header", header)
    names = [name.strip() for entry in as_texts(columns) for name in entry.split(",")]
    if names and len(names) not in (2, 3):
        raise InputError("`columns=` names the lemma's, the form's and, optionally, the cell's")
    if isinstance(source, Dataset) and source.variables in (ROLES[:1], ROLES[::2]):
        return source
    if isinstance(source, str | os.PathLike):
        hints = Hints(
            separator=separator_of(separator), encoding=encoding, header=header, sheet=sheet
        )
        table = _file(os.fspath(source), hints, names, like)
    else:
        table = _in_memory(source)
    require_rows(table)
    words = _dataset(table, _find_roles(table, names, like), like)
    warn_of(words.notes)
    return words


def _file(source: str, hints: Hints, names: list[str], like: Dataset | None) -> RawTable:
    hints = replace(
        hints,
        format=None if source.lower().endswith(".arff") else "table",
        inherited=Layout() if like is None else like.layout,
        splits_at_spaces=like is None or like.layout.separator == " ",
        spare_columns=_SPARE_COLUMNS,
        is_header=partial(_is_header, names, like),
    )
    return open_table(source, hints)


def _in_memory(source: Any) -> RawTable:
    if isinstance(source, Dataset):
        coded = source.coded_columns()
        return RawTable(
            source=source.layout.source, names=tuple(coded), columns=tuple(coded.values())
        )
    has_columns = hasattr(source, "keys") or hasattr(source, "columns")
    if isinstance(source, Iterable) and not has_columns:
        source = [[row] if isinstance(row, str) else row for row in source]
    return labelled_table(source, source="the list of words", spare_columns=_SPARE_COLUMNS)


def _is_header(
    names: list[str], like: Dataset | None, row: list[str], below: list[Column]
) -> bool | None:
    """Whether a first row names the columns, or None if it cannot be told."""
    keys = [name_key(cell) for cell in row]
    if {"lemma", *map(name_key, names)}.intersection(keys):
        return True
    tagged = len(row) == 3 and (";" in row[2] or row[2] in below[2].texts)
    if len(row) == 1 or tagged or row[-1] in _cells_of(like):
        return False
    known = [any(key in usual for usual in _KNOWN_NAMES.values()) for key in keys]
    if 2 * longest_match(row[0], row[1])[2] >= len(row[0]) > 0 and not all(known):
        return False  # A word and its form.
    return True if sum(known) > 1 else None


def _cells_of(pairs: Dataset | None) -> list[str]:
    return [] if pairs is None else [cell for cells in pairs.values[1:] for cell in cells if cell]


def _find_roles(table: RawTable, names: list[str], like: Dataset | None) -> dict[str, str]:
    """The column for each role that the table has."""
    wanted = ROLES if like is None or "cell" in like.variables else ROLES[:2]
    free = [name for name in table.names if name not in table.aside or name == table.label]
    if names and like is None:
        return {r: require_name(free, n, table.source) for r, n in zip(wanted, names, strict=False)}
    if table.named:
        given = dict(zip(ROLES, names, strict=False))
        found = {role: _named(free, role, given.get(role)) for role in wanted}
        roles = {role: name for role, name in found.items() if name is not None}
        if "lemma" in roles and ("form" in roles or like is not None):
            return roles
    least, most = 2 if like is None else 1, 2 if table.named else len(wanted)
    if not least <= len(free) <= most:
        raise InputError(
            f"{table.source} has the columns {listed(free)}: name those with the lemma, "
            'the form and any cell, as in `columns="lemma,form,cell"`'
        )
    lacks_form = like is not None and len(wanted) == 3 and len(free) == 2
    return dict(zip(ROLES[::2] if lacks_form else wanted, free, strict=False))


def _named(columns: Sequence[str], role: str, given: str | None) -> str | None:
    names = (match_name(columns, name) for name in (given, *_KNOWN_NAMES[role]) if name)
    return next((name for name in names if name is not None), None)


def _dataset(table: RawTable, roles: dict[str, str], like: Dataset | None) -> Dataset:
    if "cell" not in roles and (cells := listed(_cells_of(like), 5)):
        raise InputError(f"{table.source} gives no paradigm cell, and the pairs have {cells}")
    for role in (role for role in roles if like is None or role != "form"):
        if (empty := table[roles[role]].holds({None, ""})).any():
            raise InputError(f"{table.place(int(empty.argmax()))}: the {role} is empty")
    columns = {role: table[name] for role, name in roles.items()}
    columns.setdefault("form", Column([None], np.zeros(len(table), np.int32)))
    columns |= {n: table[n] for n in table.names if n not in columns and n not in roles.values()}
    table = replace(table, names=tuple(columns), columns=tuple(columns.values()))
    given = Roles(outcome="form", label="lemma", null=("",), spellings="keep")
    variables = ROLES[::2] if "cell" in roles else ROLES[:1]
    return Dataset(**coded_fields(table, layout_of(table, given), variables))


def typed_words(lemmas: str | Iterable[str], cell: str | None, like: Dataset) -> Dataset:
    """Lemmas that were named one by one, all in one cell."""
    cells = _cells_of(like)
    if cell is not None and not cells:
        raise InputError(f"`cell=` is {quote(cell)}, but the pairs have no paradigm cells")
    if cell is None and len(cells) > 1:
        raise InputError(f"name the paradigm cell with `cell=`; the pairs have {listed(cells, 8)}")
    words = as_texts(lemmas)
    if not all(words) or not words:
        raise InputError("`item=` is an empty lemma")
    columns = {"lemma": words} | ({"cell": [cell or cells[0]] * len(words)} if cells else {})
    return read_words(columns, like=like)
