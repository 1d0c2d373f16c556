"""Data frames, in the form that internal/format/matrix/frame.go reads."""

import json
from collections.abc import Sequence
from typing import IO, Protocol, TypeGuard

import numpy as np
from numpy.typing import NDArray

from ._types import Floats, HasArray


class Frame(Protocol):
    """A data frame of pandas or Polars."""

    columns: Sequence[object]

    def __getitem__(self, cells: tuple[slice, int]) -> HasArray: ...


def is_frame(data: object) -> TypeGuard[Frame]:
    return hasattr(data, "columns") and hasattr(data, "dtypes") and hasattr(data, "__array__")


def write_frame(file: IO[bytes], frame: Frame, rows_are_channels: bool) -> None:
    """Writes the columns with their names. An index of text comes first if it names the channels."""
    names = [str(name) for name in frame.columns]
    columns = [np.asarray(getattr(frame, "iloc", frame)[:, j]) for j in range(len(names))]
    if all(column.dtype == bool for column in columns):  # Beside numbers, truth values are labels.
        columns = [column.astype(float) for column in columns]
    index = getattr(frame, "index", [])
    if rows_are_channels and _is_text(index):
        names, columns = ["", *names], [np.asarray(index), *columns]
    labels = list(columns[0]) if rows_are_channels and columns and _is_text(list(columns[0])) else None
    cells = [_numbers(column) for column in columns]
    file.write(b"\x93FRAME" + json.dumps({"names": names, "labels": labels}).encode() + b"\n")
    np.save(file, np.array(cells))


def _is_text(cells: Sequence[object]) -> bool:
    return len(cells) > 0 and all(isinstance(cell, str) and np.isnan(_number(cell)) for cell in cells)


def _numbers(cells: NDArray[np.generic]) -> Floats:
    """Returns NaN for each cell that is no number in a CSV, such as a word, a date or a truth value."""
    if cells.dtype.kind in "iuf":
        return cells.astype(float)
    if cells.dtype.kind in "OUT":
        return np.array([_number(cell) for cell in cells], float)
    return np.full(len(cells), np.nan)


def _number(cell: object) -> float:
    try:
        return float(str(cell))
    except ValueError:
        return np.nan
