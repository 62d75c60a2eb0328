import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, RepeatedKFold, TimeSeriesSplit
from sklearn.utils.estimator_checks import check_sample_weight_equivalence_on_dense_data, parametrize_with_checks
from test_sequential_chain import Narrow, rings

import wekafusion
from wekafusion import FusionClassifier, SequentialCombiningClassifier
from wekafusion.folds import cross_validation

DATA = rings()


def small(**options):
    return SequentialCombiningClassifier(**{"learners": "QDC,3NN", "cv": 3, "n_jobs": 1} | options)


@pytest.fixture(scope="module")
def fitted():
    return SequentialCombiningClassifier(cv=3, n_jobs=1).fit(DATA.X, DATA.y)


@parametrize_with_checks([small(learners="NB", cv=2, max_steps=1)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_it_gains_where_its_final_learner_is_weak(fitted):
    fresh = rings(1150)
    assert fitted.n_steps_ == fitted.best_step_ + 1 == len(fitted.errors_) - 1
    assert fitted.errors_.argmin() == fitted.best_step_ >= 1
    assert fitted.errors_[0] > 0.5
    assert fitted.score(fresh.X[150:], fresh.y[150:]) > 0.85
    assert "kept" in str(fitted.summary()).splitlines()[-2]


def test_a_rows_answer_depends_on_that_row_alone(fitted):
    alone = [fitted.predict_proba(DATA.X[row : row + 1])[0] for row in range(0, 150, 10)]
    np.testing.assert_allclose(alone, fitted.predict_proba(DATA.X)[::10], atol=1e-12)


def test_it_predicts_what_compare_scores():
    results = wekafusion.compare(DATA, "QDC,3NN", "sequential-ldc", folds=2, inner_folds=3, jobs=1)
    split = cross_validation(DATA.labels, 2, 1)[0]
    expected = results.probabilities("sequential-ldc").filter(like="p(").to_numpy()[split.test]
    for model in (small(), FusionClassifier("QDC,3NN", "sequential-ldc", cv=3, n_jobs=1)):
        model.fit(DATA.X.iloc[split.train], DATA.y.iloc[split.train])
        assert model.best_step_ >= 1
        np.testing.assert_allclose(model.predict_proba(DATA.X.iloc[split.test]), expected, atol=1e-9)


def test_resubstitution_flatters_itself_on_noise_and_the_default_does_not():
    random = np.random.default_rng(5)
    X, y = random.normal(size=(300, 4)), random.permutation(300) % 2
    default, literal = (
        small(learners="sequential", posteriors=kind, max_steps=2).fit(X, y)
        for kind in ("out-of-fold", "resubstitution")
    )
    assert default.errors_.min() > 0.42
    assert literal.errors_.min() < 0.2
    assert "optimistic" in str(literal.summary())
    assert literal.n_steps_ <= 2


def test_the_model_file_and_pickle_keep_every_step(fitted, tmp_path):
    with warnings.catch_warnings(action="error", category=wekafusion.Notice):
        fitted.save(tmp_path / "model")
    for copy in (wekafusion.load_model(tmp_path / "model"), pickle.loads(pickle.dumps(fitted))):
        assert (copy.predict_proba(DATA.X) == fitted.predict_proba(DATA.X)).all()
        assert (copy.n_steps_, list(copy.members_)) == (fitted.n_steps_, list(fitted.members_))


def test_weka_and_scikit_learn_learners_on_nominal_and_missing_values(arff, tmp_path):
    data = wekafusion.load(arff / "labor.arff")
    model = small(final="weka.classifiers.rules.OneR", learners=["NaiveBayes", "IBk", LogisticRegression()]).fit(data)
    assert model.best_step_ >= 1
    assert "posterior" in str(model.members_["OneR"])
    model.save(tmp_path / "model")
    assert (wekafusion.load_model(tmp_path / "model").predict_proba(data.X) == model.predict_proba(data.X)).all()


def test_fit_and_predict_commands(cli, tmp_path):
    table = DATA.X.assign(y=DATA.y)
    table.to_csv(tmp_path / "rings.csv", index=False)
    done = cli("fit", "rings.csv", "-o", "model", "--learners", "QDC", "--method", "sequential-ldc", "--jobs", 1)
    assert done.returncode == 0, done.stderr
    assert "Sequential combining" in done.stdout
    done = cli("predict", "model", "rings.csv", "-o", "answers.csv")
    assert done.returncode == 0, done.stderr
    assert (pd.read_csv(tmp_path / "answers.csv").prediction == table.y).mean() > 0.8


def test_another_final_reuses_the_chain():
    model = small(max_steps=1).fit(DATA)
    alone = clone(model).set_params(final="NB").fit(DATA)
    model.set_params(final="NB").fit(DATA)
    assert model.fit_counts_["run"] <= 2 * 3 + 1 < alone.fit_counts_["run"]
    assert (model.errors_ == alone.errors_).all()


def test_groups_stay_whole():
    """Each row comes three times. Folds that part the copies let 3NN recall labels that are pure noise."""
    random = np.random.default_rng(6)
    groups = np.repeat(np.arange(120), 3)
    X, y = random.normal(size=(120, 3))[groups], (random.permutation(120) % 2)[groups]
    assert small(max_steps=1).fit(X, y).errors_[1] < 0.36
    assert small(max_steps=1, cv=GroupKFold(3)).fit(X, y, groups=groups).errors_[1] > 0.4


def test_failures():
    with pytest.warns(wekafusion.Notice, match="Narrow failed and is left out: at step 1: ValueError: too wide"):
        model = small(learners=["QDC", Narrow()]).fit(DATA)
    assert (model.errors_ == small(learners="QDC").fit(DATA).errors_).all()
    with pytest.raises(wekafusion.FitError, match="Narrow failed at step 1"):
        small(final=Narrow()).fit(DATA)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"final": "LCD"}, "Unknown learner 'LCD'"),
        ({"final": "sequential"}, "must be one learner"),
        ({"learners": []}, "no learners"),
        ({"posteriors": "resub"}, "Choose from: out-of-fold, resubstitution"),
        ({"max_steps": 0}, "max_steps must be a whole number"),
        ({"max_steps": 2.5}, "max_steps must be a whole number"),
        ({"cv": 1}, "cv must be 2 or more"),
        ({"cv": TimeSeriesSplit(3)}, "cannot use this cv"),
        ({"cv": RepeatedKFold(n_splits=2, n_repeats=2)}, "cannot use this cv"),
    ],
)
def test_bad_parameters(options, message):
    with pytest.raises(wekafusion.InputError, match=message):
        small(**options).fit(DATA)


def test_whole_weights_count_as_repeated_rows_in_the_default_pool():
    with warnings.catch_warnings(action="error", category=wekafusion.Notice):
        check_sample_weight_equivalence_on_dense_data("default", SequentialCombiningClassifier(n_jobs=1))


def test_other_weights_are_resampled_with_a_notice():
    weights = np.where(DATA.labels == 0, 30.5, 1.0)
    with pytest.warns(wekafusion.Notice, match="QDC, 3NN, LDC cannot take row weights"):
        weighted = small(max_steps=1).fit(DATA.X, DATA.y, sample_weight=weights)
    assert (weighted.predict(DATA.X) == "a").sum() > (DATA.y == "a").sum() + 10
