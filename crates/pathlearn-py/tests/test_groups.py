import numpy as np
import pathlearn as pl
import pytest
import sklearn
from sklearn.model_selection import GroupKFold, cross_validate

MODELS = [pl.PathClassifier(effort=0.1), pl.StochasticRNNClassifier(units=4), pl.FunctionalMLPClassifier(units=4)]


def subjects(seed, count=24, each=4):
    """Each subject has its own curve, and a label that says nothing else."""
    rng, groups = np.random.default_rng(seed), np.repeat(np.arange(count), each)
    X = rng.normal(size=(count, 32))[groups] + 0.1 * rng.normal(size=(len(groups), 32))
    return X, groups % 2, groups + 100 * seed


@pytest.mark.parametrize("model", MODELS)
def test_groups_are_held_out_whether_given_to_the_fit_or_with_the_paths(model):
    X, y, groups = subjects(0)
    given = sklearn.clone(model).fit(X, y, groups=groups)
    assert (given.report_["held_out_unit"], given.report_["held_out_units"]) == ("group", 24)
    assert sklearn.clone(model).fit(pl.Paths.from_arrays(X, groups=groups), y).report_ == given.report_


def test_groups_take_the_leak_out_of_the_report():
    X, y, groups = subjects(0)
    assert MODELS[0].fit(X, y).report_["leave_one_out_accuracy"] > 0.95
    assert MODELS[0].fit(X, y, groups=groups).report_["leave_one_out_accuracy"] < 0.8


def test_metadata_routing_brings_the_groups_to_each_fit():
    X, y, groups = subjects(0)
    with sklearn.config_context(enable_metadata_routing=True):
        found = cross_validate(MODELS[0], X, y, cv=GroupKFold(3), params={"groups": groups}, return_estimator=True)
    assert [model.report_["held_out_units"] for model in found["estimator"]] == [16, 16, 16]


def test_a_certificate_counts_groups_and_refuses_those_of_training():
    X, y, groups = subjects(0)
    model, (new, labels, new_groups) = MODELS[0].fit(X, y, groups=groups), subjects(1)
    certificate = model.certify(new, labels, groups=new_groups)
    assert (certificate.unit, certificate.units) == ("group", 24)
    with pytest.raises(ValueError, match="must count groups"):
        model.certify(new, labels)
    with pytest.raises(ValueError, match="group"):
        model.certify(new, labels, groups=groups)
