"""Frames, labels, folds and the wrapper's objects, as users pass them."""

import enum

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, RepeatedStratifiedKFold, ShuffleSplit, TimeSeriesSplit, cross_val_score

from wekafusion import FusionClassifier, InputError, Notice, SelectiveFusionClassifier, WekaClassifier, jvm

Colour = enum.Enum("Colour", "RED GREEN")


@pytest.mark.parametrize("model", [WekaClassifier(), FusionClassifier(["J48", LogisticRegression()], cv=3)], ids=repr)
def test_frames_of_every_kind_are_matched_by_name(model, mixed):
    X, y = mixed
    expected = model.fit(X, y).predict_proba(X)
    assert model.score(X, y) == 1
    shuffled = X[X.columns[::-1]].assign(extra=1, size=X["size"].cat.reorder_categories(["huge", "large", "small"]))
    assert np.array_equal(model.predict_proba(shuffled), expected)
    assert np.array_equal(model.predict_proba(X.to_numpy()), expected)
    with pytest.warns(Notice, match="'colour': not seen in training.*'mauve'"):
        unseen = model.predict_proba(X.assign(colour="mauve"))
    assert np.array_equal(unseen, model.predict_proba(X.assign(colour=None)))
    with pytest.raises(InputError, match="lacks 1 column that the model needs: 'count'"):
        model.predict(X.drop(columns="count"))


@pytest.mark.parametrize(
    "pair",
    [
        np.array([10, 2], dtype=np.uint8),
        np.array([1.0, -1.0]),
        np.array([True, False]),
        np.array(["b", "?"]),
        np.array([b"b", b"a"]),
        np.array(["2024-02-01", "2023-01-01"], dtype="datetime64[D]"),
        pd.array([7, 3], dtype="Int64"),
        pd.Categorical([2.5, 0.5], [2.5, 9.5, 0.5]),
        [1, "1"],
        [(0, 1), (0, 0)],
        [Colour.RED, Colour.GREEN],
    ],
    ids=repr,
)
def test_labels_come_back_as_given(pair):
    rows = np.tile([0, 1], 5)
    y = [pair[row] for row in rows] if isinstance(pair, list) else pair[rows]
    model = WekaClassifier().fit(rows[:, None], y)
    predicted = model.predict(rows[:, None])
    assert list(predicted) == list(y)
    assert list(model.classes_[model.predict_proba(rows[:, None]).argmax(axis=1)]) == list(y)
    assert not isinstance(y, np.ndarray) or predicted.dtype == y.dtype


def test_unused_categories_get_no_probability(iris):
    model = WekaClassifier("J48").fit(iris.X[50:], iris.y[50:])
    assert list(model.classes_) == ["Iris-versicolor", "Iris-virginica"]
    assert np.allclose(model.predict_proba(iris.X).sum(axis=1), 1)


class Silent(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        return np.where(X[:, :1] > 0, np.nan, [0.0, 1.0])


def test_a_row_without_an_answer_gets_the_prior():
    model = FusionClassifier([Silent()], "vote").fit(np.zeros((4, 1)), list("aaab"))
    with pytest.warns(Notice, match="no answer for 1 row"):
        assert model.predict_proba([[0], [1]]).tolist() == [[0, 1], [0.75, 0.25]]


def test_the_wrappers_objects_are_accepted(arff, labor):
    jvm.start()
    from weka.classifiers import Classifier
    from weka.core.converters import Loader

    instances = Loader("weka.core.converters.ArffLoader").load_file(str(arff / "labor.arff"), class_index="last")
    theirs = Classifier("weka.classifiers.trees.J48", options=["-U"])
    expected = WekaClassifier("J48 -U").fit(labor.X, labor.y).predict_proba(labor.X)
    assert np.array_equal(clone(WekaClassifier(theirs)).fit(instances).predict_proba(instances), expected)
    pool = FusionClassifier([theirs, WekaClassifier("J48 -U")], "vote").fit(instances, labor.y)
    assert np.allclose(pool.predict_proba(labor.X), expected)


@pytest.mark.parametrize(
    "cv",
    [GroupKFold(3), RepeatedStratifiedKFold(n_splits=2, n_repeats=2, random_state=0), TimeSeriesSplit(3)],
    ids=repr,
)
def test_fold_errors_are_those_of_the_splitter(cv, iris):
    order = np.random.default_rng(0).permutation(150)
    X, y = iris.X.iloc[order], iris.y.iloc[order]
    groups = np.arange(150) // 10 if isinstance(cv, GroupKFold) else None
    model = SelectiveFusionClassifier("J48,OneR", cv=cv).fit(X, y, groups=groups)
    assert np.allclose(model.fold_errors_[0], 1 - cross_val_score(WekaClassifier("J48"), X, y, cv=cv, groups=groups))


def test_groups_stay_together_when_cv_is_a_number():
    """Each group is one row repeated, with a random label: only a leak can predict it."""
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(60), 4)
    X, y = random.normal(size=(60, 3))[groups], random.integers(0, 2, 60)[groups]
    model = SelectiveFusionClassifier("IBk", cv=5)
    assert model.fit(X, y).fold_errors_.mean() < 0.05
    assert model.fit(X, y, groups=groups).fold_errors_.mean() > 0.3


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (FusionClassifier("J48", cv=RepeatedStratifiedKFold()), "stacking cannot use this cv"),
        (SelectiveFusionClassifier("J48,IBk", cv=ShuffleSplit(1)), "at least two folds"),
        (FusionClassifier("J48", cv=GroupKFold()), "groups"),
        (FusionClassifier("J48", cv=[([0, 1, 60], [1])]), "none of them among its test rows"),
        (FusionClassifier("J48", cv=151), "fewer rows"),
        (FusionClassifier("J48", cv=1), "2 or more"),
        (FusionClassifier("J48", cv=2.5), "cv"),
        (FusionClassifier("J48", "staking"), "Did you mean 'stacking'"),
        (FusionClassifier([]), "no learners"),
        (SelectiveFusionClassifier(selection="tuckey"), "Did you mean 'tukey'"),
        (SelectiveFusionClassifier(alpha=5), "alpha"),
        (WekaClassifier("paper"), "not one WEKA classifier"),
        (WekaClassifier("J48 -Z"), "WEKA refuses"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_parameters_are_refused(model, message, iris):
    with pytest.raises(InputError, match=message):
        model.fit(iris.X, iris.y)


def test_an_unused_splitter_is_mentioned(iris):
    with pytest.warns(Notice, match="cv is not used"):
        FusionClassifier("J48", "vote", cv=TimeSeriesSplit()).fit(iris)
