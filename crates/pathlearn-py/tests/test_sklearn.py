import pickle

import numpy as np
import pathlearn as pl
import pytest
from joblib import parallel_config
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

SMALL_NETWORK = {"units": 4, "components": 10, "penalty": 0.01}


def expected_failures(estimator):
    if not hasattr(estimator, "predict"):
        return {}
    return {
        "check_sample_weight_equivalence_on_dense_data": "a repeated case changes the scaling, the drawn weights and "
        "what is held out, which a weight does not"
    }


@parametrize_with_checks(
    [
        pl.PathClassifier(effort=0.1),
        pl.PathRegressor(effort=0.1),
        pl.PathNoveltyDetector(),
        pl.StochasticRNNClassifier(units=10, noise=0.1),
        pl.FunctionalMLPClassifier(**SMALL_NETWORK),
        pl.FunctionalMLPRegressor(**SMALL_NETWORK),
        pl.PartialSignature(),
        pl.Lift(effort=0.1),
    ],
    expected_failed_checks=expected_failures,
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("transformer", [pl.Lift(effort=0.1), pl.PartialSignature(4)])
def test_paths_go_through_a_pipeline_and_a_search(vowels, transformer):
    (X, y), (X_test, y_test) = vowels
    pipeline = make_pipeline(transformer, StandardScaler(), RidgeClassifier())
    search = GridSearchCV(pipeline, {"ridgeclassifier__alpha": [1, 10]}, cv=2, error_score="raise").fit(X, y)
    assert pickle.loads(pickle.dumps(search)).score(X_test, y_test) > 0.85


@pytest.mark.parametrize("backend", ["loky", "threading", "multiprocessing"])
def test_folds_in_parallel_give_the_same_scores(vowels, backend):
    X, y = vowels[0]
    model = pl.PathClassifier(effort=0.1, n_jobs=2)
    alone = cross_val_score(model, X, y, cv=2, scoring="neg_log_loss")
    with parallel_config(backend):
        assert list(cross_val_score(model, X, y, cv=2, scoring="neg_log_loss", n_jobs=2)) == list(alone)


def test_weights_move_the_probabilities(waves):
    X, y = waves(60)
    X = X + np.random.default_rng(1).normal(size=X.shape) * 3
    by_class = pl.PathClassifier(effort=0.1, class_weight={2: 20}).fit(X, y).predict_proba(X)
    by_case = pl.PathClassifier(effort=0.1).fit(X, y, sample_weight=np.where(y == 2, 20, 1)).predict_proba(X)
    assert np.allclose(by_class, by_case)
    assert by_class[:, 2].mean() > pl.PathClassifier(effort=0.1).fit(X, y).predict_proba(X)[:, 2].mean()


@pytest.mark.parametrize("setting", [{"effort": 99}, {"effort": "high"}, {"effort": np.nan}, {"n_jobs": 0}])
def test_a_bad_setting_is_named(waves, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        pl.PathClassifier(**setting).fit(*waves())
