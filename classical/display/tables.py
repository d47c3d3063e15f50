"""One description of a result, shown in a terminal, in Jupyter and in reports."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape

from classical.display.wording import anchored, printable

STYLE = (
    ".am h4{margin:1.1em 0 .3em}.am p{margin:.3em 0;opacity:.8}.am{overflow-x:auto}"
    ".am table{border-collapse:collapse;font-variant-numeric:tabular-nums}"
    ".am.am td,.am.am th{padding:.15em .6em;text-align:left;vertical-align:top}"
    ".am th{border-bottom:1px solid #888}.am.am .n{text-align:right;white-space:nowrap}"
    ".am i{display:inline-block;height:.7em;background:#0072b2}"
)
"""The CSS for `Table.html`. Doubled classes outrank Jupyter's own rules for tables."""

_FIGURES = re.compile(r"(?:(?:-?+\d[\d,]*+(?:\.\d++)?+(?:e[-+]\d++)?+%?+|n/a)?+\n)*+")
_BAR_PIXELS = 100
_BARS = [f'<td><i style="width:{pixels}px"></i>' for pixels in range(_BAR_PIXELS + 1)]
_GAP = "  "


class Displayable(ABC):
    """A result that prints as its tables. Dataclasses that use it pass `repr=False`."""

    @abstractmethod
    def tables(self) -> Sequence["Table"]:
        """What to show."""

    def __repr__(self) -> str:
        return "\n\n".join(table.text() for table in self.tables())

    def _repr_html_(self) -> str:
        return f"<style>{STYLE}</style>" + "".join(table.html() for table in self.tables())


@dataclass(frozen=True, repr=False, kw_only=True)
class Table(Displayable):
    """Plain text in rows and columns. Renderers escape it, so users' values stay text.

    Columns of figures are set flush right. `bars` gives each row a size, which HTML draws.
    """

    title: str
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    notes: Sequence[str] = ()
    bars: Sequence[float] = ()

    def tables(self) -> Sequence["Table"]:
        return [self]

    def text(self, width: int | None = None) -> str:
        """The table for a terminal. Cells fold at spaces to fit `width`; figures stay whole."""
        padded = (_pad(cells, flush_right) for cells, flush_right in self._by_column)
        lines = [_GAP.join(row).rstrip() for row in zip(*padded, strict=True)]
        # Rich takes 50 µs a cell, so it lays out only the tables that have to fold.
        if width is not None and max(map(len, lines), default=0) > width:
            lines = self._folded(width) or lines
        return "\n".join([printable(self.title), *lines, *map(printable, self.notes)])

    def html(self) -> str:
        """The table for a page that has `STYLE`."""
        columns, heads = [], ""
        for (name, *cells), flush_right in self._by_column:
            kind = ' class="n"' if flush_right else ""
            heads += f"<th{kind}>{escape(name)}"
            # A column is escaped in one go. HTML needs no end tags for cells and rows.
            column = escape("\n" + "\n".join(cells), quote=False).replace("\n", f"\n<td{kind}>")
            columns.append(column.split("\n")[1:])
        if self.bars:
            scale, heads = _BAR_PIXELS / (max(self.bars) or 1), heads + "<th>"
            columns.append([_BARS[round(bar * scale)] for bar in self.bars])
        rows = "<tr>".join(map("".join, zip(*columns, strict=True)))
        notes = "".join(f"<p>{as_html(note)}</p>" for note in self.notes)
        body = f"<table><tr>{heads}<tr>{rows}</table>" if rows else ""
        # The last two classes keep Jupyter's MathJax from typesetting $x$.
        classes = "am tex2jax_ignore mathjax_ignore"
        return f'<div class="{classes}"><h4>{as_html(self.title)}</h4>{body}{notes}</div>'

    def _folded(self, width: int) -> list[str]:
        """The lines of a narrower table, or none where even its longest words do not fit."""
        from rich import console, table, text

        grid = table.Table.grid(padding=(0, len(_GAP)))
        for _, flush_right in self._by_column:
            side: console.JustifyMethod = "right" if flush_right else "left"
            grid.add_column(justify=side, no_wrap=flush_right, overflow="fold")
        for row in zip(*(cells for cells, _ in self._by_column), strict=True):
            grid.add_row(*(text.Text(anchored(cell)) for cell in row))
        screen = console.Console(width=width, force_jupyter=False)
        if screen.measure(grid, options=screen.options.update_width(1 << 30)).minimum > width:
            return []
        lines = screen.render_lines(grid, pad=False)
        return ["".join(part.text for part in line).rstrip() for line in lines]

    @cached_property
    def _by_column(self) -> list[tuple[Sequence[str], bool]]:
        """Each column's name and cells, made printable, and whether it holds only figures."""
        columns: list[tuple[Sequence[str], bool]] = []
        for cells in zip(self.columns, *self.rows, strict=True) if self.rows else ():
            safe = cells if "".join(cells).isprintable() else list(map(printable, cells))
            columns.append((safe, bool(_FIGURES.fullmatch("\n".join(safe[1:]) + "\n"))))
        return columns


def as_html(text: str) -> str:
    """Text that stays text in a page."""
    return escape(printable(text))


def _pad(cells: Sequence[str], flush_right: bool) -> list[str]:
    widths = list(map(len, cells))
    if not "".join(cells).isascii():  # Diacritics take no column, and some scripts take two.
        from rich.cells import cell_len

        cells = list(map(anchored, cells))
        widths = list(map(cell_len, cells))
    widest = max(widths)
    gaps = zip(cells, (" " * (widest - width) for width in widths), strict=True)
    return [gap + cell if flush_right else cell + gap for cell, gap in gaps]
