"""Learning a dictionary from all signals at once."""

from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import validate_data

from .. import PatchdictError, encode, learn
from .._types import Floats
from ._base import FLOATS, Decomposition, parameters_named, seed_of


class DictionaryLearning(Decomposition):
    """Learns unit atoms, the rows of `components_`, so that X is near `transform(X) @ components_`.

    The atoms are learned for a pursuit with `transform_n_nonzero_coefs` of them, or with patchdict's
    default. The lasso's weight is `transform_alpha`, or else `alpha`, which takes no part in `fit`.
    `max_iter`, `tol`, `max_no_improvement`, `fit_algorithm`, `batch_size`, `shuffle`, `transform_max_iter`
    and `verbose` are taken so that a script need not change, and have no effect.
    After `fit`, `result_` is the `patchdict.Result`.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        alpha: float = 1.0,
        max_iter: int | None = None,
        tol: float | None = None,
        max_no_improvement: int | None = None,
        fit_algorithm: Literal["lars", "cd"] = "lars",
        batch_size: int | None = None,
        shuffle: bool = True,
        transform_algorithm: Literal["omp", "lasso_cd", "lasso_lars"] = "omp",
        transform_n_nonzero_coefs: int | None = None,
        transform_alpha: float | None = None,
        transform_max_iter: int | None = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        random_state: int | np.random.RandomState | None = None,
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
        self.transform_max_iter = transform_max_iter
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.random_state = random_state

    def _workers(self) -> int | None:
        return self.n_jobs if self.n_jobs is not None and self.n_jobs > 0 else None

    @parameters_named(atoms="n_components", keep="transform_n_nonzero_coefs", seed="random_state")
    def fit(self, X: ArrayLike, y: object = None) -> Self:
        signals = validate_data(self, X, dtype=FLOATS, ensure_min_samples=2)
        count, features = signals.shape
        self.result_ = learn(
            signals,
            matrix="rows",
            method="overcomplete",
            atoms=features if self.n_components is None else self.n_components,
            keep=self.transform_n_nonzero_coefs,
            keep_offsets=True,
            max_patches=max(count, features),
            seed=seed_of(self.random_state),
            workers=self._workers(),
        )
        self.components_ = self.result_.atoms
        self.n_iter_ = self.result_.summary["steps"]
        return self

    @parameters_named(keep="transform_n_nonzero_coefs", lambda_="transform_alpha")
    def transform(self, X: ArrayLike) -> Floats:
        signals = self._signals(X)
        if self.transform_algorithm == "omp":
            keep = self.transform_n_nonzero_coefs or self.result_.summary["keep"]
            return encode(signals, self.result_, matrix="rows", keep=keep, workers=self._workers())
        if self.transform_algorithm in ("lasso_cd", "lasso_lars"):
            weight = self.alpha if self.transform_alpha is None else self.transform_alpha
            return encode(signals, self.result_, matrix="rows", lambda_=weight, workers=self._workers())
        raise PatchdictError(f"transform_algorithm is {self.transform_algorithm!r}, and not omp or a lasso")

    def inverse_transform(self, X: ArrayLike) -> Floats:
        return self._codes(X) @ self.components_
