"""Predicting from some of the variables, with the exemplars that all of them would leave.

With a variable dropped, an item has more twins. If `exclude_given` took those too, dropping any
variable would cost each item its closest neighbours. So the exemplars to leave out are found once,
from all the variables.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classical.data.dataset import NULL, Dataset
from classical.errors import InputError
from classical.experiments.task import Mask, Task, cells_of_rows
from classical.kernels.arrays import Ints
from classical.labelling.labeller import ABSENT
from classical.labelling.numbering import number_rows
from classical.labelling.problems import Batch


class Layer(NamedTuple):
    """Items whose left-out rows are the same or do not overlap, so that they can be groups."""

    items: Ints
    item_groups: Ints
    rows: Ints
    row_groups: Ints


@dataclass(frozen=True, eq=False)
class Subsets:
    """A task whose items can be predicted from any subset of the variables."""

    task: Task
    layers: Sequence[Layer]

    @classmethod
    def of(cls, task: Task, groups: Ints | None = None) -> "Subsets":
        """With `groups`, each item's whole group is left out in place of its word."""
        if len(task.data.variables) < 2:
            raise InputError("the data has one variable, so none can be dropped")
        with_twins = replace(task, settings=replace(task.settings, exclude_given=False))
        if task.settings.exclude_given:
            return cls(with_twins, _layers_without_twins(task, groups))
        batch, rows = task.pose(), np.arange(len(task.data))
        groups = task.words if groups is None else groups
        row_groups = rows if groups is None else groups
        item_groups = batch.groups if groups is None else groups[task.rows]
        return cls(task, [Layer(np.arange(len(batch)), item_groups, rows, row_groups)])

    def verdicts(
        self,
        variables: Sequence[int],
        cores: int | None = None,
        *,
        items: Mask | None = None,
        exemplars: Mask | None = None,
    ) -> NDArray[np.int8]:
        """The verdicts on these items, from these exemplars. Both default to all."""
        task = self.task
        test = None if task.test is None else _narrowed(task.test, variables)
        whole = replace(task, data=_narrowed(task.data, variables), test=test).pose()
        whole = whole if exemplars is None else whole.keeping(exemplars)
        items = np.ones(len(whole), bool) if items is None else items
        verdicts = np.empty(len(whole), np.int8)
        for layer in self.layers:
            wanted = items[layer.items]
            if wanted.any():
                row_groups = np.zeros(len(task.data), np.int64)
                row_groups[layer.rows] = layer.row_groups
                places = layer.items[wanted]
                batch = whole.take(places).regrouped(row_groups, layer.item_groups[wanted])
                verdicts[places] = task.predict(batch, cores).verdicts
        return verdicts[items]


def _narrowed(data: Dataset, variables: Sequence[int]) -> Dataset:
    return replace(
        data,
        variables=tuple(data.variables[v] for v in variables),
        values=tuple(data.values[v] for v in variables),
        codes=data.codes[list(variables)],
    )


def _layers_without_twins(task: Task, groups: Ints | None) -> list[Layer]:
    batch, data = task.pose(), task.data
    if groups is not None:
        return _layers(batch.leaving_out_groups(groups))
    has_nulls = task.settings.nulls != "value" and (data.codes == NULL).any()
    if has_nulls or task.test is not None or task.bins is not None:
        return _layers(batch)
    # With no null to match several values, twins are simply equal rows.
    twins = number_rows(data.codes)[1]
    return [Layer(np.arange(len(batch)), twins[task.rows], np.arange(len(data)), twins)]


def _layers(batch: Batch) -> list[Layer]:
    """Number each set of left-out rows from 1, and put it above the sets that it overlaps."""
    distinct, places = batch.distinct()
    present, cells = batch.data.weights > 0, cells_of_rows(batch)
    numbers: dict[bytes, int] = {}
    groups = np.empty(len(distinct), np.int64)
    for item, problem in enumerate(distinct):
        left_out = (problem.subcontexts().of_row == ABSENT) & present & (cells == problem.cell)
        groups[item] = numbers.setdefault(np.flatnonzero(left_out).tobytes(), len(numbers) + 1)

    sets = [np.frombuffer(key, np.int64) for key in (b"", *numbers)]
    heights, level_of = np.zeros(len(present), np.int64), np.zeros(len(sets), np.int64)
    for number, rows in enumerate(sets):
        level_of[number] = heights[rows].max(initial=0)
        heights[rows] = level_of[number] + 1

    groups, layers = groups[places], []
    for level in range(level_of.max() + 1):
        members = np.flatnonzero(level_of == level)
        items = np.flatnonzero(level_of[groups] == level)
        own_sets = [sets[number] for number in members]
        row_groups = members.repeat([len(rows) for rows in own_sets])
        layers.append(Layer(items, groups[items], np.concatenate(own_sets), row_groups))
    return layers
