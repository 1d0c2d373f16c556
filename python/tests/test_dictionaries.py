import inspect
import pickle
import re
import warnings
from pathlib import Path

import numpy as np
import pytest
from sklearn import decomposition
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator, estimator_checks_generator

from patchdict import PatchdictError, PatchdictWarning, estimators
from patchdict.estimators import DictionaryLearning, MiniBatchDictionaryLearning, SparseCoder, sparse_encode

LEARNERS = [DictionaryLearning, MiniBatchDictionaryLearning]
CODERS = [
    dict(transform_n_nonzero_coefs=1),
    dict(transform_algorithm="lasso_lars"),
    dict(transform_algorithm="lasso_lars", transform_alpha=0.05, split_sign=True),
    dict(transform_algorithm="lasso_cd", transform_alpha=0.05, positive_code=True),
    dict(transform_algorithm="threshold", transform_alpha=0.3, positive_code=True),
    dict(transform_algorithm="lars", transform_n_nonzero_coefs=3),
]


def planted(count, features=12):
    """Returns 16 unit atoms, and signals that hold a few of them each."""
    rng = np.random.default_rng(0)
    atoms = rng.normal(size=(16, features))
    atoms /= np.linalg.norm(atoms, axis=1, keepdims=True)
    codes = rng.normal(size=(count, 16)) * (rng.random((count, 16)) < 0.12)
    return atoms, codes @ atoms + rng.normal(0, 0.01, (count, features))


def worst_match(truth, found):
    return np.abs(truth @ found.T).max(axis=1).min()


