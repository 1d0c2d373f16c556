"""Stand-ins for scikit-learn's DictionaryLearning and FastICA. They need scikit-learn.

Each `fit` starts a process, which takes some 20 ms, so on tiny data the originals are faster.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Literal, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from . import PatchdictError, encode, learn
from ._messages import warn
from ._types import Floats

__all__ = ["ICA", "DictionaryLearning"]

_FLOATS = [np.float64, np.float32]


def _seed(random_state: int | np.random.RandomState | None) -> int:
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))


@contextmanager
def _parameters_named(**parameters: str) -> Iterator[None]:
    """Has errors speak of X and of the estimator's parameters, each in place of a keyword."""
    try:
        yield
    except PatchdictError as error:
        message = re.sub("^array:", "X:", str(error))
        for keyword, parameter in parameters.items():
            message = re.sub(rf"\b{keyword}=", parameter + "=", message)
        error.args = (message,)
        raise


class _Decomposition(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    components_: Floats

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _signals(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return cast(Floats, validate_data(self, X, dtype=_FLOATS, reset=False))

    def _codes(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return cast(Floats, check_array(X, dtype=_FLOATS))


class DictionaryLearning(_Decomposition):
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

    @_parameters_named(atoms="n_components", keep="transform_n_nonzero_coefs", seed="random_state")
    def fit(self, X: ArrayLike, y: object = None) -> Self:
        signals = validate_data(self, X, dtype=_FLOATS, ensure_min_samples=2)
        count, features = signals.shape
        self.result_ = learn(
            signals,
            matrix="rows",
            method="overcomplete",
            atoms=features if self.n_components is None else self.n_components,
            keep=self.transform_n_nonzero_coefs,
            keep_offsets=True,
            max_patches=max(count, features),
            seed=_seed(self.random_state),
            workers=self._workers(),
        )
        self.components_ = self.result_.atoms
        self.n_iter_ = self.result_.summary["steps"]
        return self

    @_parameters_named(keep="transform_n_nonzero_coefs", lambda_="transform_alpha")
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


class ICA(_Decomposition):
    """Finds independent sources of variance 1, be they sparser than noise or flatter.

    `components_`, `mixing_` and `mean_` are those of FastICA. It picks each source's contrast and
    its own tolerance, so `algorithm`, `fun`, `fun_args`, `tol` and `whiten_solver` are taken so that a
    script need not change, and have no effect. After `fit`, `result_` is the `patchdict.Result`.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        algorithm: Literal["parallel", "deflation"] = "parallel",
        whiten: Literal["unit-variance", "arbitrary-variance"] = "unit-variance",
        fun: Literal["logcosh", "exp", "cube"] = "logcosh",
        fun_args: dict[str, float] | None = None,
        max_iter: int | None = None,
        tol: float | None = None,
        whiten_solver: Literal["svd", "eigh"] = "svd",
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_components = n_components
        self.algorithm = algorithm
        self.whiten = whiten
        self.fun = fun
        self.fun_args = fun_args
        self.max_iter = max_iter
        self.tol = tol
        self.whiten_solver = whiten_solver
        self.random_state = random_state

    @_parameters_named(atoms="n_components", iterations="max_iter", seed="random_state")
    def fit(self, X: ArrayLike, y: object = None) -> Self:
        if self.whiten not in ("unit-variance", "arbitrary-variance"):
            raise PatchdictError(f"whiten is {self.whiten!r}, and ICA always whitens")
        signals = validate_data(self, X, dtype=_FLOATS, ensure_min_samples=2)
        sources, features = self.n_components, signals.shape[1]
        if sources is not None and sources > features:
            warn(f"n_components={sources} is more than the {features} features, and was lowered to that", "low_rank")
            sources = features
        self.result_ = learn(
            signals,
            matrix="rows",
            method="ica",
            atoms=sources,
            iterations=self.max_iter,
            seed=_seed(self.random_state),
        )
        self.components_ = cast(Floats, self.result_.filters)
        self.mixing_ = self.result_.atoms.T
        self.mean_ = cast(Floats, self.result_.means)
        self.n_iter_ = self.result_.summary["steps"]
        return self

    def transform(self, X: ArrayLike) -> Floats:
        return (self._signals(X) - self.mean_) @ self.components_.T

    def inverse_transform(self, X: ArrayLike) -> Floats:
        return self._codes(X) @ self.mixing_.T + self.mean_
