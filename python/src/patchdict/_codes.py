"""Sparse codes, as `patchdict encode` writes them to a .npz."""

from typing import TYPE_CHECKING, cast

import numpy as np

from ._types import Floats

if TYPE_CHECKING:
    from scipy.sparse import sparray


def read_sparse(path: str) -> "sparray":
    from scipy import sparse  # Nothing else needs SciPy.

    with np.load(path) as stored:
        kind = sparse.csr_array if stored["format"] == b"csr" else sparse.csc_array
        return kind((stored["data"], stored["indices"], stored["indptr"]), shape=tuple(stored["shape"]))


def read_dense(path: str) -> Floats:
    """Returns the codes with their zeros, which then need not go through a file."""
    with np.load(path) as stored:
        values, starts, by_rows = stored["data"], stored["indptr"], stored["format"] == b"csr"
        codes = np.zeros(tuple(stored["shape"]), values.dtype)
        blocks = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        (codes if by_rows else codes.T)[blocks, stored["indices"]] = values
    return cast(Floats, codes)
