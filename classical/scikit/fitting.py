"""What the exact and the quantum scikit-learn classifiers share."""

import warnings
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from classical.data.bins import marked_for_bins
from classical.data.columns import factorize
from classical.data.dataset import Dataset, Names
from classical.data.values import cell_text
from classical.errors import InputError
from classical.kernels.arrays import Floats
from classical.labelling.posing import pose_all
from classical.labelling.problems import Batch
from classical.settings import Nulls, Settings

Votes = tuple[Floats, NDArray[np.bool_]]
"""Two arrays of items × the data's outcomes: the probabilities, and which outcomes win."""


@dataclass(kw_only=True, eq=False, repr=False)
class ExemplarClassifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """All of a classifier but its engine. Fitting stores the exemplars, as `data_`."""

    linear: bool = False
    nulls: Nulls = "ignore"
    exclude_given: bool = False
    null: Names = None
    bins: int | None = None
    jobs: int | None = None

    @abstractmethod
    def _vote(self, batch: Batch) -> Votes:
        """Predict the items. One with no prediction has no winner."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Store the rows of X, whose classes are y. A `sample_weight` of k counts as k copies."""
        Settings(linear=self.linear, nulls=self.nulls, exclude_given=self.exclude_given)
        rows = _as_table(X)
        validate_data(self, X, y, skip_check_array=True)
        classes, codes = _classes(y)
        if sample_weight is not None:
            sample_weight = column_or_1d(sample_weight, input_name="sample_weight")
            if sample_weight.dtype == bool:
                sample_weight = sample_weight.astype(int)
        try:
            data = Dataset.from_rows(rows, codes, weights=sample_weight, null=self.null)
        except InputError as error:
            if isinstance(error.__context__, TypeError):
                raise TypeError(f"the argument must be a string or a number: {error}") from None
            raise
        if not data.weights.any():
            raise InputError("every sample weight is zero, so there is no exemplar")
        if self.bins is not None:
            data = marked_for_bins(data, self.bins)
        # The classes were passed as codes, since any text is a class, even one that spells null.
        texts = [str(name) for name in classes]
        outcomes = sorted(texts)
        place = {text: code for code, text in enumerate(outcomes)}
        self._columns = np.array([place[text] for text in texts], np.int32)
        self.data_ = replace(data, outcomes=tuple(outcomes), outcome_codes=self._columns[codes])
        self.classes_ = classes
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Each class's probability for each row of X, in the order of `classes_`."""
        return self._predict(X)[0]

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's class with the highest score, and in a tie the first such in `classes_`."""
        winners = self._predict(X)[1]
        chosen: NDArray[Any] = self.classes_[winners.argmax(axis=1)]
        return chosen

    def _predict(self, X: Any) -> Votes:
        check_is_fitted(self)
        items = _as_table(X)
        validate_data(self, X, skip_check_array=True, reset=False)
        batch = pose_all(
            self.data_,
            items,
            linear=self.linear,
            nulls=self.nulls,
            exclude_given=self.exclude_given or False,
            bins=self.bins,
        )
        probabilities, winners = self._vote(batch)
        probabilities, winners = probabilities[:, self._columns], winners[:, self._columns]
        unpredicted = ~winners.any(axis=1)
        if unpredicted.any():
            warnings.warn(
                f"{unpredicted.sum():,} of {len(batch):,} items have no prediction, "
                "and are given a tie of all the classes",
                stacklevel=3,
            )
            probabilities[unpredicted] = 1 / len(self.classes_)
        return probabilities, winners

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.allow_nan = True
        return tags


def _as_table(X: Any) -> Any:
    """X, checked for its shape. A frame or a list is not cast, which would turn NaN into "nan"."""
    if hasattr(X, "columns"):
        return X
    cast = object if isinstance(X, list | tuple) else None
    return check_array(X, dtype=cast, ensure_all_finite=False, input_name="X")


def _classes(y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """The sorted classes, and each row's place among them."""
    labels = column_or_1d(y, warn=True)
    distinct, codes = factorize(labels.tolist())
    cells = [*distinct, *y] if isinstance(y, list | tuple) and np.ndim(y) == 1 else distinct
    if any(cell_text(cell) is None for cell in set(cells)):
        raise InputError("y contains NaN or None, and every exemplar needs an outcome")
    classes = np.array(distinct, labels.dtype)
    with warnings.catch_warnings(action="ignore"):  # It takes distinct labels for a regression's.
        check_classification_targets(classes)
    classes, places = np.unique(classes, return_inverse=True)
    return classes, places[codes]
