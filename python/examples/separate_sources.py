"""Separates sources, and cleans a recording of its blinks. With scikit-learn's import it runs unchanged."""

import numpy as np

from patchdict.estimators import FastICA

rng = np.random.default_rng(0)


def worst_correlation(sources, found):
    count = sources.shape[1]
    return np.abs(np.corrcoef(sources.T, found.T)[:count, count:]).max(axis=1).min()


# Twelve electrodes record a hum, a rhythm, two bursty sources and a rare blink, in float32.
time = np.arange(20_000) / 250
blink = 30 * np.exp(-(((time % 16 - 8) / 0.1) ** 2))
sources = np.column_stack([blink, np.sin(100 * time), time * 1.3 % 1, rng.laplace(size=(len(time), 2))])
mixing = rng.normal(size=(5, 12))
recording = (sources @ mixing + rng.normal(0, 0.02, (len(time), 12)) + rng.normal(0, 10, 12)).astype(np.float32)

ica = FastICA(n_components=5, whiten="unit-variance", max_iter=400, random_state=0)
found = ica.fit_transform(recording)
of_recording = worst_correlation(sources, found)
print(f"The worst of the electrodes' sources is found at a correlation of {of_recording:.5f}")

found[:, np.abs(found).max(axis=0).argmax()] = 0
cleaned = ica.inverse_transform(found)
without_blinks = recording - np.outer(blink - blink.mean(), mixing[0])
kept = 1 - (cleaned - without_blinks).var() / without_blinks.var(axis=0).mean()
print(f"With the blink taken out, {kept:.3%} of the rest is right")

# A film of 400 frames has more pixels than frames. Four spots flash in it, each on its own.
rows, columns = np.mgrid[:72, :72]
spots = [np.exp(-((rows - y) ** 2 + (columns - x) ** 2) / 200).ravel() for y, x in rng.uniform(10, 62, (4, 2))]
flashes = rng.exponential(size=(400, 4)) * (rng.random((400, 4)) < 0.2)
film = flashes @ spots + rng.normal(0, 0.1, (400, 72 * 72))

of_film = worst_correlation(flashes, FastICA(n_components=4, random_state=0).fit_transform(film))
print(f"The worst of the film's spots is found at a correlation of {of_film:.5f}")
