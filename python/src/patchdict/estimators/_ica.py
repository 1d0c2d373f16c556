"""Independent component analysis."""

import warnings
from collections.abc import Callable
from numbers import Integral
from typing import Literal, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from .. import PatchdictError
from .._messages import warn
from .._types import Floats
from ._base import FLOATS, Decomposition, learn_from_rows, parameters_named, seed_of

Whiten = Literal["unit-variance", "arbitrary-variance", False]
Contrast = Literal["logcosh", "exp", "cube"] | Callable[..., tuple[Floats, Floats]]


class FastICA(Decomposition):
    """Finds independent sources, be they sparser than noise or flatter, in the strongest directions of X.

    The parameters, and `components_`, `mixing_`, `mean_` and `whitening_`, are those of scikit-learn's FastICA.
    Data of float32 stays float32. X may have more features than samples. These things differ:

    - The solver is another, which picks each source's contrast and its own tolerance. `algorithm`, `fun`,
      `fun_args`, `tol`, `w_init` and `whiten_solver` only steer scikit-learn's solver, and do not change the
      sources. With `w_init`, the fit does not depend on `random_state`, as there.
    - `max_iter` limits each of the solver's stages, and `n_iter_` counts the steps of all. A fit that has not
      converged gives a `PatchdictWarning` with the code "unsettled".
    - The sparsest source comes first.
    - If the rank of the centred X is below `n_components`, there are only that many sources, and a warning.
    - With `whiten=False`, the sources are found even if X is not quite white.

    After `fit`, `result_` is the `patchdict.Result`, which has no figures.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        algorithm: Literal["parallel", "deflation"] = "parallel",
        whiten: Whiten = "unit-variance",
        fun: Contrast = "logcosh",
        fun_args: dict[str, float] | None = None,
        max_iter: int | None = 200,
        tol: float | None = 1e-4,
        w_init: ArrayLike | None = None,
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
        self.w_init = w_init
        self.whiten_solver = whiten_solver
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    @parameters_named(atoms="n_components", iterations="max_iter", seed="random_state")
    def fit(self, X: ArrayLike, y: object = None) -> Self:
        self._check_choices()
        signals = validate_data(self, X, dtype=FLOATS, ensure_min_samples=2)
        sources = self._source_count(min(signals.shape))
        if self.w_init is not None and np.shape(self.w_init) != (sources, sources):
            raise PatchdictError(f"w_init has the shape {np.shape(self.w_init)}, and not {(sources, sources)}")
        self.result_ = learn_from_rows(
            signals,
            method="ica",
            atoms=sources,
            atoms_only=True,
            keep_outliers=True,
            iterations=self.max_iter,
            seed=seed_of(self.random_state) if self.w_init is None else 0,
        )
        stored = self.result_._archive()  # Opening it for each array would take a tenth of a small fit.
        mixing, deviation = stored["atoms"], self._source_deviation(len(signals))
        self.components_ = (stored["filters"] * deviation).astype(signals.dtype)
        self.mixing_ = (mixing / deviation).astype(signals.dtype)
        self.n_iter_ = self.result_.summary["steps"]
        if self.whiten:
            self.mean_ = stored["means"].astype(signals.dtype)
            self.whitening_ = _principal_whitening(mixing, len(signals)).astype(signals.dtype)
        return self

    def transform(self, X: ArrayLike, copy: bool = True) -> Floats:
        """Returns the sources of X. It leaves X as it is, whatever `copy` says."""
        signals = self._signals(X)
        return (signals - self.mean_ if self.whiten else signals) @ self.components_.T

    def inverse_transform(self, X: ArrayLike, copy: bool = True) -> Floats:
        """Returns the mixture of the sources X. It leaves X as it is, whatever `copy` says."""
        mixture = self._codes(X) @ self.mixing_.T
        return cast(Floats, mixture + self.mean_) if self.whiten else mixture

    def _check_choices(self) -> None:
        choices: dict[str, tuple[object, ...]] = {
            "algorithm": ("parallel", "deflation"),
            "whiten": ("unit-variance", "arbitrary-variance", False),
            "whiten_solver": ("svd", "eigh"),
        }
        if not callable(self.fun):
            choices["fun"] = ("logcosh", "exp", "cube")
        for name, allowed in choices.items():
            if getattr(self, name) not in allowed:
                raise PatchdictError(f"{name} is {getattr(self, name)!r}, and not one of {allowed}")

    def _source_count(self, most: int) -> int:
        if self.n_components is None:
            return most
        if not isinstance(self.n_components, Integral):
            raise PatchdictError(f"n_components={self.n_components!r} is not a whole number")
        if not self.whiten:
            warnings.warn(f"n_components={self.n_components} is ignored with whiten=False", stacklevel=4)
            return most
        if self.n_components > most:
            warn(f"n_components={self.n_components} is more than the shape of X allows, and became {most}", "low_rank")
        return min(int(self.n_components), most)

    def _source_deviation(self, count: int) -> float:
        """With an arbitrary variance, scikit-learn gives each source the length 1 over the count signals."""
        return 1 / float(np.sqrt(count)) if self.whiten == "arbitrary-variance" else 1


class ICA(FastICA):
    """`FastICA` whose sources always have the variance 1, and whose `max_iter` is patchdict's unless it is given."""

    def __init__(
        self,
        n_components: int | None = None,
        *,
        algorithm: Literal["parallel", "deflation"] = "parallel",
        whiten: Whiten = "unit-variance",
        fun: Contrast = "logcosh",
        fun_args: dict[str, float] | None = None,
        max_iter: int | None = None,
        tol: float | None = None,
        w_init: ArrayLike | None = None,
        whiten_solver: Literal["svd", "eigh"] = "svd",
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        super().__init__(
            n_components,
            algorithm=algorithm,
            whiten=whiten,
            fun=fun,
            fun_args=fun_args,
            max_iter=max_iter,
            tol=tol,
            w_init=w_init,
            whiten_solver=whiten_solver,
            random_state=random_state,
        )

    def _source_deviation(self, count: int) -> float:
        return 1


def _principal_whitening(mixing: Floats, count: int) -> Floats:
    """Returns scikit-learn's `whitening_`, given the mixing of white sources in count signals.

    Each row is a principal direction over the signals' singular value there, with its first entry positive.
    The signals have the covariance mixing·mixingᵀ, so their directions are those of mixing.
    """
    directions, deviations, _ = np.linalg.svd(mixing, full_matrices=False)
    return cast(Floats, (directions / np.copysign(deviations * np.sqrt(count), directions[0])).T)
