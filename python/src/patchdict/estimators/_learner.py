"""What the two learners of dictionaries share."""

import math
from collections.abc import Callable
from numbers import Integral
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import PatchdictError, Result
from .._types import Floats, LearnOptions
from ._base import learn_from_rows, parameters_named, seed_of
from ._coding import Coder, as_atoms, check_algorithm, lambda_of, workers_of

# A step of the lasso's learner takes this many signals, or as many as there are atoms.
_BATCH = 256


def as_start(given: ArrayLike, name: str, features: int) -> Floats:
    """Returns atoms that learning can start from. Errors call them by the name."""
    atoms = as_atoms(given, name, features)
    zero_rows = np.flatnonzero(~atoms.any(axis=1))
    if len(zero_rows) > 0:
        raise PatchdictError(f"{name}[{zero_rows[0]}] is all zeros, so no learning can start from it")
    return atoms


class Learner(Coder):
    n_components: int | None
    alpha: float | None
    max_iter: int | None
    fit_algorithm: Literal["lars", "cd"]
    dict_init: ArrayLike | None
    positive_dict: bool
    callback: Callable[..., object] | None
    random_state: int | np.random.RandomState | None
    result_: Result

    def _default_alpha(self) -> float | None:
        return self.alpha

    def _atom_count(self, signals: Floats) -> int:
        count = signals.shape[1] if self.n_components is None else self.n_components
        if not isinstance(count, Integral) or count < 1:
            raise PatchdictError(f"n_components={count!r} is not a whole number above 0")
        return int(count)

    def _start(self, signals: Floats) -> Floats | None:
        """Returns the atoms of `dict_init`, if that is given."""
        if self.dict_init is None:
            return None
        atoms, count = as_start(self.dict_init, "dict_init", signals.shape[1]), self._atom_count(signals)
        if len(atoms) > count:
            raise PatchdictError(f"dict_init has {len(atoms)} atoms, and {count} are to be learned; raise n_components")
        return atoms

    def _positive(self) -> Literal["codes", "atoms", "both"] | None:
        if self.positive_code:
            return "both" if self.positive_dict else "codes"
        return "atoms" if self.positive_dict else None

    def _lasso(self) -> LearnOptions:
        return {"lambda_": lambda_of(self.alpha), "positive": self._positive(), "keep_outliers": True}

    def _settle(self, signals: Floats) -> int:
        """Learns by the lasso until the cost has settled, or for `max_iter` passes. Returns the passes begun."""
        if self.max_iter is not None and (not isinstance(self.max_iter, Integral) or self.max_iter < 1):
            raise PatchdictError(f"max_iter={self.max_iter!r} is not a whole number above 0")
        atoms = self._atom_count(signals)
        steps_in_pass = math.ceil(len(signals) / max(_BATCH, atoms))
        most = None if self.max_iter is None else min(self.max_iter * steps_in_pass, 10**6)
        options: LearnOptions = {**self._lasso(), "atoms": atoms, "atoms_only": True, "iterations": most}
        self._learn(signals, self._start(signals), options)
        steps: int = self.result_.summary["steps"]
        return math.ceil(steps / steps_in_pass)

    @parameters_named(
        atoms="n_components", keep="transform_n_nonzero_coefs", lambda_="alpha", seed="random_state", workers="n_jobs"
    )
    def _learn(self, signals: Floats, start: Result | Floats | None, options: LearnOptions) -> None:
        """Sets `result_` and `components_`."""
        if self.callback is not None:
            raise PatchdictError("callback must be None, since the learning runs in another process")
        if self.fit_algorithm not in ("lars", "cd"):
            raise PatchdictError(f"fit_algorithm={self.fit_algorithm!r} is neither lars nor cd")
        check_algorithm(self.transform_algorithm, "transform_algorithm")
        common: LearnOptions = {
            "method": "overcomplete",
            "seed": seed_of(self.random_state),
            "workers": workers_of(self.n_jobs),
        }
        self.result_ = learn_from_rows(signals, start, **(common | options))
        self.components_ = self.result_.atoms.astype(signals.dtype, order="C")
