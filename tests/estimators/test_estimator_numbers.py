"""A fitted estimator gives WEKA's numbers and compare's, and each row's answer is its own."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import weka_oracle as oracle

import wekafusion
from wekafusion import FusionClassifier, Notice, WekaClassifier, jvm
from wekafusion.folds import cross_validation

J48, BAYES, JRIP, IBK = (
    f"weka.classifiers.{name}" for name in ("trees.J48 -A", "bayes.NaiveBayes -K", "rules.JRip", "lazy.IBk")
)


def by_weka(command, instances, model):
    """WEKA's answers for its training rows, in the column order of `model`."""
    classifier = oracle.classifier(command)
    classifier.buildClassifier(instances)
    answers = np.array([np.array(classifier.distributionForInstance(row)) for row in instances])
    return answers[:, [instances.classAttribute().indexOfValue(label) for label in model.classes_]]


@pytest.mark.parametrize(
    ("model", "command"),
    [
        (WekaClassifier(JRIP), JRIP),
        (FusionClassifier([J48, BAYES, JRIP], "vote"), oracle.ensemble("Vote", [J48, BAYES, JRIP])),
        (FusionClassifier([J48, BAYES, JRIP], "stacking", cv=4), oracle.stacking([J48, BAYES, JRIP], 4)),
    ],
    ids=["one", "vote", "stacking"],
)
def test_equals_weka(model, command, arff, labor, glass):
    model.fit(labor.X, labor.y)
    assert np.array_equal(model.predict_proba(labor.X), by_weka(command, oracle.read(arff / "labor.arff"), model))
    model.fit(glass)
    assert np.array_equal(model.predict_proba(glass), by_weka(command, oracle.read(arff / "glass.arff"), model))


@pytest.mark.parametrize("method", ["select-best", "weighted-vote-hsu", "stacking", "greedy", "median"])
def test_an_outer_training_fold_gives_the_numbers_of_compare(method, glass):
    pool = [J48, BAYES, "OneR", "ZeroR"]
    errors = wekafusion.compare(glass, pool, [method], folds=2, inner_folds=3).errors.query("method == @method")
    for split, error, members in zip(cross_validation(glass.labels, 2, 1), errors.error, errors.members, strict=True):
        training = replace(glass, values=glass.values[split.train], weights=glass.weights[split.train])
        model = FusionClassifier(pool, method, cv=3).fit(training)
        assert 1 - model.score(glass.X.iloc[split.test], glass.y.iloc[split.test]) == pytest.approx(error, abs=1e-12)
        assert model.selected_.sum() == members


@pytest.mark.parametrize(
    "command",
    [f"{IBK} -I", f"{IBK} -K 3 -I -A weka.core.neighboursearch.KDTree", "LWL -K 9", f"Bagging -I 3 -W {IBK} -- -I"],
)
def test_each_row_gets_the_answer_of_a_model_that_has_seen_no_other(command, arff, glass):
    instances = oracle.read(arff / "glass.arff")
    training = jvm.jclass("weka.core.Instances")(instances, 40, 60)
    trained = oracle.classifier(command)
    trained.buildClassifier(training)
    rows = [instances.get(row) for row in range(100, 214, 4)]
    fresh = jvm.jclass("weka.classifiers.AbstractClassifier").makeCopy
    alone = np.array([np.array(fresh(trained).distributionForInstance(row)) for row in rows])
    in_turn = np.array([np.array(trained.distributionForInstance(row)) for row in rows])
    assert not np.array_equal(alone, in_turn), "these rows must be able to show the fault"

    model = WekaClassifier(command).fit(replace(glass, values=glass.values[40:100], weights=glass.weights[40:100]))
    expected = alone[:, [glass.schema.classes.index(label) for label in model.classes_]]
    assert np.array_equal(model.predict_proba(glass.X[100::4]), expected)
    assert np.array_equal(model.predict_proba(glass.X[100::4][::-1]), expected[::-1])


def test_threads_do_not_disturb_each_other(iris):
    model = FusionClassifier(["DecisionTable", "IBk", "SMO", "MultilayerPerceptron -N 20"], cv=2).fit(iris)
    batches = [iris.X.sample(150, random_state=seed) * (1 + seed / 20) for seed in range(30)]
    expected = list(map(model.predict_proba, batches))
    with ThreadPoolExecutor(4) as threads:
        assert np.array_equal(list(threads.map(model.predict_proba, batches)), expected)


def test_weights_reach_weka(arff, labor):
    weights = np.random.default_rng(1).uniform(0.2, 5, len(labor))
    instances = oracle.read(arff / "labor.arff")
    for row, weight in zip(instances, weights.tolist(), strict=True):
        row.setWeight(weight)
    model = WekaClassifier(BAYES).fit(labor.X, labor.y, weights)
    assert np.array_equal(model.predict_proba(labor.X), by_weka(BAYES, instances, model))


@pytest.mark.parametrize(
    "model",
    [
        WekaClassifier("KStar"),
        WekaClassifier("ClassificationViaRegression"),
        WekaClassifier("RandomSubSpace -W weka.classifiers.rules.OneR"),
        FusionClassifier("J48", cv=3),
    ],
    ids=repr,
)
def test_a_learner_without_weights_gets_a_seeded_resample(model):
    X, y = np.zeros((100, 2)), np.tile(["light", "heavy"], 50)
    with pytest.warns(Notice, match="seeded weighted resample"):
        first = model.fit(X, y, np.where(y == "heavy", 20, 1)).predict_proba(X)
        assert model.predict(X[:1]) == ["heavy"]
        assert model.fit(X, y, np.where(y == "light", 20, 1)).predict(X[:1]) == ["light"]
        assert np.array_equal(model.fit(X, y, np.where(y == "heavy", 20, 1)).predict_proba(X), first)
    assert np.array_equal(model.fit(X, y, np.full(100, 3)).predict(X), model.fit(X, y).predict(X))


def test_weights_that_sum_to_one_do_not_stunt_a_tree(iris):
    with pytest.warns(Notice, match="scaled to a mean of 1"):
        model = WekaClassifier().fit(iris.X, iris.y, np.full(150, 1 / 150))
    assert model.score(iris.X, iris.y) == 0.98


def test_rows_of_weight_zero_are_not_neighbours(iris):
    kept = np.arange(150) % 3 > 0
    weighted = WekaClassifier("IBk").fit(iris.X, iris.y, kept * 1.0)
    without = WekaClassifier("IBk").fit(iris.X[kept], iris.y[kept])
    assert np.array_equal(weighted.predict_proba(iris.X), without.predict_proba(iris.X))
