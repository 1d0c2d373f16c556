"""Coding, restoring and mapping images."""

import csv
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal, Unpack, overload

from ._codes import read_dense, read_sparse
from ._learning import Dictionary, Result, dictionary_path
from ._messages import PatchdictError
from ._run import Run, as_array, flags, is_path, several
from ._types import ApproxOptions, DenoiseOptions, Document, EncodeOptions, Floats, Image, ScoreOptions, Seeded

if TYPE_CHECKING:
    from scipy.sparse import sparray


@overload
def encode(
    image: Image,
    dictionary: Dictionary,
    *,
    sparse: Literal[False] | None = False,
    motifs: Literal[False] | None = False,
    **options: Unpack[EncodeOptions],
) -> Floats: ...
@overload
def encode(
    image: Image, dictionary: Dictionary, *, sparse: Literal[True], **options: Unpack[EncodeOptions]
) -> "sparray": ...
@overload
def encode(
    image: Image, dictionary: Dictionary, *, motifs: Literal[True], **options: Unpack[EncodeOptions]
) -> list[Document]: ...
def encode(
    image: Image,
    dictionary: Dictionary,
    *,
    sparse: bool | None = False,
    motifs: bool | None = False,
    **options: Unpack[EncodeOptions],
) -> "Floats | sparray | list[Document]":
    """Returns the coefficients, with a row for each atom and a column for each block.

    The dictionary may be an array with one atom a row. With `matrix="rows"` a signal's code is a row.
    Signals of float32 get codes of float32. `sparse=True` gives a sparse array of SciPy.
    Convolutional atoms give a map each. With `motifs=True` they give a dict for each occurrence of a shape, with its
    `motif`, `x`, `y` and `weight`. `pandas.DataFrame` takes those.
    """
    if dictionary is None:
        raise PatchdictError("dictionary= must be given")
    if sparse and motifs:
        raise PatchdictError("sparse= and motifs= exclude each other")
    with Run() as run:
        has_zeros = options.get("matrix") and (options.get("keep") or options.get("lambda_"))
        given: dict[str, object]
        if has_zeros and not isinstance(dictionary, Result) and not is_path(dictionary):  # This spares an import.
            given = {"dict": run.signals(dictionary, "rows", "atoms"), "plain_atoms": True}
        else:
            given = {"dict": dictionary_path(run, dictionary, options)}
        arguments = ["encode", run.signals(image, options.get("matrix")), *flags({**given, **options})]
        if motifs:
            return _read_occurrences(run.output("found.csv", *arguments, "--motifs"))
        if sparse:
            return read_sparse(run.output("codes.npz", *arguments))
        if has_zeros:
            return read_dense(run.output("codes.npz", *arguments))
        return run.array(*arguments)


def _read_occurrences(path: str) -> list[Document]:
    with open(path, newline="") as file:
        return [
            {name: int(cell) if name in ("motif", "frame") else float(cell) for name, cell in row.items()}
            for row in csv.DictReader(file)
        ]


def _restore(
    run: Run, command: str, image: Image, dictionary: Dictionary | None, options: Mapping[str, object]
) -> Floats:
    """Returns the restored image as float64, in the shape and the units of the given one."""
    given = {"dict": dictionary_path(run, dictionary, options), "own_units": True, **options}
    restored = run.array(command, run.image(image), *flags(given))
    array = None if is_path(image) else as_array(image)
    return restored.reshape(array.shape) if array is not None and array.size == restored.size else restored


def approx(image: Image, dictionary: Dictionary | None = None, **options: Unpack[ApproxOptions]) -> Floats:
    """Rebuilds the image from `keep` atoms a block, of a basis of its own if none is given."""
    if options.get("keep") is None:
        raise PatchdictError("keep= must be given")
    with Run() as run:
        return _restore(run, "approx", image, dictionary, options)


def denoise(image: Image, dictionary: Dictionary | None = None, **options: Unpack[DenoiseOptions]) -> Floats:
    """Finds the kind of noise and its strength, and removes it.

    `sigma` is on 0..255 from black to white, and `sigma_file` in the image's own units.
    """
    with Run() as run:
        return _restore(run, "denoise", image, dictionary, options)


def inpaint(
    image: Image, mask: Image | None = None, dictionary: Dictionary | None = None, **options: Unpack[Seeded]
) -> Floats:
    """Fills the pixels that the mask marks, and those that are NaN or masked."""
    with Run() as run:
        marked = None if mask is None else run.image(mask, "mask")
        return _restore(run, "inpaint", image, dictionary, {"mask": marked, **options})


def map(image: Image, against: Image | Iterable[Image] | None = None, **options: Unpack[ScoreOptions]) -> Floats:
    """Returns, for each pixel, how sparse the image is there, or how far it departs from good samples.

    It shows where to look, and does not pass or fail a part. Pixels do not count that are NaN or masked, or
    outside `region`: one image, or a list with one for the image and one for each good sample. They get the score
    of noise, or against good samples 0.
    """
    with Run() as run:
        samples = [] if against is None else several(against)
        path, good = run.image(image), [run.image(sample, "good") for sample in samples]
        given = flags(run.within(options, [path, *good]))
        return run.array("map", path, *(f"--against={sample}" for sample in good), *given)
