"""Coding with given atoms."""

from typing import Literal, Self, TypeAlias, cast, get_args

import numpy as np
from numpy.typing import ArrayLike
from sklearn import decomposition
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import validate_data

from .. import PatchdictError, encode
from .._types import EncodeOptions, Floats
from ._base import FLOATS, Decomposition, parameters_named

Algorithm: TypeAlias = Literal["omp", "lasso_cd", "lasso_lars", "lars", "threshold"]


def as_atoms(given: ArrayLike, name: str, features: int) -> Floats:
    """Returns finite atoms of that many features, one a row. Errors call them by the name."""
    shape = np.shape(given)
    if len(shape) != 2 or shape[1] != features:
        raise PatchdictError(f"{name} has the shape {shape}, and needs a row of X's {features} features for each atom")
    return cast(Floats, check_array(given, dtype=FLOATS, input_name=name))


def check_algorithm(algorithm: Algorithm, name: str) -> None:
    if algorithm not in get_args(Algorithm):
        raise PatchdictError(f"{name}={algorithm!r} is none of {', '.join(get_args(Algorithm))}")


def lambda_of(alpha: float | None) -> float:
    """Returns the lasso's weight. The command takes no 0, and its least weight gives the same codes."""
    return 1.0 if alpha is None else alpha or 1e-30


def workers_of(n_jobs: int | None) -> int | None:
    return n_jobs if n_jobs is not None and n_jobs > 0 else None


def _encode(signals: Floats, atoms: Floats, options: EncodeOptions) -> Floats:
    """Has the command code the signals. It takes no atom that is zero, as scikit-learn's learners may leave one."""
    used = atoms.any(axis=1)
    if used.all():
        return encode(signals, atoms, **(options | {"matrix": "rows"}))
    codes = np.zeros((len(signals), len(atoms)), signals.dtype)
    if used.any():
        codes[:, used] = _encode(signals, atoms[used], options)
    return codes


