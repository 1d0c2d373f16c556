"""Denoises a photo by dictionary learning. With scikit-learn's import it runs unchanged."""

import numpy as np
from sklearn.datasets import load_sample_image
from sklearn.feature_extraction.image import extract_patches_2d, reconstruct_from_patches_2d

from patchdict.estimators import DictionaryLearning as MiniBatchDictionaryLearning

clean = load_sample_image("china.jpg").mean(axis=2)[100:356, 100:356] / 255
noisy = clean + np.random.default_rng(0).normal(0, 0.08, clean.shape)

patches = extract_patches_2d(noisy, (7, 7)).reshape(-1, 49)
brightness = patches.mean(axis=1, keepdims=True)
learner = MiniBatchDictionaryLearning(n_components=100, alpha=0.3, batch_size=256, max_iter=1, random_state=0)
atoms = learner.fit(patches - brightness).components_

learner.set_params(transform_algorithm="omp", transform_n_nonzero_coefs=4)
rebuilt = learner.transform(patches - brightness) @ atoms + brightness
denoised = reconstruct_from_patches_2d(rebuilt.reshape(-1, 7, 7), clean.shape)

quality = -10 * np.log10(np.mean((denoised - clean) ** 2))
print(f"PSNR: {quality:.2f} dB")
