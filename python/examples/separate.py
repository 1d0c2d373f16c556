"""Separates the sources of a recording. With scikit-learn's import it runs unchanged."""

import numpy as np

from patchdict.estimators import ICA as FastICA

rng = np.random.default_rng(0)
time = np.arange(200_000) / 1000
waves = [np.sin(2 * np.pi * 50 * time), np.sign(np.sin(7 * time)), time * 1.3 % 1]
sources = np.column_stack([*waves, rng.laplace(size=(len(time), 29))])
recording = sources @ rng.normal(size=(32, 32)) + rng.normal(0, 100, 32)

ica = FastICA(n_components=32, whiten="unit-variance", random_state=0)
found = ica.fit_transform(recording)
assert np.allclose(recording, found @ ica.mixing_.T + ica.mean_)

quality = np.abs(np.corrcoef(sources.T, found.T)[:32, 32:]).max(axis=1).min()
print(f"The worst source is found at a correlation of {quality:.5f}")
