"""The values and outcomes of a test set that no exemplar has."""

import numpy as np
from numpy.typing import NDArray

from classical.data.columns import Column
from classical.data.dataset import Dataset
from classical.data.values import listed, quote
from classical.display.wording import counted, first_few
from classical.kernels.arrays import Ints

_SHOWN = 5


def notes_on_unseen(data: Dataset, test: Dataset, rows: Ints) -> list[str]:
    """Sentences that count the values and outcomes of these rows of `test` that `data` lacks.

    Nulls, unknown outcomes and exemplars of weight 0 do not count.
    """
    present, items = data.weights > 0, counted(len(rows), "item")
    notes, values, has_value = [], [], np.zeros(len(rows), np.bool_)
    for v, name in enumerate(data.variables):
        known = Column(data.values[v], data.codes[v][present])
        texts, holders = _lacking(known, Column(test.values[v], test.codes[v][rows]))
        has_value |= holders
        values += [f"{name} {quote(text)}" for text in texts]
    if values:
        notes.append(
            f"No exemplar has {counted(len(values), 'value')} found in "
            f"{has_value.sum():,} of {items}: {first_few(values, len(values), _SHOWN)}."
        )
    outcomes, has_outcome = _lacking(
        data.get_outcome_column().take(present),
        test.get_outcome_column().take(rows),
    )
    if outcomes:
        notes.append(
            f"No exemplar has the outcome of {has_outcome.sum():,} of {items}: "
            f"{listed(outcomes, _SHOWN)}."
        )
    return notes


def _lacking(known: Column, column: Column) -> tuple[tuple[str, ...], NDArray[np.bool_]]:
    """The texts of `column` that `known` lacks, and whether each row holds one."""
    column, seen = column.compact(), {None, *known.compact().texts}
    lacking = [text not in seen for text in column.texts]
    texts = tuple(str(text) for text in column.texts if text not in seen)
    return texts, np.array(lacking, np.bool_)[column.codes]
