"""Learning a dictionary, and the result."""

import io
import json
import os
import pathlib
from collections.abc import Iterable, Mapping
from typing import TypeAlias, Unpack, cast

import numpy as np
from numpy.typing import NDArray

from ._folder import Folder, picture_html, sentence_html
from ._messages import PatchdictError, reworded
from ._run import Run, flags, is_path, several
from ._types import Document, Floats, HasArray, Image, LearnOptions, MosaicOptions, Path


class Result(Folder):
    """A dictionary with its figures. It holds all in memory, and can be pickled."""

    @property
    def summary(self) -> Document:
        """The figures, as in summary.json. It is empty for a dictionary that was loaded alone."""
        return cast(Document, json.loads(self._files.get("summary.json", "{}")))

    @property
    def verdict(self) -> str:
        """The sentence that sums the figures up."""
        return reworded(self.summary.get("verdict", ""))

    @property
    def atoms(self) -> Floats:
        """The K atoms that add up to the input: K×h×w, in colour K×h×w×3, or for signals K×n."""
        return self._as_tiles(self._archive()["atoms"].T)

    @property
    def filters(self) -> Floats | None:
        """In the same shape, what gives each atom's coefficient. Only a basis has filters."""
        archive = self._archive()
        return self._as_tiles(archive["filters"]) if "filters" in archive else None

    @property
    def means(self) -> Floats | None:
        """The offsets of the channels, which are taken off signals before they are coded, if any are."""
        return cast(Floats | None, self._archive().get("means"))

    def mosaic(self, **options: Unpack[MosaicOptions]) -> NDArray[np.uint8]:
        """Draws the atoms as atoms.png has them, or as `patchdict show` does."""
        with Run() as run:
            shares = run.array("show", self._write_dictionary(run), *flags(options))
        return np.rint(255 * shares).astype(np.uint8)

    def show(self, path: Path, *, histograms: bool = False, **options: Unpack[MosaicOptions]) -> None:
        """Does what `patchdict show` does: an image, .svg or .pdf gets the mosaic, and a .csv the atoms' figures."""
        with Run() as run:
            given = flags({"histograms": histograms, **options})
            run.command("show", self._write_dictionary(run), *given, "--output=" + run.image(path), saves=True)

    def save(self, folder: Path) -> None:
        """Writes the result folder as the command does: whole, and over nothing but an earlier result."""
        if "summary.json" not in self._files:
            raise PatchdictError("this dictionary was loaded alone, and so makes no result folder")
        super().save(folder)

    def _archive(self) -> np.lib.npyio.NpzFile:
        return cast(np.lib.npyio.NpzFile, np.load(io.BytesIO(self._files["dictionary.npz"])))

    def _as_tiles(self, rows: Floats) -> Floats:
        meta = self._archive()["meta.json"]
        patch = json.loads(meta if isinstance(meta, bytes) else meta.item())["patch"]
        if patch is None:
            return rows
        colours = [patch["channels"]] if patch["channels"] > 1 else []
        return rows.reshape(len(rows), patch["height"], patch["width"], *colours)

    def _write_dictionary(self, run: Run) -> str:
        path = run.path("dictionary")
        pathlib.Path(path).write_bytes(self._files["dictionary.npz"])
        return path

    def __repr__(self) -> str:
        return f"<patchdict.Result: {len(self.atoms)} atoms. {self.verdict}>"

    def _repr_html_(self) -> str:
        with Run() as run:
            picture = run.output("atoms.png", "show", self._write_dictionary(run))
            return picture_html(pathlib.Path(picture).read_bytes(), "The atoms") + sentence_html(self.verdict)


# An array has one atom a row, as scikit-learn's `components_`, or is a stack of patches, as `Result.atoms`.
Dictionary: TypeAlias = Result | Path | HasArray


def dictionary_path(run: Run, dictionary: Dictionary | None, options: Mapping[str, object]) -> str | None:
    """Returns what the command takes for a dictionary. The options of the job say what an array's atoms are."""
    if dictionary is None:
        return None
    if isinstance(dictionary, Result):
        return dictionary._write_dictionary(run)
    if is_path(dictionary):
        return run.image(dictionary)
    form = {"signals": True} if options.get("matrix") else {"color": options.get("color")}
    atoms = run.signals(dictionary, options.get("matrix") and "rows", "atoms")
    return run.output("atoms.npz", "import", atoms, "--matrix=rows", *flags(form))


def learn(
    images: Image | Iterable[Image],
    *,
    init: Dictionary | None = None,
    report: bool = False,
    **options: Unpack[LearnOptions],
) -> Result:
    """Learns one dictionary from one image or many, or with `matrix=` from signals.

    `region` is white or true where to look: one image for all, or a list with one for each.
    With `report=True` the result also holds the pictures and report.html, for `save` to write.
    """
    with Run() as run:
        return learn_in(run, images, init, {"report": report, **options})


def learn_in(
    run: Run, images: Image | Iterable[Image], init: Dictionary | None, options: Mapping[str, object]
) -> Result:
    inputs = [run.signals(image, options.get("matrix")) for image in several(images)]
    given = {"init": dictionary_path(run, init, options), **run.within(options, inputs)}
    return Result(run.read(run.output("result", "learn", *inputs, *flags(given))))


def load(path: Path) -> Result:
    """Opens a result folder, or a dictionary.npz."""
    with Run() as run:
        source, copy = run.image(path), run.path("result")
        if os.path.isdir(source):
            run.command("store", source, copy)
            return Result(run.read(copy))
        run.command("store", source)
        return Result({"dictionary.npz": pathlib.Path(source).read_bytes()})
