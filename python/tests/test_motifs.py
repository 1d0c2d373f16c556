"""Counting what repeats."""

import numpy as np
import pandas
import pytest

import patchdict


def test_rows_are_the_occurrences_in_the_pixels_of_the_array():
    rng = np.random.default_rng(0)
    centres = 40 * np.indices((6, 5)).reshape(2, -1).T + rng.integers(15, 26, (30, 2))
    down, across = np.indices((200, 240))
    rings = sum(np.exp(-((np.hypot(across - x, down - y) - 6) ** 2) / 4) for x, y in centres)
    image = 0.2 + 0.6 * rings + rng.normal(0, 0.02, rings.shape)
    with pytest.warns(patchdict.PatchdictWarning, match="scaled"):
        result = patchdict.learn(image, method="convolutional", atoms=2, patch=12, size=100, iterations=60)
        rows = patchdict.encode(image, result, motifs=True)
        frames = patchdict.encode(np.stack([image, image]), result, motifs=True, frames="all")
    table = pandas.DataFrame(rows)
    assert list(table) == ["motif", "x", "y", "weight"] and type(rows[0]["motif"]) is int
    assert [motif["count"] for motif in result.summary["motifs"]] == [len(rows)] == [30]
    assert np.abs(table[["x", "y"]].to_numpy()[:, None] - centres).max(2).min(0).max() < 1
    assert frames == [{**row, "frame": frame} for frame in (1, 2) for row in rows]


def test_blocks_have_no_motifs(grey):
    with pytest.raises(patchdict.PatchdictError, match="convolutional"):
        patchdict.encode(grey, "dct", motifs=True)
