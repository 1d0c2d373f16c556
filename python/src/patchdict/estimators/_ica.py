"""Independent component analysis."""

from typing import Literal, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import validate_data

from .. import PatchdictError, learn
from .._messages import warn
from .._types import Floats
from ._base import FLOATS, Decomposition, parameters_named, seed_of


class ICA(Decomposition):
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

    @parameters_named(atoms="n_components", iterations="max_iter", seed="random_state")
    def fit(self, X: ArrayLike, y: object = None) -> Self:
        if self.whiten not in ("unit-variance", "arbitrary-variance"):
            raise PatchdictError(f"whiten is {self.whiten!r}, and ICA always whitens")
        signals = validate_data(self, X, dtype=FLOATS, ensure_min_samples=2)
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
            seed=seed_of(self.random_state),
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
