"""Learning a dictionary from all signals at once."""

from collections.abc import Callable
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import validate_data

from .. import PatchdictError
from .._types import Floats, LearnOptions
from ._base import FLOATS
from ._coding import Algorithm
from ._learner import Learner


class DictionaryLearning(Learner):
    """Learns unit atoms, the rows of `components_`, so that X is near `transform(X) @ components_`.

    With `alpha`, `positive_code` or `positive_dict` it learns by the lasso, for at most `max_iter` passes over X.
    Then `error_` holds the cost as it fell, and `n_iter_` counts the passes. Without them it learns for a pursuit
    with `transform_n_nonzero_coefs` atoms, or with patchdict's default. Then `max_iter` has no effect,
    and `n_iter_` counts steps.

    `tol`, `max_no_improvement`, `fit_algorithm`, `batch_size`, `shuffle`, `code_init`, `transform_max_iter` and
    `verbose` only steer scikit-learn's solver, and have no effect. A `callback` is refused.
    After `fit`, `result_` is the `patchdict.Result`.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        alpha: float | None = None,
        max_iter: int | None = 1000,
        tol: float | None = 1e-8,
        max_no_improvement: int | None = None,
        fit_algorithm: Literal["lars", "cd"] = "lars",
        batch_size: int | None = None,
        shuffle: bool = True,
        transform_algorithm: Algorithm = "omp",
        transform_n_nonzero_coefs: int | None = None,
        transform_alpha: float | None = None,
        n_jobs: int | None = None,
        code_init: ArrayLike | None = None,
        dict_init: ArrayLike | None = None,
        callback: Callable[..., object] | None = None,
        verbose: int = False,
        split_sign: bool = False,
        random_state: int | np.random.RandomState | None = None,
        positive_code: bool = False,
        positive_dict: bool = False,
        transform_max_iter: int | None = 1000,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.max_iter = max_iter
        self.tol = tol
        self.max_no_improvement = max_no_improvement
        self.fit_algorithm = fit_algorithm
        self.batch_size = batch_size
        self.shuffle = shuffle
        self.transform_algorithm = transform_algorithm
        self.transform_n_nonzero_coefs = transform_n_nonzero_coefs
        self.transform_alpha = transform_alpha
        self.n_jobs = n_jobs
        self.code_init = code_init
        self.dict_init = dict_init
        self.callback = callback
        self.verbose = verbose
        self.split_sign = split_sign
        self.random_state = random_state
        self.positive_code = positive_code
        self.positive_dict = positive_dict
        self.transform_max_iter = transform_max_iter

    def _learns_by_lasso(self) -> bool:
        return self.alpha is not None or self._positive() is not None

    def _default_keep(self) -> int | None:
        return self.result_.summary["keep"] or None if hasattr(self, "result_") else None

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learns the atoms from the rows of X."""
        signals = validate_data(self, X, dtype=FLOATS, ensure_min_samples=1 if self._learns_by_lasso() else 2)
        if self._learns_by_lasso():
            self.n_iter_ = self._settle(signals)
            self.error_ = [len(signals) * mean for mean in self.result_.summary["costs"] or []]
            return self
        atoms, keep = self._atom_count(signals), self.transform_n_nonzero_coefs
        if atoms > len(signals) and self.dict_init is None:
            raise PatchdictError(
                f"X has {len(signals)} signals, too few to learn {atoms} atoms for a pursuit; "
                "lower n_components, or give alpha to learn by the lasso"
            )
        if keep is not None and keep >= min(atoms, signals.shape[1]):  # Any atoms would suit so long a pursuit.
            keep = None
        pursuit: LearnOptions = {
            "atoms": atoms,
            "keep": keep,
            "keep_offsets": True,
            "max_patches": max(signals.shape),
        }
        self._learn(signals, self._start(signals), pursuit)
        self.n_iter_, self.error_ = self.result_.summary["steps"], []
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Floats:
        """Learns the atoms, and returns the codes of X.

        Atoms of the lasso give the lasso's codes, as in scikit-learn, unless a `transform_` parameter chooses others.
        """
        self.fit(X)
        chosen = (self.transform_algorithm, self.transform_n_nonzero_coefs, self.transform_alpha) != ("omp", None, None)
        return self._transform(X, "lasso_cd" if self._learns_by_lasso() and not chosen else self.transform_algorithm)
