"""Scoring images, and ranking them."""

import html
import json
import math
import os
from collections.abc import Iterable, Mapping
from typing import TypeAlias, Unpack, cast

from ._folder import Folder, picture_html, sentence_html
from ._learning import Result
from ._messages import PatchdictError, warn, warn_of
from ._run import Run, as_array, flags, is_path, several
from ._types import CompareOptions, Document, Image, Path, ScoreOptions

# A result or a score may stand for the image that it is of.
Item: TypeAlias = Image | Result | Document

# A notebook's table has these columns, where they apply, and at most this many rows.
_COLUMNS = ("place", "image", "group", "sparsity_robust", "sparsity_robust_se", "atoms_needed", "sparsity_heldout")
_MOST_ROWS = 30


class Comparison(Folder):
    """Images ranked by sparsity. It holds all in memory, and can be pickled."""

    @property
    def summary(self) -> Document:
        """All of compare.json, such as its "groups" and "pairs"."""
        return cast(Document, json.loads(self._files["compare.json"]))

    @property
    def rows(self) -> list[Document]:
        """The figures of each image, sparsest first, and those without a place last. `pandas.DataFrame` takes them."""
        return sorted(self.summary["images"], key=lambda row: row["place"] or math.inf)

    @property
    def verdict(self) -> str:
        """The sentence that says which groups differ, or how the images rank."""
        return cast(str, self.summary["verdict"])

    def __repr__(self) -> str:
        return f"<patchdict.Comparison: {self.verdict}>"

    def _repr_html_(self) -> str:
        def cell(value: object) -> str:
            return "–" if value is None else f"{value:.3f}" if isinstance(value, float) else html.escape(str(value))

        rows = self.rows
        columns = [name for name in _COLUMNS if any(row[name] is not None for row in rows)]
        table = "<tr>" + "".join(f"<th>{name}</th>" for name in columns) + "</tr>"
        for row in rows[:_MOST_ROWS]:
            table += "<tr>" + "".join(f"<td>{cell(row[name])}</td>" for name in columns) + "</tr>"
        plot = picture_html(self._files["plane.png"], "The two scores") if "plane.png" in self._files else ""
        rest = sentence_html(f"`rows` has all {len(rows)} images.") if len(rows) > _MOST_ROWS else ""
        return f"{sentence_html(self.verdict)}{plot}<table>{table}</table>{rest}"


def _is_score(item: object) -> bool:
    return isinstance(item, Mapping) and "sparsity_robust" in item


def _is_stored(item: object) -> bool:
    return isinstance(item, Result) or _is_score(item)


def _items(given: Item | Iterable[Item], options: CompareOptions) -> list[Item]:
    """Returns what is to be ranked. Each frame of a stack is an image of its own."""
    most_channels = 8
    if _is_stored(given):
        return [cast(Item, given)]
    shape: tuple[int, ...] = getattr(given, "shape", ())
    in_colour = options.get("color") or options.get("channels") == "color"
    # The command has a hint for colours on the first axis, so such an array stays whole.
    if len(shape) == 4 or len(shape) == 3 and shape[2] > most_channels and not (in_colour and shape[0] in (3, 4)):
        return list(as_array(given))
    return list(several(cast(Image | Iterable[Image], given)))


def _is_one(given: object, items: list[Item]) -> bool:
    """Reports whether a value of a dict is a single image, and not a list, a stack or a folder of them."""
    if is_path(given):
        path = os.path.expanduser(cast(Path, given))
        return not os.path.isdir(path) or os.path.exists(os.path.join(path, "summary.json"))
    return len(items) == 1 and items[0] is given


def _path(run: Run, item: Item) -> str:
    if isinstance(item, Result):
        return run.write(item._files, "result")
    if _is_score(item):
        return run.write({"summary.json": json.dumps(item).encode()}, "score")
    return run.image(cast(Image, item))


def _ranked(run: Run, *arguments: str) -> Comparison:
    output = run.path("comparison")
    run.command("compare", *arguments, "--output=" + output)
    return Comparison(run.read(output))


def compare(
    images: Item | Iterable[Item] | Mapping[str, Item | Iterable[Item]], **options: Unpack[CompareOptions]
) -> Comparison:
    """Ranks images by sparsity. A dict of groups, each with its images, also tests which groups differ.
    A dict of single images gives them their names.

    Results of `learn` and scores of `score` may stand in for their images. Scores imply
    `scores_only=True`. An image that cannot be read is left out, with a warning.

    With `paired=True` the groups are tested by the differences between partners. Files pair by their
    names. If there are arrays, results or scores, the items of the groups pair by their positions.
    """
    if isinstance(images, Mapping) and not _is_score(images):
        members = {name: _items(group, options) for name, group in images.items()}
        pairs = [(name, item) for name in members for item in members[name]]
        items, groups = [item for _, item in pairs], [f"--group={name}" for name, _ in pairs]
        options["groups"] = None  # The keys name the groups, and folders do not.
        if not options.get("paired") and all(_is_one(images[name], members[name]) for name in members):
            groups.append("--as-names")
        if options.get("paired") and not all(is_path(item) for item in items):
            groups.append("--paired-by-position")
    else:
        items, groups = _items(images, options), []
    if any(_is_score(item) for item in items):
        options.setdefault("scores_only", True)
    with Run() as run:
        paths = [_path(run, item) for item in items]
        comparison = _ranked(run, *paths, *groups, *flags(run.within(options, paths)))
    # The warnings of results and scores were issued when those were made.
    stored = {os.path.basename(path) for path, item in zip(paths, items, strict=True) if _is_stored(item)}
    summary = comparison.summary
    for row in summary["images"]:
        if row["source"] not in stored:
            warn_of(row, about=row["image"] + ": ")
    for message in summary["failed"]:
        warn(message, "failed")
    return comparison


def score(image: Image, **options: Unpack[ScoreOptions]) -> Document:
    """Returns how sparse an image is, without learning: "sparsity_robust", "atoms_needed" and more.

    Only the pixels count that are not NaN or masked, and where `region` is white or true.
    """
    with Run() as run:
        path = run.image(image)
        rows = _ranked(run, path, "--scores-only", "--report=false", *flags(run.within(options, [path]))).rows
    if len(rows) > 1:
        raise PatchdictError(f"that is a folder of {len(rows)} images, which compare scores")
    warn_of(rows[0])
    return rows[0]
