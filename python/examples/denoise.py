"""Denoises a photo with learned atoms and each coder. With scikit-learn's import it runs unchanged."""

import numpy as np
from sklearn.datasets import load_sample_image
from sklearn.feature_extraction.image import extract_patches_2d, reconstruct_from_patches_2d

from patchdict.estimators import MiniBatchDictionaryLearning

SIZE = 128

clean = load_sample_image("china.jpg").mean(axis=2)[150 : 150 + SIZE, 150 : 150 + SIZE] / 255
noisy = clean + np.random.default_rng(0).normal(0, 0.08, clean.shape)

patches = extract_patches_2d(noisy, (7, 7)).reshape(-1, 49)
brightness = patches.mean(axis=1, keepdims=True)
detail = patches - brightness
learner = MiniBatchDictionaryLearning(n_components=64, alpha=0.3, random_state=0).fit(detail)

coders = {
    "omp": {"transform_n_nonzero_coefs": 4},
    "lars": {"transform_n_nonzero_coefs": 10},
    "lasso_lars": {"transform_alpha": 0.12},
    "lasso_cd": {"transform_alpha": 0.12},
    "threshold": {"transform_alpha": 0.4},
}
errors = {}
for coder, options in coders.items():
    learner.set_params(transform_algorithm=coder, **options)
    rebuilt = learner.transform(detail) @ learner.components_
    if coder == "threshold":  # Similar atoms each claim the same detail, so the sum is too strong.
        rebuilt *= np.vdot(rebuilt, detail) / np.vdot(rebuilt, rebuilt)
    denoised = reconstruct_from_patches_2d((rebuilt + brightness).reshape(-1, 7, 7), clean.shape)
    errors[coder] = np.sqrt(np.mean((denoised - clean) ** 2))
    print(f"{coder}: {-20 * np.log10(errors[coder]):.2f} dB")
