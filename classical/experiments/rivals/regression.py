"""Logistic regression, with its penalty tuned on the training rows."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from classical.experiments.rivals.tuning import TunedModel, brier_scores
from classical.kernels.arrays import Floats, Ints

_PENALTIES = (100 / 3, 10 / 3, 1 / 3, 1 / 30)
_INNER_FOLDS = 3
_ENOUGH_HELD_OUT = 3000
_MOST_ITERATIONS = 1000


class TunedRegression(TunedModel):
    """scikit-learn's `LogisticRegression`, with `alpha` tuned."""

    def _learn(self, X: Any, classes: Ints, weights: Floats, groups: Ints) -> None:
        weights = weights / weights.mean()  # The penalties suit weights of about 1.
        losses = np.zeros(len(_PENALTIES))
        for known, held_out in self._inner_folds(groups, _INNER_FOLDS, _ENOUGH_HELD_OUT):
            if len(np.unique(classes[known])) < 2:
                continue
            model, exemplars = LogisticRegression(warm_start=True), X[known]
            for number, penalty in enumerate(_PENALTIES):
                model.set_params(alpha=penalty)
                # A rough fit is enough to rank the penalties. The one below may warn.
                with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                    model.fit(exemplars, classes[known], weights[known])
                probabilities = np.zeros((len(held_out), len(self.classes_)))
                probabilities[:, model.classes_] = model.predict_proba(X[held_out])
                losses[number] += brier_scores(probabilities, classes[held_out]).sum()
        model = LogisticRegression(alpha=_PENALTIES[losses.argmin()], max_iter=_MOST_ITERATIONS)
        self.model_ = model.fit(X, classes, weights)

    def predict_proba(self, X: Any) -> Floats:
        """Each class's probability for each row of X."""
        probabilities: Floats = self.model_.predict_proba(X)
        return probabilities

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
