"""Writes the guide's study: three textures of soft spots, each in eight images that are drawn independently."""

from pathlib import Path

import numpy as np

SIDE = 128
# Each group has a mean number of spots, and their radius in pixels.
TEXTURES = {"few": (40, 1.8), "crowded": (140, 1.8), "fine": (250, 1.0)}

rng = np.random.default_rng(0)
for group, (count, radius) in TEXTURES.items():
    folder = Path("study", group)
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(1, 9):
        centres = rng.uniform(0, SIDE, (2, rng.poisson(count), 1))
        down, across = np.exp(-0.5 * ((np.arange(SIDE) - centres) / radius) ** 2)
        grey = 30 + 210 * np.tanh(down.T @ across) + rng.normal(0, 2, (SIDE, SIDE))
        np.save(folder / f"{number}.npy", grey.round().clip(0, 255).astype(np.uint8))
