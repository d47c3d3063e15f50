"""Type against token frequency, and bands of frequency."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from classical.checks import require_choice, require_count
from classical.data.dataset import Dataset
from classical.data.weights import weight_bound
from classical.errors import InputError
from classical.experiments.choices import FrequencyBy
from classical.experiments.columns import PerRow, frequencies_in, require_unequal
from classical.experiments.sweeps.store import Arrays, Unit
from classical.experiments.task import Keywords, Task
from classical.kernels.arrays import Ints

_COUNTINGS = ("type", "token")
_NO_BAND = -1


def frequency_effects(
    data: Dataset,
    test: Any = None,
    *,
    frequency: PerRow | None = None,
    bands: int = 3,
    edges: Iterable[float] | None = None,
    seed: int | None = None,
    by: FrequencyBy = "band",
    **options: Unpack[Keywords],
) -> pd.DataFrame:
    """Predict the same items by types and by tokens, from all exemplars and from each band alone.

    Args:
        data, test: The exemplars, and the items. Without `test`, each row is left out in turn.
        frequency: A column that counts each row's tokens, which is then no variable, or a number
            for each row. The default is the weights.
        bands: How many bands of frequency, each with about as many rows.
        edges: In place of `bands`, the frequencies at which a new band starts.
        by: A row of the table is a "band" of exemplars, or an "item-band" within that.
        seed, **options: See `classical.experiments.task.Keywords`.

    Returns:
        A table of accuracy for each way of counting and each band.

    Example:
        >>> import classical
        >>> data = classical.read("example:skousen")
        >>> classical.frequency_effects(data, frequency=[9, 1, 1, 2, 30], edges=[5]).band.tolist()
        ['all', '1 to 2', '9 to 30', 'all', '1 to 2', '9 to 30']
    """
    require_choice("by", by, FrequencyBy)
    if by == "item-band" and test is not None:
        raise InputError("only the data's own rows lie in bands: leave out the test items")
    task = Task.of(data, test, options, column=frequency).judged()
    counts, scale = frequencies_in(data, frequency)
    present = (counts > 0) & (data.weights > 0)
    require_unequal(counts[present])
    band_of = np.where(present, _bands(counts, present, scale, bands, edges), _NO_BAND)
    members = [counts[present], *(counts[band_of == band] for band in range(band_of.max() + 1))]
    spans = [(int(band.min()) / scale, int(band.max()) / scale) for band in members]
    names = ["all", *(f"{low:.10g} to {high:.10g}" for low, high in spans[1:])]
    sweep = task.sweep("frequency", {"bands": names[1:]}, [counts, band_of], seed, random=False)

    parts = []
    work = partial(_verdicts, task, [present.astype(np.int64), counts], band_of)
    for (counting, band), arrays in sweep.grid(work, len(_COUNTINGS), len(names)):
        columns: dict[str, Any] = {"counting": _COUNTINGS[counting], "band": names[band]}
        columns |= {"low": spans[band][0], "high": spans[band][1], "exemplars": len(members[band])}
        if by == "band":
            columns |= task.accuracy_columns(arrays["verdicts"])
        else:
            columns["item_band"] = ["0", *names[1:]]
            columns |= task.accuracy_columns(arrays["verdicts"], band_of[task.rows] + 1, len(names))
        parts.append(pd.DataFrame(columns))
    table = pd.concat(parts)
    return sweep.finish(table[table["items"] > 0].reset_index(drop=True), by)


def _bands(
    counts: NDArray[Any],
    present: NDArray[np.bool_],
    scale: int,
    bands: int,
    edges: Iterable[float] | None,
) -> Ints:
    """Each present row's band. Equal frequencies share a band, and no band is empty."""
    levels, sizes = np.unique(counts[present], return_counts=True)
    if edges is None:
        require_count("bands", bands)
        middles = np.cumsum(sizes) - sizes / 2
        numbers = np.floor(middles * min(bands, int(sizes.sum())) / sizes.sum())
    else:
        starts = [weight_bound("the edge", edge) * scale for edge in edges]
        numbers = np.array([sum(level >= start for start in starts) for level in levels.tolist()])
    return np.unique(numbers, return_inverse=True)[1][np.searchsorted(levels[:-1], counts)]


def _verdicts(
    task: Task, weights: Sequence[NDArray[Any]], band_of: Ints, unit: Unit, cores: int
) -> Arrays:
    counting, band = unit
    task = replace(task, data=replace(task.data, weights=weights[counting], weight_scale=1))
    batch = task.pose().keeping(band_of == band - 1 if band else band_of != _NO_BAND)
    return {"verdicts": task.predict(batch, cores).verdicts.astype(np.int8)}
