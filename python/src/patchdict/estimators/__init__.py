"""Stand-ins for scikit-learn's DictionaryLearning and FastICA. They need scikit-learn.

Each `fit` starts a process, which takes some 20 ms, so on tiny data the originals are faster.
"""

from ._dictionary import DictionaryLearning
from ._ica import ICA, FastICA

__all__ = ["ICA", "DictionaryLearning", "FastICA"]
