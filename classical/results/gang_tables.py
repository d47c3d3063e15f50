"""The gangs of one item or many, as tidy columns and as tables for reading."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.display.columns import Coded, Columns, objects
from classical.display.tables import Table
from classical.display.wording import anchored, counted, share_text, spaced
from classical.kernels.arrays import Ints
from classical.labelling.numbering import number_rows
from classical.results.breakdown import Breakdown, mark_counted_variables, places_in_runs
from classical.results.listing import runs, tables_by_item
from classical.results.naming import (
    POSITIONAL_VARIABLES,
    count_name,
    free_mark,
    named_values,
    row_texts,
    scale_notes,
    short_name,
)

_NAMES_SHOWN = 5


def gang_labels(whole: Breakdown) -> list[str]:
    """Each gang's bit pattern, over the variables that count for its item."""
    is_counted = mark_counted_variables(whole.problems)
    digits = np.where(is_counted[whole.gangs.items], whole.differs + np.uint8(ord("0")), 0)
    lines = np.column_stack([digits, np.full(len(digits), ord("\n"), np.uint8)])
    return lines[lines > 0].tobytes().decode().splitlines()


def gang_contexts(
    whole: Breakdown, gangs: Ints, values: Sequence[Sequence[str | None]]
) -> list[list[Any]]:
    """For each of these gangs, its item's `values`, with a mark where the gang differs."""
    items = whole.gangs.items[gangs]
    marks = objects([free_mark(problem, "*") for problem in whole.problems])[items, np.newaxis]
    return list(np.where(whole.differs[gangs], marks, np.array(values, object)[items]).tolist())


def _join_contexts(whole: Breakdown, gangs: Ints, values: Sequence[Sequence[str]]) -> list[str]:
    """Return each of `gang_contexts` as one line."""
    has_space = any(" " in value for item_values in values for value in item_values)
    return list(map(spaced if has_space else " ".join, gang_contexts(whole, gangs, values)))


def outcome_parts(whole: Breakdown) -> tuple[Ints, Ints, Ints, NDArray[Any]]:
    """Each outcome of each gang: the gang, the outcome's code, its exemplars and their count."""
    outcomes = whole.problem.data.outcome_codes[whole.rows].astype(np.int64)
    firsts, parts = number_rows([whole.gang_of, outcomes])
    counts = np.zeros(len(firsts), whole.exemplars.counts.dtype)
    np.add.at(counts, parts, whole.exemplars.counts)
    return whole.gang_of[firsts], outcomes[firsts], np.bincount(parts), counts


def gang_columns(whole: Breakdown) -> Columns:
    """A tidy table with an entry for each outcome of each gang.

    `gang` is the rank, from 1. `subcontext` is the label after "0b", so that no reader takes it
    for a decimal number.
    """
    gangs, outcomes, sizes, counts = outcome_parts(whole)
    values = [["=" if value is None else value for value in p.values] for p in whole.problems]
    contexts = _join_contexts(whole, np.arange(len(whole.gangs)), values)
    return {
        "gang": Coded((whole.gangs.ranks + 1).tolist(), gangs),
        "subcontext": Coded(["0b" + label for label in gang_labels(whole)], gangs),
        "context": Coded(contexts, gangs),
        "outcome": Coded(whole.problem.data.outcomes, outcomes),
        "exemplars": sizes,
        "count": counts,
        "effect": np.asarray(counts / whole.gangs.totals[whole.gangs.items[gangs]], float),
        "gang_effect": whole.gangs.effects[gangs],
    }


def gang_names(whole: Breakdown, shown: Ints) -> dict[str, list[str]]:
    """What tells these gangs apart: a short context, and the variables in which they differ."""
    variables, names = list(map(anchored, whole.problem.data.variables)), {}
    if len(variables) <= POSITIONAL_VARIABLES:
        values = [[anchored(value or "=") for value in p.values] for p in whole.problems]
        names["context"] = _join_contexts(whole, shown, values)
    masks = whole.differs[shown].tolist()
    names["differs in"] = [", ".join(compress(variables, mask)) or "(nothing)" for mask in masks]
    return names


def gang_tables(whole: Breakdown, top: int) -> list[Table]:
    """For each item, a table of its `top` strongest gangs, or of all with all their exemplars."""
    gangs, shown = whole.gangs, whole.gangs.strongest(top)
    most = _NAMES_SHOWN if top else len(whole.rows)
    cells = gang_names(whole, shown) | {
        "outcomes": _outcome_lists(whole, shown, most),
        count_name(whole.problem): [f"{count:,}" for count in gangs.counts[shown].tolist()],
        "effect": list(map(share_text, gangs.effects[shown].tolist())),
        "exemplars": _exemplar_lists(whole, shown, most),
    }
    titles, notes = [], gangs.notes_on_rest(top, "gang")
    for problem, size, own in zip(whole.problems, gangs.lengths.tolist(), notes, strict=True):
        titles.append(f"Gangs of {problem}: {counted(size, 'gang')}")
        own.append(
            "The item: " + named_values(zip(problem.data.variables, problem.values, strict=True))
        )
        if size and "context" in cells:
            own.append(f"{free_mark(problem, '*')} marks a variable in which a gang differs.")
        own += scale_notes(problem)
    return tables_by_item(gangs, shown, cells, titles, notes)


def _outcome_lists(whole: Breakdown, shown: Ints, most: int) -> list[str]:
    """For each of these gangs, its commonest outcomes with their numbers of exemplars."""
    gangs, outcomes, sizes, _ = outcome_parts(whole)
    order = np.argsort(-sizes, kind="stable")
    entries, lengths = _first_of_each(gangs[order], shown, len(whole.gangs), most)
    names = list(map(anchored, whole.problem.data.outcomes))
    pairs = zip(outcomes[order[entries]].tolist(), sizes[order[entries]].tolist(), strict=True)
    return _lists([f"{names[code]} ({size:,})" for code, size in pairs], lengths, most)


def _exemplar_lists(whole: Breakdown, shown: Ints, most: int) -> list[str]:
    """For each of these gangs, the names of its strongest exemplars."""
    entries, lengths = _first_of_each(whole.gang_of, shown, len(whole.gangs), most)
    names = row_texts(whole.problem.data, whole.rows[entries].tolist(), short_name)
    return _lists(names, lengths, most)


def _first_of_each(gang_of: Ints, shown: Ints, gangs: int, most: int) -> tuple[Ints, Ints]:
    """The first `most` entries of each shown gang, and how many entries each has in all."""
    lengths = np.bincount(gang_of, minlength=gangs)
    kept = np.minimum(lengths[shown], most)
    starts = np.repeat((np.cumsum(lengths) - lengths)[shown], kept)
    return np.argsort(gang_of, kind="stable")[starts + places_in_runs(kept)], lengths[shown]


def _lists(names: Sequence[str], lengths: Ints, most: int) -> list[str]:
    lists = map(", ".join, runs(names, np.minimum(lengths, most)))
    pairs = zip(lists, (lengths - most).tolist(), strict=True)
    return [f"{listed} +{more:,}" if more > 0 else listed for listed, more in pairs]
