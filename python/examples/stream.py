"""Learns from a stream of patches, with a break halfway. With scikit-learn's import it runs unchanged."""

import pickle

import numpy as np
from sklearn.datasets import load_sample_image
from sklearn.feature_extraction.image import extract_patches_2d

from patchdict.estimators import MiniBatchDictionaryLearning

SIZE = 100
ALPHA = 0.15

photos = [load_sample_image(name).mean(axis=2, dtype=np.float32) / 255 for name in ("china.jpg", "flower.jpg")]


def batch(number: int, count: int = 128) -> np.ndarray:
    """Returns that many patches of each photo, without their means."""
    drawn = [extract_patches_2d(photo, (8, 8), max_patches=count, random_state=number) for photo in photos]
    patches = np.concatenate(drawn).reshape(-1, 64)
    return patches - patches.mean(axis=1, keepdims=True)


learner = MiniBatchDictionaryLearning(64, alpha=ALPHA, transform_algorithm="lasso_lars", random_state=0)
for number in range(SIZE):
    learner.partial_fit(batch(number))
    if number == SIZE // 2:
        learner = pickle.loads(pickle.dumps(learner))

fresh = batch(SIZE, 500)
codes = learner.transform(fresh)
residuals = fresh - learner.inverse_transform(codes)
errors = {"cost": ((residuals**2).sum() / 2 + ALPHA * np.abs(codes).sum()) / len(fresh)}
print(f"After {learner.n_steps_} batches, a fresh patch costs {errors['cost']:.4f}")
