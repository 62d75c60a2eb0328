"""Seeing why each learner is in or out, and changing that without fitting again."""

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

import wekafusion
from wekafusion import FitError, FusionClassifier, InputError, Notice, SelectiveFusionClassifier

POOL = "J48,NaiveBayes,IBk,ZeroR"
BROKEN = ("broken", "weka.classifiers.functions.SGD")  # It takes two classes only.


def test_a_model_shows_errors_threshold_and_verdicts(iris):
    model = SelectiveFusionClassifier(POOL, "tukey").fit(iris)
    selection = wekafusion.select(model.fold_errors_, "tukey")
    accuracy = (1 - selection.mean_errors) * [1, 1, 1, 0]
    assert model.selected_.tolist() == selection.selected.tolist() == [True, True, True, False]
    assert np.allclose(model.weights_, accuracy / accuracy.sum())
    assert model.threshold_ == selection.threshold
    summary = model.summary()
    assert tuple(summary.table.verdict) == selection.reasons
    assert f"{selection.threshold:.4f}" in summary.facts["Threshold"]
    assert "0.6667  False" in str(summary)
    assert "petalwidth <= 0.6: Iris-setosa (50.0)" in str(model.members_["J48"])
    assert "beyond the critical difference" in model._repr_mimebundle_()["text/html"]


def test_only_members_get_a_final_fit_and_no_fit_is_made_twice(iris):
    model = SelectiveFusionClassifier(POOL).fit(iris.X, iris.y)
    assert model.fit_counts_["run"] == 4 * 10 + 3
    assert model.set_params(selection="hsu", alpha=0.01, exclude="ibk").fit(iris.X, iris.y).fit_counts_["run"] == 0
    assert model.set_params(include=["ZeroR"]).fit(iris.X, iris.y).fit_counts_["run"] == 1
    assert list(model.members_) == ["J48", "NaiveBayes", "ZeroR"]
    assert [text[:16] for text in model.summary().table.verdict[2:]] == ["excluded by hand", "included by hand"]
    afresh = SelectiveFusionClassifier(**model.get_params()).fit(iris.X, iris.y)
    assert np.array_equal(model.predict_proba(iris.X), afresh.predict_proba(iris.X))
    assert model.fit(iris.X[1:], iris.y[1:]).fit_counts_["run"] == 4 * 10 + 3


def test_a_cache_serves_other_estimators(iris, tmp_path):
    SelectiveFusionClassifier(POOL, cv=3, cache=tmp_path).fit(iris)
    model = FusionClassifier(POOL, "select-best", cv=3, cache=tmp_path).fit(iris)
    assert model.fit_counts_ == {"run": 1, "cached": 12, "failed": 0}


def test_excluding_the_whole_group_tests_the_rest(iris):
    model = SelectiveFusionClassifier("J48,ZeroR,DecisionStump", "hsu", exclude="J48").fit(iris)
    assert list(model.members_) == ["DecisionStump"]


def test_stacking_without_a_learner_equals_a_pool_without_it(iris):
    excluded = FusionClassifier("J48,IBk,OneR", cv=3, exclude="IBk").fit(iris)
    smaller = FusionClassifier("J48,OneR", cv=3).fit(iris)
    assert np.array_equal(excluded.predict_proba(iris), smaller.predict_proba(iris))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"include": "J84"}, "Unknown learner 'J84'"),
        ({"include": "J48", "exclude": "j48"}, "both included and excluded"),
        ({"exclude": POOL}, "Every learner is excluded"),
        ({"method": "select-best", "include": "ZeroR"}, "gives ZeroR no weight"),
    ],
)
def test_a_hand_that_cannot_be_obeyed_is_refused(settings, message, iris):
    with pytest.raises(InputError, match=message):
        FusionClassifier(POOL, cv=3, **settings).fit(iris)


class FailsOnAllRows(ClassifierMixin, BaseEstimator):
    """Perfect on iris's folds, whose labels it reads from a column."""

    def fit(self, X, y):
        if len(X) == 150:
            raise ValueError("too many rows")
        return self

    def predict(self, X):
        return X[:, -1].astype(int)


@pytest.mark.parametrize("method", ["select-best", "stacking"])
def test_failed_learners_are_left_out_and_named(method, iris):
    model = FusionClassifier([BROKEN, FailsOnAllRows(), "ZeroR"], method, cv=3)
    with pytest.warns(Notice) as notices:
        model.fit(iris.X.assign(label=iris.labels), iris.y)
    assert [str(notice.message).split()[0] for notice in notices] == ["broken", "FailsOnAllRows"]
    assert model.weights_.tolist() == [0, 0, 1]
    assert np.isnan(model.fold_errors_[:2]).all()
    assert model.summary().table.verdict[1] == "failed: ValueError: too many rows"


def test_a_model_needs_its_included_learners_and_at_least_one(iris):
    with pytest.raises(FitError, match="Every learner failed"):
        FusionClassifier([BROKEN], cv=2).fit(iris)
    with pytest.raises(FitError, match="to be included"):
        FusionClassifier([BROKEN, "J48"], cv=2, include="broken").fit(iris)