def failures(estimator):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert len(results) > 30
    return {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"}


@pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")
@pytest.mark.parametrize(
    "learner",
    [MiniBatchDictionaryLearning(max_iter=5), DictionaryLearning(alpha=1, max_iter=5, transform_algorithm="lasso_cd")],
)
def test_the_learners_pass_scikit_learns_checks(learner):
    assert failures(learner) == {}


def test_the_coder_passes_each_check_with_atoms_as_long_as_its_signals():
    def passes(check, features):
        try:
            check(SparseCoder(planted(0, features)[0][:5]))
        except Exception as error:
            return type(error).__name__ == "SkipTest"
        return True

    checks = [check for _, check in estimator_checks_generator(SparseCoder(np.eye(3)))]
    assert len(checks) > 30
    assert [check for check in checks if not any(passes(check, features) for features in (3, 2, 4, 5, 10, 1))] == []


@pytest.mark.parametrize("name", ["DictionaryLearning", "MiniBatchDictionaryLearning", "SparseCoder", "sparse_encode"])
def test_the_parameters_and_their_defaults_are_scikit_learns(name):
    ours, theirs = (inspect.signature(getattr(module, name)).parameters for module in (estimators, decomposition))
    differing = [key for key in theirs if ours[key].default != theirs[key].default]
    assert differing == (["alpha"] if name == "DictionaryLearning" else [])


@pytest.mark.parametrize("options", CODERS)
def test_codes_are_scikit_learns(options):
    atoms, signals = planted(50, features=25)  # These are as many features as a patch has, and no patch.
    ours, theirs = SparseCoder(atoms, **options), decomposition.SparseCoder(atoms, **options)
    codes = ours.transform(signals)
    assert codes.any() and np.allclose(codes, theirs.transform(signals), atol=1e-4)
    plus, minus = (codes[:, :16], codes[:, 16:]) if ours.split_sign else (codes, 0)
    assert np.allclose(ours.inverse_transform(codes), (plus - minus) @ atoms)
    assert len(ours.get_feature_names_out()) == codes.shape[1]
    assert ours.transform(signals.astype("f4")).dtype == "f4"


def test_the_pursuit_has_as_many_atoms_as_scikit_learns_and_less_error():
    atoms, signals = planted(200, features=40)
    ours, theirs = (kind(atoms).transform(signals) for kind in (SparseCoder, decomposition.SparseCoder))
    assert np.array_equal(np.count_nonzero(ours, axis=1), np.count_nonzero(theirs, axis=1))
    assert np.linalg.norm(signals - ours @ atoms) < np.linalg.norm(signals - theirs @ atoms)


def test_the_lasso_takes_atoms_of_any_length_and_a_weight_of_zero():
    atoms, signals = planted(50)
    atoms = atoms[:6] * [[0], [0.5], [1], [2], [3], [4]]
    want = decomposition.sparse_encode(signals, atoms, algorithm="lasso_cd", alpha=0.1)
    assert np.allclose(sparse_encode(signals, atoms, alpha=0.1), want, atol=1e-5)
    assert np.allclose(sparse_encode(signals, atoms, alpha=0), signals @ np.linalg.pinv(atoms))


@pytest.mark.parametrize("kind", LEARNERS)
def test_the_lasso_finds_planted_atoms(kind):
    atoms, signals = planted(2000)
    learner = kind(16, alpha=0.1, random_state=0).fit(signals.astype("f4"))
    assert learner.components_.dtype == "f4" and worst_match(atoms, learner.components_) > 0.99
    assert clone(learner).set_params(max_iter=2).fit(signals).n_iter_ == 2 < learner.n_iter_


def test_the_last_error_is_the_cost_of_the_codes_that_fit_transform_returns():
    _, signals = planted(500)
    learner = DictionaryLearning(8, alpha=0.2, random_state=0)
    codes = learner.fit_transform(signals)
    cost = ((signals - codes @ learner.components_) ** 2).sum() / 2 + 0.2 * np.abs(codes).sum()
    assert learner.error_[-1] == pytest.approx(cost, rel=1e-4) and learner.error_[0] > learner.error_[-1]
    assert np.count_nonzero(learner.transform(signals), axis=1).max() == 1  # That is a tenth of the features.


@pytest.mark.parametrize("kind", LEARNERS)
@pytest.mark.parametrize(("codes", "atoms"), [(True, False), (False, True), (True, True)])
def test_each_constraint_holds_alone(kind, codes, atoms):
    learner = kind(6, alpha=0.1, max_iter=5, transform_algorithm="lasso_cd", positive_code=codes, positive_dict=atoms)
    found = learner.set_params(random_state=0).fit_transform(planted(200)[1])
    assert (found.min() >= 0, learner.components_.min() >= 0) == (codes, atoms)


@pytest.mark.parametrize(
    "learn",
    [
        lambda start, x: DictionaryLearning(16, dict_init=start, transform_n_nonzero_coefs=4, random_state=0).fit(x),
        lambda start, x: DictionaryLearning(16, dict_init=start, alpha=0.1, random_state=0).fit(x),
        lambda start, x: MiniBatchDictionaryLearning(16, dict_init=start, alpha=0.1, random_state=0).partial_fit(x),
    ],
)
def test_learning_starts_from_dict_init(learn):
    atoms, signals = planted(500)
    assert worst_match(atoms, learn(atoms, signals).components_) > 0.95
    assert not np.allclose(learn(atoms, signals).components_, learn(None, signals).components_, atol=0.1)
    with pytest.raises(PatchdictError, match=r"dict_init has the shape \(12, 16\)"):
        learn(atoms.T, signals)
    with pytest.raises(PatchdictError, match="dict_init has 32 atoms"):
        learn(np.vstack([atoms, atoms]), signals)


def test_assigned_components_are_used():
    atoms, signals = planted(300)
    learner = MiniBatchDictionaryLearning(16, alpha=0.1, random_state=0).partial_fit(signals)
    learner.components_ = atoms
    assert np.allclose(learner.transform(signals), decomposition.SparseCoder(atoms).transform(signals), atol=1e-4)
    assert (learner.partial_fit(signals).components_ * atoms).sum(axis=1).min() > 0.99


def test_a_stream_goes_on_after_a_pickle_and_does_not_grow():
    atoms, signals = planted(12000)
    learner, sizes = MiniBatchDictionaryLearning(20, alpha=0.1, random_state=0), []
    for batch in np.split(signals.astype("f4"), 30):
        stored = pickle.dumps(learner)
        sizes.append(len(stored))
        learner.partial_fit(batch)
    assert np.array_equal(pickle.loads(stored).partial_fit(batch).components_, learner.components_)
    assert learner.n_steps_ == 30 and sizes[-1] < 1.1 * sizes[2]
    assert worst_match(atoms, learner.components_) > 0.99

    # Only its memory of the stream holds the atoms against a few signals of another kind.
    assert worst_match(atoms, learner.partial_fit(signals[:20, ::-1]).components_) > 0.99
    with pytest.raises(ValueError, match="X has 5 features"):
        learner.partial_fit(signals[:, :5])


def test_a_constraint_can_be_lifted_in_a_stream():
    _, signals = planted(300)
    learner = MiniBatchDictionaryLearning(8, alpha=0.1, positive_dict=True, random_state=0).partial_fit(signals)
    assert (
        learner.components_.min() >= 0 > learner.set_params(positive_dict=False).partial_fit(signals).components_.min()
    )


def test_there_may_be_more_atoms_and_features_than_signals():
    _, signals = planted(6, features=30)
    learner = MiniBatchDictionaryLearning(8, alpha=0.001, transform_algorithm="lasso_cd", random_state=0)
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert np.allclose(learner.inverse_transform(learner.fit_transform(signals)), signals, atol=0.01)
    assert "few_signals" not in [said.message.code for said in caught]


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
@pytest.mark.parametrize(
    ("options", "cause"),
    [(dict(alpha=100), "smaller alpha"), (dict(alpha=0.1, positive_code=True, positive_dict=True), "are negative")],
)
def test_an_empty_code_is_a_warning(method, options, cause):
    signals = -np.abs(planted(100)[1])
    learner = MiniBatchDictionaryLearning(4, transform_algorithm="lasso_cd", random_state=0, **options)
    with pytest.warns(PatchdictWarning, match=cause) as caught:
        getattr(learner, method)(signals)
    assert caught[0].filename == __file__
    assert np.isfinite(learner.components_).all() and not learner.transform(signals).any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(callback=print), "callback must be None"),
        (dict(alpha=-1), "^alpha= cannot be -1"),
        (dict(max_iter=0), "max_iter=0"),
        (dict(n_components=0), "n_components=0"),
        (dict(n_jobs=10000), "^n_jobs= cannot be 10000"),
        (dict(dict_init=np.eye(12) * (np.arange(12) != 3)), r"^dict_init\[3\] is all zeros"),
        (dict(fit_algorithm="omp"), "fit_algorithm='omp'"),
        (dict(positive_code=True), "transform_algorithm='omp' cannot keep codes positive"),
        (dict(transform_algorithm="cd"), "transform_algorithm='cd' is none"),
        (dict(transform_n_nonzero_coefs=0), "^transform_n_nonzero_coefs= cannot be 0"),
    ],
)
def test_a_refusal_names_the_parameter(options, message):
    with pytest.raises(PatchdictError, match=message):
        MiniBatchDictionaryLearning(**{"alpha": 0.1, "max_iter": 1, **options}).fit_transform(planted(100)[1])


