"""The first rows of a data set, as it is printed."""

from collections.abc import Mapping, Sequence

import numpy as np

from classical.data.columns import Column
from classical.data.layout import Layout
from classical.data.values import listed
from classical.display.tables import Table
from classical.display.wording import counted

_SHOWN_ROWS = 5
_SHOWN_WIDTH = 100


def preview(
    columns: Mapping[str, Column],
    variables: Sequence[str],
    layout: Layout,
    length: int,
    notes: Sequence[str],
) -> Table:
    """As many variables as fit, between the label and the outcome."""
    cells = {
        name: [name, *("=" if c is None else c for c in column.take(slice(_SHOWN_ROWS)).cells())]
        for name, column in columns.items()
    }
    before = [name for name in [layout.label] if name is not None and name in cells]
    after = [name for name in (layout.outcome, layout.weight) if name and name in cells]
    widths = [max(map(len, cells[name])) + 2 for name in (*before, *after, *variables)]
    fitting = max(1, sum(np.cumsum(widths) <= _SHOWN_WIDTH) - len(before) - len(after))
    shown = [*before, *variables[:fitting], *after]
    names, *rows = zip(*(cells[name] for name in shown), strict=True)
    hidden = {"more row": length - len(rows), "more variable": len(variables) - fitting}
    left = " and ".join(counted(n, noun) for noun, n in hidden.items() if n > 0)
    below = [f"... {left}"] if left else []
    outcomes = [] if layout.outcome is None else _commonest_first(columns[layout.outcome])
    if outcomes:
        below.append(f"Outcomes, commonest first: {listed(outcomes, most=5)}")
    sizes = {"row": length, "variable": len(variables), "outcome": len(outcomes)}
    title = "Dataset: " + ", ".join(counted(n, noun) for noun, n in sizes.items())
    return Table(title=title, columns=names, rows=rows, notes=[*below, *notes])


def _commonest_first(column: Column) -> list[str]:
    counts = np.bincount(column.codes % len(column.texts), minlength=len(column.texts))
    ranked_codes = np.argsort(-counts, kind="stable").tolist()
    return [text for code in ranked_codes if (text := column.texts[code])]
