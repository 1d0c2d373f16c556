"""Learning a dictionary a batch at a time."""

from collections.abc import Callable
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import validate_data

from .. import Result
from .._types import Floats
from ._base import FLOATS
from ._coding import Algorithm
from ._learner import Learner, as_start


class MiniBatchDictionaryLearning(Learner):
    """Learns unit atoms, the rows of `components_`, by the lasso of the weight `alpha`.

    `fit` goes on until the cost has settled, for at most `max_iter` passes over X, which `n_iter_` counts.
    `partial_fit` takes the next batch of a stream. `n_steps_` counts the steps of both.

    `tol`, `max_no_improvement`, `fit_algorithm`, `batch_size`, `shuffle`, `transform_max_iter` and `verbose`
    only steer scikit-learn's solver, and have no effect. A `callback` is refused.
    `result_` is the `patchdict.Result` of the last call.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        alpha: float = 1,
        max_iter: int | None = 1000,
        fit_algorithm: Literal["lars", "cd"] = "lars",
        n_jobs: int | None = None,
        batch_size: int = 256,
        shuffle: bool = True,
        dict_init: ArrayLike | None = None,
        transform_algorithm: Algorithm = "omp",
        transform_n_nonzero_coefs: int | None = None,
        transform_alpha: float | None = None,
        verbose: int = False,
        split_sign: bool = False,
        random_state: int | np.random.RandomState | None = None,
        positive_code: bool = False,
        positive_dict: bool = False,
        transform_max_iter: int | None = 1000,
        callback: Callable[..., object] | None = None,
        tol: float = 1e-3,
        max_no_improvement: int | None = 10,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.max_iter = max_iter
        self.fit_algorithm = fit_algorithm
        self.n_jobs = n_jobs
        self.batch_size = batch_size
        self.shuffle = shuffle
        self.dict_init = dict_init
        self.transform_algorithm = transform_algorithm
        self.transform_n_nonzero_coefs = transform_n_nonzero_coefs
        self.transform_alpha = transform_alpha
        self.verbose = verbose
        self.split_sign = split_sign
        self.random_state = random_state
        self.positive_code = positive_code
        self.positive_dict = positive_dict
        self.transform_max_iter = transform_max_iter
        self.callback = callback
        self.tol = tol
        self.max_no_improvement = max_no_improvement

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learns the atoms afresh from the rows of X."""
        self.n_iter_ = self._settle(validate_data(self, X, dtype=FLOATS))
        self.n_steps_: int = self.result_.summary["steps"]
        self._last_positive = self._positive()
        return self

    def partial_fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learns from each row of X once, and goes on from what it has learned before."""
        goes_on = hasattr(self, "components_")
        signals = validate_data(self, X, dtype=FLOATS, reset=not goes_on)
        start = self._state(signals) if goes_on else self._start(signals)
        atoms = len(self.components_) if goes_on else self._atom_count(signals)
        self._learn(signals, start, {**self._lasso(), "atoms": atoms, "stream": True})
        self.n_steps_ = getattr(self, "n_steps_", 0) + 1
        self._last_positive = self._positive()
        return self

    def _state(self, signals: Floats) -> Result | Floats:
        """Returns the atoms with their memory, or without it if they or their constraint were changed since."""
        atoms = as_start(self.components_, "components_", signals.shape[1])
        if hasattr(self, "result_") and self._last_positive == self._positive():
            if np.array_equal(atoms, self.result_.atoms.astype(atoms.dtype)):
                return self.result_
        return atoms