@parameters_named(keep="n_nonzero_coefs", lambda_="alpha", workers="n_jobs")
def sparse_encode(
    X: ArrayLike,
    dictionary: ArrayLike,
    *,
    gram: ArrayLike | None = None,
    cov: ArrayLike | None = None,
    algorithm: Algorithm = "lasso_lars",
    n_nonzero_coefs: int | None = None,
    alpha: float | None = None,
    copy_cov: bool = True,
    init: ArrayLike | None = None,
    max_iter: int = 1000,
    n_jobs: int | None = None,
    check_input: bool = True,
    verbose: int = 0,
    positive: bool = False,
) -> Floats:
    """Returns a sparse code for each row of X, so that X is near `codes @ dictionary`.

    "omp" is patchdict's pursuit, and both lassos are its exact one. They need none of `gram`, `cov`, `copy_cov`,
    `init`, `max_iter` and `verbose`, which go to scikit-learn along with "lars" and "threshold".
    The input is checked whatever `check_input` says.
    """
    signals = check_array(X, dtype=FLOATS, input_name="X")
    atoms = as_atoms(dictionary, "the dictionary", signals.shape[1])
    check_algorithm(algorithm, "algorithm")
    if positive and algorithm in ("omp", "lars"):
        raise PatchdictError(f"algorithm={algorithm!r} cannot keep codes positive, as 'lasso_cd' can")

    if algorithm == "omp":
        keep = max(signals.shape[1] // 10, 1) if n_nonzero_coefs is None else n_nonzero_coefs
        codes = _encode(signals, atoms, {"keep": min(keep, len(atoms)), "workers": workers_of(n_jobs)})
    elif algorithm in ("lasso_cd", "lasso_lars"):
        lasso: EncodeOptions = {"lambda_": lambda_of(alpha), "positive": "codes" if positive else None}
        codes = _encode(signals, atoms, {**lasso, "workers": workers_of(n_jobs)})
    else:
        codes = decomposition.sparse_encode(
            signals,
            atoms.astype(signals.dtype),
            gram=gram,
            cov=cov,
            algorithm=algorithm,
            n_nonzero_coefs=n_nonzero_coefs,
            alpha=alpha,
            copy_cov=copy_cov,
            init=init,
            max_iter=max_iter,
            n_jobs=n_jobs,
            verbose=verbose,
            positive=positive,
        )
    return codes.astype(signals.dtype, copy=False)


class Coder(Decomposition):
    """Codes with `components_`, whether they were learned or assigned."""

    transform_algorithm: Algorithm
    transform_n_nonzero_coefs: int | None
    transform_alpha: float | None
    transform_max_iter: int | None
    split_sign: bool
    positive_code: bool
    n_jobs: int | None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    @property
    def _n_features_out(self) -> int:
        return len(self.components_) * (2 if self.split_sign else 1)

    def _default_keep(self) -> int | None:
        """Returns what stands for a `transform_n_nonzero_coefs` of None. None leaves it to `sparse_encode`."""
        return None

    def _default_alpha(self) -> float | None:
        """Returns what stands for a `transform_alpha` of None. None leaves it to `sparse_encode`."""
        return None

    def transform(self, X: ArrayLike) -> Floats:
        """Returns a code for each row of X. With `split_sign`, the sizes of its negative entries follow the others."""
        return self._transform(X, self.transform_algorithm)

    @parameters_named(
        algorithm="transform_algorithm", n_nonzero_coefs="transform_n_nonzero_coefs", alpha="transform_alpha"
    )
    def _transform(self, X: ArrayLike, algorithm: Algorithm) -> Floats:
        signals, keep = self._signals(X), self.transform_n_nonzero_coefs
        codes = sparse_encode(
            signals,
            self.components_,
            algorithm=algorithm,
            n_nonzero_coefs=self._default_keep() if keep is None else keep,
            alpha=self._default_alpha() if self.transform_alpha is None else self.transform_alpha,
            n_jobs=self.n_jobs,
            positive=self.positive_code,
        )
        return np.hstack([np.maximum(codes, 0), np.maximum(-codes, 0)]) if self.split_sign else codes

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """Returns the signals that the codes X stand for."""
        codes, count = self._codes(X), len(self.components_)
        if codes.shape[1] != self._n_features_out:
            raise PatchdictError(f"a code has {self._n_features_out} entries, and those of X have {codes.shape[1]}")
        if self.split_sign:
            codes = codes[:, :count] - codes[:, count:]
        return codes @ self.components_


class SparseCoder(Coder):
    """Codes with fixed atoms, the rows of `dictionary`, as `sparse_encode` does. It needs no `fit`.

    `transform_max_iter` limits scikit-learn's lasso, and has no effect on the exact one.
    """

    def __init__(
        self,
        dictionary: ArrayLike,
        *,
        transform_algorithm: Algorithm = "omp",
        transform_n_nonzero_coefs: int | None = None,
        transform_alpha: float | None = None,
        split_sign: bool = False,
        n_jobs: int | None = None,
        positive_code: bool = False,
        transform_max_iter: int = 1000,
    ) -> None:
        self.dictionary = dictionary
        self.transform_algorithm = transform_algorithm
        self.transform_n_nonzero_coefs = transform_n_nonzero_coefs
        self.transform_alpha = transform_alpha
        self.split_sign = split_sign
        self.n_jobs = n_jobs
        self.positive_code = positive_code
        self.transform_max_iter = transform_max_iter

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

    @property
    def components_(self) -> Floats:  # type: ignore[override]
        return cast(Floats, np.asarray(self.dictionary))

    @property
    def n_components_(self) -> int:
        return len(self.components_)

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Checks that X has the features of the dictionary, and notes their names."""
        check_algorithm(self.transform_algorithm, "transform_algorithm")
        as_atoms(self.dictionary, "the dictionary", validate_data(self, X).shape[1])
        return self
