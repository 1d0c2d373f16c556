import inspect
import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest
from sklearn import decomposition
from sklearn.utils.estimator_checks import check_estimator

from patchdict import PatchdictError
from patchdict.estimators import ICA, FastICA

pytestmark = pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")


def mixture(count=3000, sources=3, features=3):
    rng = np.random.default_rng(0)
    return rng.laplace(size=(count, sources)) @ rng.normal(size=(sources, features)) + rng.normal(0, 5, features)


def test_scikit_learns_checks_and_defaults():
    results = check_estimator(FastICA(), on_fail=None, on_skip=None)
    assert len(results) > 30
    assert {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"} == {}
    assert FastICA().get_params() == decomposition.FastICA().get_params()
    assert list(inspect.signature(FastICA).parameters) == list(inspect.signature(decomposition.FastICA).parameters)


@pytest.mark.parametrize("whiten", ["unit-variance", "arbitrary-variance"])
@pytest.mark.parametrize("signals", [mixture(3000, 6, 6) * [1, 1, 1, 1, 100, 1000], mixture(200, 2, 5000)])
def test_the_attributes_are_those_of_scikit_learn(signals, whiten):
    kinds = FastICA, decomposition.FastICA
    ours, theirs = (kind(2, whiten=whiten, random_state=0).fit(signals) for kind in kinds)
    assert np.allclose(ours.mean_, theirs.mean_)
    assert np.allclose(ours.whitening_, theirs.whitening_, rtol=1e-5, atol=1e-12)
    assert np.allclose(ours.mixing_, np.linalg.pinv(ours.components_), rtol=1e-5)
    # Both have the same subspace and scale, so the sources of one are a rotation of those of the other.
    rotation = ours.components_ @ theirs.mixing_
    assert np.allclose(rotation @ rotation.T, np.eye(2), atol=1e-5)


@pytest.mark.parametrize("kind", [FastICA, ICA])
def test_a_rare_blink_and_silence_leave_the_variance_at_one_in_float32(kind):
    signals = mixture(20000).astype(np.float32)
    signals[5000:5010] += np.float32([300, 200, 100])
    signals[-2000:] = 0
    ica = pickle.loads(pickle.dumps(kind(random_state=0).fit(signals)))
    sources = ica.transform(signals)
    arrays = sources, ica.inverse_transform(sources), ica.components_, ica.mixing_, ica.mean_, ica.whitening_
    assert {array.dtype for array in arrays} == {np.dtype(np.float32)}
    assert np.allclose(sources.var(axis=0, dtype=float), 1, atol=1e-4)


def test_all_sources_are_found_in_channels_of_any_units():
    signals = mixture() * [1e-12, 1e-5, 1]
    assert np.allclose(np.cov(FastICA(random_state=0).fit_transform(signals).T, bias=True), np.eye(3), atol=1e-5)


def test_white_signals_are_only_rotated():
    white = decomposition.PCA(whiten=True).fit_transform(mixture())
    with pytest.warns(UserWarning, match="ignored"):
        ica = FastICA(2, whiten=False, random_state=0).fit(white)
    # PCA divides by one signal fewer, which makes 1 in 3000.
    assert np.allclose(ica.components_ @ ica.components_.T, np.eye(3), atol=1e-3)
    assert np.allclose(ica.transform(white + 1), (white + 1) @ ica.components_.T)


def test_more_features_than_samples_are_not_taken_for_a_mistake():
    with warnings.catch_warnings(action="error"):
        assert FastICA(2, random_state=0).fit_transform(mixture(200, 2, 300)).shape == (200, 2)


def test_a_start_makes_the_fit_repeatable():
    first, again = (FastICA(w_init=np.eye(3)).fit(mixture()).components_ for _ in range(2))
    assert np.array_equal(first, again)


@pytest.mark.parametrize(
    "wrong",
    [
        {"w_init": np.eye(2)},
        {"fun": "tanh"},
        {"algorithm": "fast"},
        {"whiten": True},
        {"max_iter": 0},
        {"n_components": "mle"},
        {"n_components": 7.5},
    ],
)
def test_a_wrong_parameter_is_named(wrong):
    with pytest.raises(PatchdictError, match=next(iter(wrong))):
        FastICA(**wrong).fit(mixture())


def test_the_example_does_as_well_as_with_scikit_learns_import():
    script = (Path(__file__).parents[1] / "examples" / "separate_sources.py").read_text()
    ours, theirs = {}, {}
    exec(script, ours)
    exec(script.replace("patchdict.estimators", "sklearn.decomposition"), theirs)
    assert theirs["FastICA"] is decomposition.FastICA
    for figure in ("of_recording", "kept", "of_film"):
        # Two estimates from 400 frames differ by chance in the third place.
        assert ours[figure] > max(theirs[figure] - 2e-3, 0.98), figure
