"""The estimators inside scikit-learn's own machinery."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from wekafusion import FusionClassifier, SelectiveFusionClassifier, WekaClassifier

pytestmark = pytest.mark.filterwarnings("ignore::wekafusion.Notice")

IBK = "IBk smooths its votes by the number of rows, so a weight of 2 is not the same as a repeated row."


def expected_failures(estimator):
    kinds = ("dense", "sparse") if "IBk" in repr(estimator) else ()
    return {f"check_sample_weight_equivalence_on_{kind}_data": IBK for kind in kinds}


@parametrize_with_checks(
    [WekaClassifier(), SelectiveFusionClassifier("J48,IBk", cv=2), FusionClassifier("J48,NaiveBayes", cv=2)],
    expected_failed_checks=expected_failures,
    xfail_strict=True,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_grid_search_in_two_processes_equals_one(iris):
    pipeline = make_pipeline(StandardScaler(), SelectiveFusionClassifier("J48,IBk,OneR", cv=3))
    grid = {"selectivefusionclassifier__exclude": [None, "J48,IBk"]}
    one, two = (GridSearchCV(pipeline, grid, cv=2, n_jobs=jobs).fit(iris.X, iris.y) for jobs in (1, 2))
    scores = one.cv_results_["mean_test_score"]
    assert np.array_equal(scores, two.cv_results_["mean_test_score"])
    assert scores[0] > scores[1] > 0.6


def test_cross_val_predict_lines_up_its_columns(glass):
    """Glass declares its classes in no sorted order, and one of them has no rows."""
    folds = list(StratifiedKFold(3).split(glass.X, glass.y))
    probabilities = cross_val_predict(WekaClassifier("IBk"), glass.X, glass.y, cv=folds, method="predict_proba")
    train, test = folds[0]
    model = WekaClassifier("IBk").fit(glass.X.iloc[train], glass.y.iloc[train])
    assert probabilities.shape == (214, 6)
    assert np.allclose(probabilities[test], model.predict_proba(glass.X.iloc[test]))


@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: StackingClassifier([("ours", model), ("tree", WekaClassifier())], LogisticRegression(), cv=3),
        lambda model: CalibratedClassifierCV(model, cv=3),
    ],
)
def test_meta_estimators_take_raw_frames(wrap, labor):
    model = wrap(FusionClassifier("NaiveBayes,IBk", "vote")).fit(labor.X, labor.y)
    assert model.score(labor.X, labor.y) > 0.9


def test_a_pickle_predicts_the_same_in_a_new_process(iris):
    model = FusionClassifier(["IBk", "RBFNetwork", LogisticRegression()], cv=3).fit(iris.X, iris.y)
    script = (
        "import pickle, sys; model, X = pickle.load(sys.stdin.buffer); "
        "pickle.dump(model.predict_proba(X), sys.stdout.buffer)"
    )
    run = subprocess.run([sys.executable, "-c", script], input=pickle.dumps((model, iris.X)), capture_output=True)
    assert run.stderr == b""
    assert np.array_equal(pickle.loads(run.stdout), model.predict_proba(iris.X))


def test_a_dask_client_survives_clone_and_pickle(iris):
    distributed = pytest.importorskip("distributed")
    settings = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.Client(n_workers=1, threads_per_worker=2, **settings) as client:
        model = clone(make_pipeline(FusionClassifier("J48,IBk", cv=3, scheduler=client)))[0]
        assert model.scheduler is client
        copy = pickle.loads(pickle.dumps(model.fit(iris.X, iris.y)))
        assert copy.scheduler == client.scheduler.address
    local = FusionClassifier("J48,IBk", cv=3).fit(iris.X, iris.y)
    assert np.array_equal(copy.predict_proba(iris.X), local.predict_proba(iris.X))
