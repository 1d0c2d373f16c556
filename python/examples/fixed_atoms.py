"""Finds overlapping peaks in spectra, with fixed atoms. With scikit-learn's import it runs unchanged."""

import numpy as np

from patchdict.estimators import SparseCoder, sparse_encode

SIZE = 200

rng = np.random.default_rng(0)
channels = np.arange(256)
peaks = [np.exp(-(((channels - centre) / width) ** 2) / 2) for width in (2, 5, 12) for centre in channels[::4]]
atoms = np.array(peaks) / np.linalg.norm(peaks, axis=1, keepdims=True)

clean = np.array([rng.uniform(1, 3, 5) @ rng.choice(atoms, 5, replace=False) for _ in range(SIZE)])
spectra = clean + rng.normal(0, 0.05, clean.shape)

codes = {
    "pursuit": SparseCoder(atoms, transform_n_nonzero_coefs=7).transform(spectra),
    "lasso": sparse_encode(spectra, atoms, alpha=0.1),
    "positive lasso": sparse_encode(spectra, atoms, algorithm="lasso_cd", alpha=0.1, positive=True),
}
errors = {}
for name, code in codes.items():
    errors[name] = np.sqrt(np.mean((code @ atoms - clean) ** 2))
    print(f"{name}: {np.count_nonzero(code) / SIZE:.1f} peaks a spectrum leave an error of {errors[name]:.4f}")
