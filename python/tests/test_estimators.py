import re
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest
from sklearn.decomposition import sparse_encode
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from patchdict import PatchdictError, PatchdictWarning
from patchdict.estimators import ICA, DictionaryLearning

EXAMPLES = Path(__file__).parents[1] / "examples"

pytestmark = pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")


@pytest.mark.parametrize("estimator", [DictionaryLearning(), ICA()])
def test_scikit_learns_checks(estimator):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert len(results) > 30
    assert {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"} == {}


@pytest.mark.parametrize(
    "estimator", [DictionaryLearning(transform_n_nonzero_coefs=4, random_state=0), ICA(random_state=0)]
)
def test_a_grid_search_finds_the_number_of_sources(estimator):
    rng = np.random.default_rng(0)
    sources = rng.laplace(size=(600, 4))
    grid = {type(estimator).__name__.lower() + "__n_components": [1, 4]}
    search = GridSearchCV(make_pipeline(estimator, LinearRegression()), grid, n_jobs=2, cv=2)
    search.fit(sources @ rng.normal(size=(4, 6)), sources.sum(axis=1))
    assert list(search.best_params_.values()) == [4] and search.best_score_ > 0.99


def test_codes_are_those_of_scikit_learn_even_with_offsets():
    signals = np.random.default_rng(0).laplace(size=(300, 6)) + 5
    learner = DictionaryLearning(8, transform_algorithm="lasso_cd", alpha=0.5, random_state=0).fit(signals)
    want = sparse_encode(signals, learner.components_, algorithm="lasso_lars", alpha=0.5)
    assert np.allclose(learner.transform(signals), want, atol=1e-6)
    learner.set_params(transform_algorithm="omp", transform_n_nonzero_coefs=6)
    assert np.allclose(learner.inverse_transform(learner.transform(signals)), signals)


def test_transform_alpha_goes_before_alpha():
    signals = np.random.default_rng(0).laplace(size=(300, 6))
    learner = DictionaryLearning(1, transform_algorithm="lasso_cd", alpha=2, transform_alpha=0.5, random_state=0)
    codes = learner.fit_transform(signals)
    # With one unit atom, the lasso shrinks the inner product by its weight. The tolerance allows for float32.
    products = signals @ learner.components_.T
    assert np.allclose(codes, np.sign(products) * np.maximum(np.abs(products) - 0.5, 0), atol=1e-5)


def test_a_dictionary_is_learned_from_every_row_but_the_tenth_that_is_held_out():
    signals = np.random.default_rng(0).laplace(size=(20000, 3))  # The command alone would draw 16,384 of them.
    summary = DictionaryLearning(3, transform_n_nonzero_coefs=1, random_state=0).fit(signals).result_.summary
    assert summary["patches"] == 18000


def test_the_random_state_decides_the_atoms():
    signals = np.random.default_rng(0).laplace(size=(300, 6))
    first, again, other = (DictionaryLearning(8, random_state=seed).fit(signals).components_ for seed in (5, 5, 6))
    assert np.array_equal(first, again) and not np.allclose(first, other)


def test_sources_are_white_and_add_up_to_signals_with_offsets():
    rng = np.random.default_rng(0)
    signals = rng.laplace(size=(2000, 3)) @ rng.normal(size=(3, 3)) + [5, -20, 100]
    ica = ICA(random_state=0).fit(signals)
    sources = ica.transform(signals)
    # Centring and whitening are exact on the signals of the fit. The tolerance allows for float32.
    assert np.allclose(sources.mean(axis=0), 0, atol=1e-5)
    assert np.allclose(sources.T @ sources / len(sources), np.eye(3), atol=1e-5)
    assert np.allclose(ica.inverse_transform(sources), signals)


def test_max_iter_limits_the_steps_of_ica():
    rng = np.random.default_rng(0)
    signals = rng.laplace(size=(2000, 6)) @ rng.normal(size=(6, 6))
    assert ICA(max_iter=1, random_state=0).fit(signals).n_iter_ < ICA(random_state=0).fit(signals).n_iter_


def test_a_script_does_as_well_as_with_scikit_learns_import():
    ours = (EXAMPLES / "separate.py").read_text()
    theirs, count = re.subn(r"from patchdict.estimators import \w+ as", "from sklearn.decomposition import", ours)
    qualities = []
    for script in (ours, theirs):
        names = {}
        exec(script, names)
        qualities.append(names["quality"])
    assert count == 1 and qualities[0] >= qualities[1] - 1e-4


def test_the_notebook_shows_its_pictures():
    notebook = nbclient.NotebookClient(nbformat.read(EXAMPLES / "three_uses.ipynb", as_version=4)).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in data or "<img" in data.get("text/html", "") for data in shown) == 3


def test_the_parameters_of_scripts_are_taken_and_named():
    signals = np.random.default_rng(0).laplace(size=(300, 6))
    with pytest.warns(PatchdictWarning, match="n_components=9 is more"):
        found = ICA(9, algorithm="deflation", fun="exp", tol=1e-3, whiten_solver="eigh").fit_transform(signals)
    assert found.shape == (300, 6)
    learner = DictionaryLearning(4, tol=1e-3, fit_algorithm="cd", verbose=1, transform_n_nonzero_coefs=9)
    assert np.count_nonzero(learner.fit_transform(signals), axis=1).max() == 4
    with pytest.raises(PatchdictError, match="^transform_n_nonzero_coefs= cannot be -1"):
        learner.set_params(transform_n_nonzero_coefs=-1).fit(signals)
