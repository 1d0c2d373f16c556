"""Learns the parts of faces, with and without positivity. With scikit-learn's import it runs unchanged.

The faces come with scikit-image.
"""

import numpy as np
from skimage.data import lfw_subset

from patchdict.estimators import MiniBatchDictionaryLearning

SIZE = 100
ALPHA = 0.1

faces = lfw_subset()[:SIZE].reshape(SIZE, -1)
faces = faces - faces.mean(axis=0)
faces = faces - faces.mean(axis=1, keepdims=True)

constraints = {
    "no constraint": {},
    "positive atoms": {"positive_dict": True},
    "positive codes": {"positive_code": True},
    "both": {"positive_dict": True, "positive_code": True},
}
errors = {}
for name, options in constraints.items():
    learner = MiniBatchDictionaryLearning(
        12, alpha=ALPHA, max_iter=200, fit_algorithm="cd", transform_algorithm="lasso_cd", random_state=0, **options
    )
    codes = learner.fit_transform(faces)
    residuals = faces - learner.inverse_transform(codes)
    errors[name] = ((residuals**2).sum() / 2 + ALPHA * np.abs(codes).sum()) / SIZE
    covered = np.mean(learner.components_ != 0)
    print(f"{name}: a face costs {errors[name]:.3f}, and an atom covers {covered:.0%} of it")
