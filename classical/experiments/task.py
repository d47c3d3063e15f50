"""What every experiment starts from: exemplars, items and settings."""

import itertools
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, TypedDict, cast

import numpy as np
from numpy.typing import NDArray

from classical.data.bins import marked_for_bins
from classical.data.columns import match_name
from classical.data.dataset import UNKNOWN, Dataset
from classical.data.values import quote
from classical.display.files import PathName
from classical.display.wording import context_text
from classical.errors import InputError
from classical.experiments.folds import number_words
from classical.experiments.sweeps.store import FORMAT, saved_manifest
from classical.experiments.sweeps.sweep import Running, Sweep
from classical.kernels.arrays import Floats, Ints
from classical.labelling.cells import without_variable
from classical.labelling.encoding import encoding_of
from classical.labelling.posing import pose_all
from classical.labelling.problems import Batch
from classical.labelling.rows import Rows
from classical.prediction import predict
from classical.results.study import Study
from classical.results.tallies import (
    VERDICTS,
    accuracies,
    majority_verdicts,
    tabulate_novel_items,
    tally,
    tally_columns,
)
from classical.settings import DEFAULT_WORK_LIMIT, Nulls, Settings

Mask = NDArray[np.bool_]

_FIRST_FORMAT_WITH_WORDS = 3


class Posing(TypedDict, total=False):
    """The options of `classical.pose_all`, which describes them."""

    rows: Rows
    linear: bool
    nulls: Nulls
    exclude_given: bool | None
    within: str | None
    bins: int | None


class Keywords(Posing, Running, total=False):
    """The options that every experiment takes.

    They are `rows`, `linear`, `nulls`, `exclude_given`, `within` and `bins`, as in
    `classical.pose_all`; `work_limit`, as in `classical.predict`; and `jobs`, `scheduler`, `out`
    and `progress`, as in `Running`. Each also takes a `seed`, which repeats a run. Without one,
    `table.attrs["seed"]` has the seed that was drawn.
    """

    work_limit: float


def resumes_format_1(out: PathName | None) -> bool:
    """Whether the folder holds a sweep in format 1, which keeps the rules that it began with.

    There, leave-one-out always excludes twins by default, a column of groups or frequencies stays
    a variable, and a row that is named twice counts twice.
    """
    return saved_manifest(out).get("format") == 1


def without_column(data: Dataset, column: object, out: PathName | None) -> Dataset:
    """The data, in which a named column of groups or frequencies is no variable."""
    named = isinstance(data, Dataset) and isinstance(column, str)
    name = match_name(data.variables, str(column)) if named else None
    if name is None or resumes_format_1(out):
        return data
    if data.variables == (name,):
        raise InputError(f"{quote(name)} holds groups or frequencies, and no variable is left")
    return without_variable(data, name)


def _find_words_to_hold_out(data: Dataset, out: PathName | None) -> Ints | None:
    """Number the words, unless `out` holds a sweep whose units treat each row as a word."""
    words = number_words(data)
    if words is None or saved_manifest(out).get("format", FORMAT) >= _FIRST_FORMAT_WITH_WORDS:
        return words
    warnings.warn(
        f"The sweep in {out} began before release 0.3, and predicts a row from the other rows of "
        "its own word, so its accuracy is too high. Give `out=` a new directory to hold words out.",
        stacklevel=4,
    )
    return None


def cells_of_rows(batch: Batch) -> Ints:
    """Each exemplar's value in the column `within`, numbered as in `batch.cells`."""
    return encoding_of(batch.data, batch.within).cells_of(batch.data, np.arange(len(batch.data)))


