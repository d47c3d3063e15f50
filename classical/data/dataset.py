"""Exemplars, held as columns of integer codes."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from classical.checks import require_bool
from classical.data.building import Roles, exemplar_fields, row_fields
from classical.data.columns import Column, require_name
from classical.data.frames import labelled_table
from classical.data.layout import Layout
from classical.data.options import DecimalMark, Spellings
from classical.data.preview import preview
from classical.data.selection import first_of_each_type, within_bounds
from classical.display.tables import Displayable, Table
from classical.errors import InputError
from classical.kernels.arrays import Codes, frozen

if TYPE_CHECKING:
    import pandas as pd

NULL = 0
UNKNOWN = -1

Names = str | int | Iterable[str | int] | None
Number = float | str | Fraction


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dataset(Displayable):
    """Rows of categorical variables, each row with an outcome.

    `codes[v, row]` indexes `values[v]`, whose entry 0 (`NULL`) is None. `outcome_codes[row]`
    indexes `outcomes`, which is sorted; only in a test set may it be `UNKNOWN`. `weights` holds
    each row's weight times `weight_scale`, so that all are whole: as int64 where their sum fits,
    and as Python integers otherwise. `extras` keeps the source's other columns for `column`.
    `notes` are sentences about the reading: rows left out, and columns that seem to want a role.

    Make one with `classical.read`, `Dataset.from_frame` or `Dataset.from_rows`.

    Example:
        >>> data = Dataset.from_rows([["p", "a"], ["t", "i"]], ["s", "en"], labels=["pa", "ti"])
        >>> len(data), data.label(1), data.context(1), data.outcome(1), data.column("v1")
        (2, 'ti', ('t', 'i'), 'en', ('p', 't'))
    """

    variables: tuple[str, ...]
    values: tuple[tuple[str | None, ...], ...]
    codes: Codes
    outcomes: tuple[str, ...]
    outcome_codes: Codes
    weights: NDArray[Any]
    weight_scale: int = 1
    labels: Sequence[str] | None = None
    layout: Layout = field(default_factory=Layout)
    extras: tuple[tuple[str, Column], ...] = ()
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in ("codes", "outcome_codes", "weights"):
            array = getattr(self, name)
            object.__setattr__(self, name, frozen(array, array.dtype))

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self.__post_init__()  # Arrays come out of a pickle writeable.

    @classmethod
    def from_rows(
        cls,
        rows: Iterable[Sequence[Any]] | NDArray[Any],
        outcomes: Sequence[Any] | NDArray[Any],
        *,
        weights: Sequence[Any] | NDArray[Any] | None = None,
        variables: Sequence[str] | None = None,
        labels: Sequence[Any] | None = None,
        null: Names = None,
        decimal: DecimalMark | None = None,
        spellings: Spellings | None = None,
    ) -> "Dataset":
        """Exemplars from rows of variables and, apart from them, each row's outcome.

        Args:
            rows: A list of rows, a NumPy array or a frame. Every column is a variable.
            outcomes: Each row's outcome. None is unknown, which only a test set allows.
            weights: Each row's weight. A row of weight k counts as k copies.
            variables: The variables' names. By default, the frame's, or v1, v2 and so on.
            labels: Each row's name.
            null, decimal, spellings: As in `classical.read`.

        Returns:
            The data set.

        Example:
            >>> Dataset.from_rows([[3, 1, 0], [0, None, 2.0]], ["e", "r"]).context(1)
            ('0', None, '2')
        """
        given = Roles.of(None, None, None, None, null, decimal=decimal, spellings=spellings)
        return cls(**row_fields(rows, outcomes, weights, variables, labels, given))

    @classmethod
    def from_frame(
        cls,
        frame: Any,
        *,
        outcome: str | int | None = None,
        ignore: Names = None,
        label: str | int | None = None,
        weight: str | int | None = None,
        null: Names = None,
        decimal: DecimalMark | None = None,
        spellings: Spellings | None = None,
        min_weight: Number | None = None,
        max_weight: Number | None = None,
        types: bool = False,
    ) -> "Dataset":
        """Exemplars from a table in memory, with the outcome among its columns.

        Args:
            frame: A pandas or Polars frame, a dict of columns, an array or a list of rows.
            outcome, ignore, label, weight, null, decimal, spellings, min_weight, max_weight,
                types: As in `classical.read`.

        Returns:
            The data set. Its `notes` are also given as warnings.

        Example:
            >>> frame = {"verb": ["sing", "walk"], "coda": ["ng", "k"], "past": ["sang", "-ed"]}
            >>> Dataset.from_frame(frame, label="verb").variables
            ('coda',)
        """
        roles = Roles.of(outcome, ignore, label, weight, null, decimal=decimal, spellings=spellings)
        table = labelled_table(frame, spare_columns=roles.most_columns)
        data = cls(**exemplar_fields(table, roles)).selected(min_weight, max_weight, types)
        warn_of(data.notes)
        return data

    def __len__(self) -> int:
        return len(self.outcome_codes)

    def context(self, row: int) -> tuple[str | None, ...]:
        """A row's values, with None for null."""
        codes = self.codes[:, row].tolist()
        return tuple(values[code] for values, code in zip(self.values, codes, strict=True))

    def outcome(self, row: int) -> str | None:
        """A row's outcome, or None where a test set does not give it."""
        code = int(self.outcome_codes[row])
        return None if code == UNKNOWN else self.outcomes[code]

    def label(self, row: int) -> str | None:
        """A row's name, where the data has a label column."""
        return None if self.labels is None else self.labels[row]

    def column(self, name: str) -> tuple[str | None, ...]:
        """Any column of the source, even an ignored one.

        Args:
            name: The column's name, in any letter case.

        Returns:
            A text for each row, or None for null.
        """
        columns = self.coded_columns()
        return columns[require_name(list(columns), name, self.layout.source)].cells()

    def take(self, rows: ArrayLike) -> "Dataset":
        """Some of the rows.

        Args:
            rows: Positions counted from 0, or True or False for each row.

        Returns:
            A data set in which values and outcomes keep their codes.
        """
        wanted = np.asarray(rows)
        try:
            kept = np.arange(len(self))[wanted if wanted.size else slice(0)]
        except IndexError as error:
            raise InputError(f"cannot take these of the {len(self):,} rows: {error}") from None
        weights = self.weights[kept]
        if weights.sum(dtype=np.float64) > 2**62:  # Rows taken twice can outgrow int64.
            weights = weights.astype(object)
            weights = weights.astype(np.int64) if weights.sum() < 2**63 else weights
        return replace(
            self,
            codes=self.codes.take(kept, axis=1),
            outcome_codes=self.outcome_codes[kept],
            weights=weights,
            labels=None if self.labels is None else tuple(self.labels[r] for r in kept.tolist()),
            extras=tuple((name, column.take(kept)) for name, column in self.extras),
        )

    def selected(self, least: Number | None, most: Number | None, types: bool) -> "Dataset":
        """The rows with a weight from `least` to `most` and, with `types`, each type once."""
        require_bool("types", types)
        data = self
        if least is not None or most is not None:
            data = data.take(
                within_bounds(data.weights, data.weight_scale, data.layout, least, most)
            )
            column = data.get_outcome_column().compact().sorted()
            outcomes = tuple(filter(None, column.texts))
            data = replace(data, outcomes=outcomes, outcome_codes=column.codes - 1)
        if types:
            data = data.take(first_of_each_type(data.codes, data.outcome_codes, data.weights))
            ones, layout = np.ones(len(data), np.int64), replace(data.layout, weight=None)
            data = replace(data, weights=ones, weight_scale=1, layout=layout)
        return data

    def to_frame(self) -> "pd.DataFrame":
        """The source's columns as a pandas frame of text, with gaps for nulls."""
        import pandas as pd

        return pd.DataFrame({name: column.cells() for name, column in self.coded_columns().items()})

    def tables(self) -> Sequence[Table]:
        columns = self.coded_columns()
        return [preview(columns, self.variables, self.layout, len(self), self.notes)]

    def get_outcome_column(self) -> Column:
        """Return the outcomes as a column in which `UNKNOWN` is a gap."""
        return Column((*self.outcomes, None), self.outcome_codes)

    def coded_columns(self) -> dict[str, Column]:
        """Every column by name, in the order of the source."""
        columns = dict(
            zip(self.variables, map(Column, self.values, self.codes, strict=True), strict=True)
        )
        if self.layout.outcome is not None:
            columns[self.layout.outcome] = self.get_outcome_column()
        columns = dict(self.extras) | columns
        return {name: columns[name] for name in self.layout.columns if name in columns} | columns


def warn_of(notes: Sequence[str]) -> None:
    """Show the notes of a reading to whoever called the function that calls this."""
    for note in notes:
        warnings.warn(note, stacklevel=3)
