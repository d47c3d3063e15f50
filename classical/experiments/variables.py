"""What each variable contributes: the accuracy without it."""

from functools import partial
from typing import Any, Unpack

import numpy as np
import pandas as pd

from classical.data.dataset import Dataset
from classical.experiments.subsets import Subsets
from classical.experiments.sweeps.store import Arrays, Unit
from classical.experiments.task import Keywords, Task
from classical.results.tallies import CORRECT, tally, tally_columns
from classical.results.twin_search import find_novel_items


def drop_variables(
    data: Dataset, test: Any = None, *, seed: int | None = None, **options: Unpack[Keywords]
) -> pd.DataFrame:
    """The accuracy with all the variables, and then without each one in turn.

    Rows with the same label and the same values in all the variables are one word, and are left
    out together. An item keeps its other twins by default. `exclude_given=True` leaves out the
    twins that an item has in all the variables.

    Args:
        data, test: The exemplars, and the items. Without `test`, each row is left out in turn.
        seed, **options: See `classical.experiments.task.Keywords`.

    Returns:
        A table whose first row drops nothing. `change` is the difference in accuracy from that
        row, and `gained` and `lost` count the items that become and cease to be correct. The
        `novel_items` have no twin in all the variables, so they are the same in every row.

    Example:
        >>> import classical
        >>> classical.drop_variables(classical.read("example:skousen")).correct.tolist()
        [2, 3, 2, 3]
    """
    task = Task.of(data, test, options, keep_twins=True).judged()
    data = task.data
    sweep = task.sweep("variables", {}, seed=seed, random=False)
    results = sweep.grid(partial(_without, Subsets.of(task)), 1 + len(data.variables))
    verdicts = np.array([arrays["verdicts"] for _, arrays in results])
    table = pd.DataFrame(
        {"dropped": [None, *data.variables], **tally_columns([tally(row) for row in verdicts])}
    )
    table["majority"] = task.majority(verdicts[0])[0]
    correct = verdicts == CORRECT
    table["change"] = table["accuracy"] - table["accuracy"][0]
    table["gained"] = (correct & ~correct[0]).sum(axis=1)
    table["lost"] = (~correct & correct[0]).sum(axis=1)
    is_novel = find_novel_items(task.pose())
    novel_parts = [pd.DataFrame(task.compute_novel_columns(row, is_novel)) for row in verdicts]
    table = table.join(pd.concat(novel_parts, ignore_index=True))
    return sweep.finish(table, "variable")


def _without(subsets: Subsets, unit: Unit, cores: int) -> Arrays:
    kept = [v for v in range(len(subsets.task.data.variables)) if v != unit[0] - 1]
    return {"verdicts": subsets.verdicts(kept, cores)}
