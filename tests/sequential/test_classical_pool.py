import subprocess
import sys

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal

import wekafusion
from wekafusion.data import Column, Dataset, Schema
from wekafusion.folds import Split
from wekafusion.learners import SEQUENTIAL_NAMES, resolve
from wekafusion.learners.classical import RIDGE


def answers(name, features, labels, test, classes=3):
    columns = (*(Column(f"x{i}") for i in range(features.shape[1])), Column("y", tuple("abcd"[:classes])))
    values = np.column_stack([np.vstack([features, test]), [*labels, *[0] * len(test)]])
    data = Dataset("made", Schema(columns, features.shape[1]), values, np.ones(len(values)))
    rows = np.arange(len(values))
    return resolve(name)[0].fit_predict(data, Split(rows[: len(labels)], rows[len(labels) :]))


@pytest.fixture(scope="module")
def iris(arff):
    data = wekafusion.load(arff / "iris.arff")
    return data.values[20:, :4], data.labels[20:]


def test_the_pool_and_its_names():
    assert tuple(learner.name for learner in resolve("sequential")) == SEQUENTIAL_NAMES
    assert [learner.name for learner in resolve("3nn,J48,ldc")] == ["3NN", "J48", "LDC"]


def test_naming_weka_learners_imports_no_scikit_learn():
    code = (
        "import sys; from wekafusion.experiment.design import Design; Design.of('J48,OneR', 'vote,product');"
        "assert 'sklearn' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("name", ["LDC", "QDC", "NB"])
@pytest.mark.parametrize("single", [False, True], ids=["ordinary", "a class of one row"])
def test_normal_learners_follow_bayes_theorem(name, single, iris):
    features, labels = (part[29:] if single else part for part in iris)
    groups = [features[labels == label] for label in range(3)]
    priors = np.bincount(labels) / len(labels)
    own = np.array([np.cov(group.T, bias=True) for group in groups])
    covariances = {"LDC": [np.tensordot(priors, own, 1)] * 3, "QDC": own, "NB": own * np.eye(4)}[name]
    logs = [
        multivariate_normal(group.mean(axis=0), covariance + RIDGE * np.diag(features.var(axis=0))).logpdf(features)
        for group, covariance in zip(groups, covariances, strict=True)
    ]
    expected = softmax(np.transpose(logs) + np.log(priors), axis=1)
    np.testing.assert_allclose(answers(name, features, labels, features), expected, atol=1e-8)


def test_three_neighbours_by_plain_distance():
    random = np.random.default_rng(1)
    features, test, labels = (
        random.normal(size=(40, 2)) * [1, 9],
        random.normal(size=(9, 2)),
        random.integers(3, size=40),
    )
    nearest = np.linalg.norm(test[:, None] - features, axis=2).argsort(axis=1)[:, :3]
    np.testing.assert_allclose(answers("3NN", features, labels, test), np.eye(3)[labels[nearest]].mean(axis=1))


@pytest.mark.parametrize("name", SEQUENTIAL_NAMES)
def test_collinear_and_constant_columns_do_no_harm(name, iris):
    features, labels = iris
    wide = np.column_stack([features, features[:, 2], features[:, 2] + features[:, 3], np.full(len(labels), 0.1)])
    assert (answers(name, wide, labels, wide).argmax(axis=1) != labels).mean() < 0.07


@pytest.mark.parametrize("name", SEQUENTIAL_NAMES)
def test_a_column_that_is_constant_within_each_class_is_used(name):
    labels = np.arange(30) % 3
    features = np.column_stack([labels, np.random.default_rng(2).normal(0, 0.1, 30)])
    assert (answers(name, features, labels, features).argmax(axis=1) == labels).all()


@pytest.mark.parametrize("name", SEQUENTIAL_NAMES)
def test_any_tiny_problem_gets_probabilities(name):
    random = np.random.default_rng(3)
    for _ in range(40):
        rows, width = random.integers(1, 8), random.integers(1, 12)
        features = random.integers(random.integers(1, 4), size=(rows, width)) * 10.0 ** random.integers(-9, 9, width)
        labels = random.integers(4, size=rows)
        found = answers(name, features, labels, np.vstack([features, features + 1]), classes=4)
        np.testing.assert_allclose(found.sum(axis=1), 1, atol=1e-9)
        assert (found >= 0).all()
        assert not np.delete(found, labels, axis=1).any()
