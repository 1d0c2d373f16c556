"""Learn a sparse basis from a photo, look at its atoms, and compare sparsity across images.

    result = patchdict.learn(image)
    result.atoms, result.summary, result.mosaic()
    patchdict.score(image)["sparsity_robust"]
    patchdict.compare({"cats": cats, "dogs": dogs}).rows

An image is a path, an array of any real type, or a Pillow image. "sample:camera" names an
embedded photo. Each function runs the patchdict command, and so gives its figures. Its keywords
are the command's flags, with underscores: `patchdict COMMAND --help` explains them. A keyword
that is None counts as not given.

patchdict.estimators has stand-ins for scikit-learn's dictionary learning, sparse coding and FastICA.
"""

from ._comparing import Comparison, compare, score
from ._learning import Result, learn, load
from ._messages import PatchdictError, PatchdictWarning
from ._using import approx, denoise, encode, inpaint, map

__all__ = [
    "Comparison",
    "PatchdictError",
    "PatchdictWarning",
    "Result",
    "approx",
    "compare",
    "denoise",
    "encode",
    "inpaint",
    "learn",
    "load",
    "map",
    "score",
]
