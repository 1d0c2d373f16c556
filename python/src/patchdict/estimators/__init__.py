"""Stand-ins for scikit-learn's dictionary learning, sparse coding and FastICA. They need scikit-learn.

Each `fit` starts a process, which takes some 20 ms, so on tiny data the originals are faster.
"""

from ._coding import SparseCoder, sparse_encode
from ._dictionary import DictionaryLearning
from ._ica import ICA, FastICA
from ._minibatch import MiniBatchDictionaryLearning

__all__ = ["ICA", "DictionaryLearning", "FastICA", "MiniBatchDictionaryLearning", "SparseCoder", "sparse_encode"]