@pytest.mark.parametrize("estimator", [DictionaryLearning(), MiniBatchDictionaryLearning(), SparseCoder(np.eye(12))])
def test_a_wrong_coder_is_refused_before_the_learning(estimator):
    with pytest.raises(PatchdictError, match="^transform_algorithm='lasso' is none"):
        estimator.set_params(transform_algorithm="lasso").fit(planted(100)[1])


@pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")
def test_too_few_signals_for_a_pursuit_are_sent_to_the_lasso():
    _, signals = planted(6)
    with pytest.raises(PatchdictError, match="6 signals, too few to learn 12 atoms .* give alpha"):
        DictionaryLearning().fit(signals)
    learner = DictionaryLearning(alpha=0.001, random_state=0)
    for few in (signals, signals[:1]):
        assert np.allclose(learner.fit_transform(few) @ learner.components_, few, atol=0.01)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("name", "size", "starts"), [("denoise", 32, 3), ("face_parts", 100, 1), ("fixed_atoms", 50, 1), ("stream", 20, 1)]
)
def test_an_example_does_as_well_as_with_scikit_learns_import(name, size, starts):
    script = (Path(__file__).parents[1] / "examples" / f"{name}.py").read_text()
    script, count = re.subn(r"SIZE = \d+", f"SIZE = {size}", script)

    def mean_errors(script):
        runs = [{} for _ in range(starts)]
        for seed, run in enumerate(runs):
            exec(script.replace("random_state=0", f"random_state={seed}"), run)
        return {key: np.mean([run["errors"][key] for run in runs]) for key in runs[0]["errors"]}

    ours = mean_errors(script)
    theirs = mean_errors(script.replace("from patchdict.estimators", "from sklearn.decomposition"))
    assert count == 1 and ours
    # So small a run has a spread of about 1% from its random start.
    assert max(error / theirs[key] for key, error in ours.items()) < 1.02
