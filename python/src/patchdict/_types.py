"""The types of inputs, outputs and keywords. The command alone knows their defaults and their limits."""

import os
from collections.abc import Sequence
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray


class HasArray(Protocol):
    """An array, or what NumPy can take for one, such as a data frame or a tensor."""

    def __array__(self) -> NDArray[np.generic]: ...


class HasArrayInterface(Protocol):
    """A Pillow image."""

    @property
    def __array_interface__(self) -> object: ...


Path: TypeAlias = str | os.PathLike[str]
Image: TypeAlias = Path | HasArray | HasArrayInterface
Floats: TypeAlias = NDArray[np.float64]
# A JSON object of the command. docs/summary.md and docs/comparing.md define its fields.
Document: TypeAlias = dict[str, Any]


class Common(TypedDict, total=False):
    patch: int | None
    color: bool | None
    frames: Literal["first", "all"] | None
    channels: Literal["auto", "color", "separate"] | None
    range: tuple[float, float] | None
    workers: int | None
    quiet: bool | None


class Seeded(Common, total=False):
    seed: int | None


class ScoreOptions(Seeded, total=False):
    size: int | None
    keep_outliers: bool | None
    region: Image | Sequence[Image] | None


class BasisOptions(ScoreOptions, total=False):
    method: Literal["sphere", "deflate", "joint", "orthonormal", "overcomplete", "ica", "convolutional"] | None
    atoms: int | None
    center: bool | None
    stride: int | None
    offset: int | None
    max_patches: int | None
    refine: bool | None
    prune: Literal["span", "paper"] | None
    solver: Literal["momentum", "subgradient", "bfgs", "logcosh"] | None
    starts: int | None
    iterations: int | None
    mu: float | None
    figures: Sequence[Literal["svg", "pdf"]] | None


class LearnOptions(BasisOptions, total=False):
    keep: int | None
    lambda_: float | None
    positive: Literal["codes", "atoms", "both"] | None
    stream: bool | None
    atoms_only: bool | None
    highpass: bool | None
    matrix: Literal["rows", "columns"] | None
    use_columns: Sequence[str | int] | None
    header: bool | None
    keep_offsets: bool | None


class CompareOptions(BasisOptions, total=False):
    by: Literal["robust", "sparsity", "atoms"] | None
    scores_only: bool | None
    groups: bool | None
    paired: bool | None
    report: bool | None


class EncodeOptions(Common, total=False):
    keep: int | None
    lambda_: float | None
    positive: Literal["codes"] | None
    size: int | None
    stride: int | None
    offset: int | None
    matrix: Literal["rows", "columns"] | None
    use_columns: Sequence[str | int] | None
    header: bool | None


class ApproxOptions(Seeded, total=False):
    keep: int | None


class DenoiseOptions(Seeded, total=False):
    noise: Literal["auto", "white", "smeared", "photon"] | None
    sigma: float | None
    sigma_file: float | None


class MosaicOptions(TypedDict, total=False):
    view: Literal["basis", "atoms", "filters"] | None
    order: Literal["sparsity", "orientation", "frequency", "topographic"] | None
    only: str | Sequence[int] | None
    columns: int | None
    scale: int | None
    gap: int | None