@dataclass(frozen=True, eq=False, kw_only=True)
class Task:
    """Items to predict, in a form that can be sent to another machine.

    The items are `rows` of `test` or, without one, of `data`, each with its own row left out.
    With `words`, which numbers each row's word, an item's whole word is left out.
    """

    data: Dataset
    test: Dataset | None
    rows: Ints
    settings: Settings
    within: str | None
    bins: int | None
    work_limit: float
    running: Running
    words: Ints | None = None

    @classmethod
    def of(
        cls,
        data: Dataset,
        test: Any,
        options: Keywords,
        *,
        column: object = None,
        keep_twins: bool = False,
    ) -> "Task":
        """The task that a caller asked for.

        `column` is the caller's column of groups or frequencies, if there is one. With
        `keep_twins`, `exclude_given` is off unless the caller turns it on, and an item's word is
        left out with it.
        """
        given: dict[str, Any] = dict(options)
        if unknown := given.keys() - Keywords.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        running = {name: given.pop(name) for name in given.keys() & Running.__annotations__}
        work_limit = given.pop("work_limit", DEFAULT_WORK_LIMIT)
        bins = given.pop("bins", None)  # Each unit of work makes its own cuts.
        out, rows_as_named = options.get("out"), None
        if not resumes_format_1(out):
            if keep_twins and given.get("exclude_given") is None:
                given["exclude_given"] = False
        elif isinstance(given.get("rows"), Iterable):
            given["rows"], rows_as_named = itertools.tee(given["rows"])
        batch = pose_all(without_column(data, column, out), test, **given)
        if not len(batch):
            raise InputError("an experiment needs at least one item")
        if bins is not None:
            marked_for_bins(batch.data, bins)
        repeated = [row for row in rows_as_named or () if not isinstance(row, str)]
        return cls(
            data=batch.data,
            test=None if test is None else batch.test,
            rows=np.array(repeated) if len(repeated) > len(batch) else batch.rows,
            settings=batch.settings,
            within=batch.within,
            bins=bins,
            work_limit=work_limit,
            running=cast(Running, running),
            words=_find_words_to_hold_out(batch.data, out) if keep_twins and test is None else None,
        )

    @property
    def items(self) -> Dataset:
        """The data set that `rows` counts in."""
        return self.data if self.test is None else self.test

    def pose(self) -> Batch:
        every_row = pose_all(self.data, self.test, within=self.within, **asdict(self.settings))
        batch = replace(every_row.take(self.rows), bins=self.bins)
        return batch if self.words is None else batch.regrouped(self.words, self.words[self.rows])

    def predict(self, batch: Batch, cores: int | None = None) -> Study:
        return predict(batch, jobs=cores or self.running.get("jobs"), work_limit=self.work_limit)

    def judged(self) -> "Task":
        """The items whose outcome is known, which alone have an accuracy."""
        rows = self.rows[self.items.outcome_codes[self.rows] != UNKNOWN]
        if not rows.size:
            raise InputError(
                "this experiment measures accuracy, and no item has a known outcome: "
                "give a test file with outcomes, or none for leave-one-out"
            )
        return replace(self, rows=rows)

    def majority(
        self, verdicts: NDArray[Any] | None = None, parts: Ints | int = 0, count: int = 1
    ) -> Floats:
        """The baseline's accuracy in each of `count` parts, on the items that `verdicts` judge."""
        return accuracies(tally(majority_verdicts(self.pose(), verdicts), parts, count))

    def accuracy_columns(
        self, verdicts: NDArray[Any], parts: Ints | int = 0, count: int = 1
    ) -> dict[str, Any]:
        """Each part's tally and accuracy, with the baseline beside them."""
        columns = tally_columns(tally(verdicts, parts, count))
        return columns | {"majority": self.majority(verdicts, parts, count)}

    def compute_novel_columns(
        self, verdicts: NDArray[Any], is_novel: Mask, parts: Ints | int = 0, count: int = 1
    ) -> dict[str, Any]:
        """Return each part's novel items and their accuracy, with the baseline's on the same."""
        novel_parts = np.broadcast_to(parts, len(verdicts))[is_novel]
        baseline = majority_verdicts(self.pose(), verdicts)
        return tabulate_novel_items(
            tally(verdicts[is_novel], novel_parts, count),
            tally(baseline[is_novel], novel_parts, count),
        )

    def describe_items(self) -> dict[str, Any]:
        """The columns that name each item."""
        items, rows = self.items, self.rows
        names = np.array([items.label(row) or "" for row in rows.tolist()], object)
        unnamed = names == ""
        columns = zip(items.values, items.codes[:, rows[unnamed]], strict=True)
        cells = [np.array(values, object)[codes].tolist() for values, codes in columns]
        names[unnamed] = list(map(context_text, zip(*cells, strict=True)))
        expected = np.array([*items.outcomes, None], object)[items.outcome_codes[rows]]
        return {"item": rows, "label": names, "expected": expected}

    def describe_predictions(
        self, winners: Ints, verdicts: NDArray[Any], expected_probability: Floats
    ) -> dict[str, Any]:
        """The columns that give each item and its prediction, which is empty in a tie."""
        return self.describe_items() | {
            "predicted": np.array([*self.data.outcomes, None], object)[winners],
            "verdict": np.array(VERDICTS, object)[verdicts],
            "expected_probability": expected_probability,
        }

    def sweep(
        self,
        experiment: str,
        settings: Mapping[str, Any],
        inputs: Sequence[Any] = (),
        seed: int | None = None,
        *,
        random: bool = True,
    ) -> Sweep:
        """A sweep over these items."""
        if self.words is not None:
            settings = {"words": int(self.words.max()) + 1, **settings}
            inputs = [*inputs, self.words]
        if self.bins is not None:
            settings = {"bins": self.bins, **settings}
        if self.within is not None:
            settings = {"within": self.within, **settings}
            inputs = [*inputs, self.data.column(self.within), self.items.column(self.within)]
        return Sweep(
            experiment,
            {**asdict(self.settings), **settings},
            [self.data, self.test, self.rows, *inputs],
            seed,
            self.running,
            random=random,
        )
