"""Stand-ins for scikit-learn's dictionary learning, sparse coding and FastICA. They need scikit-learn.

A call costs about 2 ms beside its work, so on the tiniest data the originals are faster.
"""

from ._coding import SparseCoder, sparse_encode
from ._dictionary import DictionaryLearning
from ._ica import ICA, FastICA
from ._minibatch import MiniBatchDictionaryLearning

__all__ = ["ICA", "DictionaryLearning", "FastICA", "MiniBatchDictionaryLearning", "SparseCoder", "sparse_encode"]
