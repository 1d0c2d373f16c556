"""What all estimators share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Unpack, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from .. import PatchdictError, Result
from .._learning import learn_in
from .._messages import warn
from .._run import Run
from .._types import Floats, LearnOptions

FLOATS = [np.float64, np.float32]


def seed_of(random_state: int | np.random.RandomState | None) -> int:
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))


@contextmanager
def parameters_named(**parameters: str) -> Iterator[None]:
    """Has errors speak of X and of the estimator's parameters, each in place of a keyword."""
    try:
        yield
    except PatchdictError as error:
        message = re.sub("^array:", "X:", str(error))
        for keyword, parameter in parameters.items():
            message = re.sub(rf"\b{keyword}=", parameter + "=", message)
        error.args = (message,)
        raise


def learn_from_rows(signals: Floats, start: Result | Floats | None = None, **options: Unpack[LearnOptions]) -> Result:
    """Learns from the rows of the signals, and gives the warnings in an estimator's words."""
    with Run(_warn_of_signals) as run:
        return learn_in(run, signals, start, {"report": False, **options, "matrix": "rows"})


def _warn_of_signals(message: str, code: str) -> None:
    if code != "few_signals":  # There is no doubt here that the signals are the rows.
        warn(message.replace("--lambda", "alpha"), code)


class Decomposition(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    components_: Floats

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _signals(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return cast(Floats, validate_data(self, X, dtype=FLOATS, reset=False))

    def _codes(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return cast(Floats, check_array(X, dtype=FLOATS))
