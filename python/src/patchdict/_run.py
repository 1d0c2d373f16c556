"""One call of the binary, with a folder of its own for what goes in and comes out."""

import csv
import io
import json
import os
import pathlib
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from numbers import Number
from typing import Protocol, Self, TypeAlias, TypeGuard, cast

import numpy as np

from ._child import ask
from ._frames import is_frame, write_frame
from ._messages import PatchdictError, Warn, error_of, warn, warn_of
from ._types import Document, Floats, Image, Path

# These are the files of a folder, by their names.
Files: TypeAlias = dict[str, bytes]


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def several(images: Image | Iterable[Image]) -> list[Image]:
    """Returns the images of an argument that may be one or many."""
    is_array = hasattr(images, "__array__") or hasattr(images, "__array_interface__")
    if is_path(images) or is_array and not _is_column_of_images(images):
        return [cast(Image, images)]
    if not isinstance(images, Iterable):
        raise PatchdictError(f"an image is a path, an array or a Pillow image, and not {type(images).__name__}")
    listed = list(images)
    if not listed:
        raise PatchdictError("there is no image")
    first: object = listed[0]
    while isinstance(first, list | tuple) and first:
        first = first[0]
    return [as_array(listed)] if isinstance(first, Number) else listed


def _is_column_of_images(array: object) -> bool:
    """Reports whether an array or a series holds paths or whole images, and not pixels."""
    return getattr(array, "ndim", 0) == 1 and np.asarray(array).dtype.kind in "OUT"


class _Saveable(Protocol):
    def save(self, path: str, format: str, /) -> None: ...


def _is_transparent_grey(image: object) -> TypeGuard[_Saveable]:
    """Reports whether this is a grey Pillow image in which one value stands for transparency."""
    is_grey = hasattr(image, "getbands") and image.getbands() in (("1",), ("L",), ("I",))
    return is_grey and "transparency" in getattr(image, "info", ())


def as_array(image: object) -> np.typing.NDArray[np.generic]:
    """Returns the values of an array or a Pillow image, in a type that a .npy file has everywhere."""
    if hasattr(image, "getbands") and hasattr(image, "convert") and hasattr(image, "info"):
        bands = image.getbands()
        if bands not in (("1",), ("L",), ("I",), ("F",)):  # The others are colours, or stand for them.
            image = image.convert("RGBA" if "A" in bands or "a" in bands or "transparency" in image.info else "RGB")
    if isinstance(image, np.ma.MaskedArray) and image.mask.any():
        image = np.where(image.mask, np.nan, image.data)
    try:
        array = np.asarray(image)
        return array.astype(float) if array.dtype.char in "gO" and array.ndim > 0 else array
    except (TypeError, ValueError) as error:
        raise PatchdictError(f"the input is no array of numbers: {error}") from None


def flags(options: Mapping[str, object]) -> list[str]:
    """Returns the flags that keywords stand for."""
    for name in options.keys() & {"output", "json", "help"}:
        raise PatchdictError(f"there is no keyword {name}=; what a function makes is returned")

    def text(value: object) -> str:
        if getattr(value, "ndim", None) == 0:
            value = np.asarray(value)[()]
        if isinstance(value, bool | np.bool_):
            return str(value).lower()
        if isinstance(value, Iterable) and not isinstance(value, str):
            row = io.StringIO()
            csv.writer(row, lineterminator="").writerow(text(item) for item in value)
            return row.getvalue()
        return str(value)

    return [f"--{name.rstrip('_').replace('_', '-')}={text(v)}" for name, v in options.items() if v is not None]


class Run:
    """A context whose folder is removed at its end. Nothing that leaves it names that folder."""

    def __init__(self, warn: Warn = warn) -> None:
        self._warn = warn

    def __enter__(self) -> Self:
        self.folder = pathlib.Path(tempfile.mkdtemp(prefix="patchdict-"))
        self._names: dict[str, int] = {}
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.folder)

    def path(self, name: str) -> str:
        """Returns a path in the folder. A name that was asked for before gets a number."""
        count = self._names[name] = self._names.get(name, 0) + 1
        return str(self.folder / (name if count == 1 else f"{name}-{count}"))

    def image(self, image: Image, name: str = "array") -> str:
        """Returns the path of an image, which it writes if that is in memory."""
        if is_path(image):
            path = os.path.expanduser(cast(Path, image))
            return os.path.join(".", path) if path.startswith("-") else path
        if _is_transparent_grey(image):  # An array has no place for that, at 16 bits, and a PNG has.
            path = self.path(name)
            image.save(path, "PNG")
            return path
        array = as_array(image)
        if array.dtype.hasobject:
            raise PatchdictError(f"an image is a path, an array or a Pillow image, and not {type(image).__name__}")
        path = self.path(name)
        with open(path, "wb") as file:
            np.save(file, array)
        return path

    def signals(self, data: Image, matrix: object, name: str = "array") -> str:
        """Is `image` for an input that is a data matrix if `matrix` is given. A data frame then keeps its names."""
        if not (matrix and is_frame(data)):
            return self.image(data, name)
        path = self.path(name)
        with open(path, "wb") as file:
            write_frame(file, data, rows_are_channels=matrix == "columns")
        return path

    def within(self, options: Mapping[str, object], paths: Sequence[str]) -> dict[str, object]:
        """Returns the options with a path for their region, which is one image, a folder, or an image for each path."""
        region = options.get("region")
        if region is None:
            return dict(options)
        regions = several(cast(Image, region))
        if len(regions) == 1:
            return {**options, "region": self.image(regions[0], "region")}
        names = [os.path.basename(path.removeprefix("sample:")) for path in paths]
        if len(regions) != len(set(names)) or len(regions) != len(names):
            raise PatchdictError(f"there are {len(regions)} regions, and {len(set(names))} images of different names")
        files = (pathlib.Path(self.image(region, "region")).read_bytes() for region in regions)
        return {**options, "region": self.write(dict(zip(names, files, strict=True)), "regions")}

    def write(self, files: Files, name: str) -> str:
        """Returns the path of a new folder with the given files."""
        folder = pathlib.Path(self.path(name))
        folder.mkdir()
        for file, content in files.items():
            (folder / file).write_bytes(content)
        return str(folder)

    def read(self, folder: str) -> Files:
        """Returns the files of a folder that the command has written."""
        files = {path.name: path.read_bytes() for path in pathlib.Path(folder).iterdir() if path.name[0] != "."}
        return {
            name: self._without_folder(content) if name.endswith((".json", ".csv", ".html", ".svg")) else content
            for name, content in files.items()
        }

    def _without_folder(self, text: bytes) -> bytes:
        prefix = os.path.join(self.folder, "")
        return text.replace(json.dumps(prefix)[1:-1].encode(), b"").replace(os.fsencode(prefix), b"")

    def array(self, *arguments: str) -> Floats:
        """Runs a command that writes one array, and returns that."""
        return cast(Floats, np.load(self.output("output.npy", *arguments)))

    def output(self, name: str, *arguments: str) -> str:
        """Runs a command that writes a file or a folder of that name, and returns its path."""
        path = self.path(name)
        self.command(*arguments, "--output=" + path)
        return path

    def command(self, *arguments: str, saves: bool = False) -> Document:
        """Runs a command, issues its warnings, and returns its document. One that `saves` writes a user's files."""
        printed, error = ask(str(self.folder), [*arguments, "--json"], anew=saves)
        if error:
            raise error_of({name: text.replace(os.path.join(self.folder, ""), "") for name, text in error.items()})
        document: Document = json.loads(self._without_folder(printed))
        warn_of(document, warn=self._warn)
        return document
