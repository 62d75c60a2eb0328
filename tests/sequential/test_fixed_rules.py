import numpy as np
import pytest
from scipy.stats import trim_mean

import wekafusion
from wekafusion.fusion.rules import RULES, apply_rule

PLAIN = {
    "mean": lambda p: p.mean(axis=0),
    "minimum": lambda p: p.min(axis=0),
    "maximum": lambda p: p.max(axis=0),
    "median": lambda p: np.median(p, axis=0),
    "trimmed-mean": lambda p: trim_mean(p, 1.01 / len(p) if len(p) > 2 else 0, axis=0),
    "product": lambda p: p.prod(axis=0),
}


def ballots(learners, seed=0):
    return np.random.default_rng(seed).dirichlet(np.ones(4), size=(learners, 30))


@pytest.mark.parametrize("learners", [1, 2, 3, 4, 5, 10])
def test_rules_equal_numpy_and_scipy(learners):
    probabilities = ballots(learners, seed=learners)
    before = probabilities.copy()
    expected = {name: rule(probabilities) for name, rule in PLAIN.items()}
    expected = {name: scores / scores.sum(axis=1, keepdims=True) for name, scores in expected.items()}
    expected["mean-of-rules"] = np.mean(list(expected.values()), axis=0)
    assert set(expected) == set(RULES)
    for name in RULES:
        np.testing.assert_allclose(apply_rule(name, probabilities), expected[name], rtol=1e-10)
    assert (probabilities == before).all()


def test_product_does_not_underflow():
    probabilities = np.array([[[1e-200, 1.0]], [[1.0, 1e-200]]] * 5 + [[[0.25, 0.75]]])
    assert not probabilities.prod(axis=0).any()
    np.testing.assert_allclose(apply_rule("product", probabilities), [[0.25, 0.75]])


@pytest.mark.parametrize("name", ["minimum", "product", "median"])
def test_a_row_with_every_class_vetoed_gets_the_mean(name):
    probabilities = np.eye(4)[[0, 0, 1, 2, 3]][:, None]
    np.testing.assert_allclose(apply_rule(name, probabilities), [[0.4, 0.2, 0.2, 0.2]])


@pytest.mark.parametrize("name", RULES)
def test_a_learner_that_abstains_has_no_say(name):
    probabilities = ballots(5)
    silent = probabilities.copy()
    silent[0, :10], silent[1, :10, 2], silent[:, -1] = 0, np.nan, 0
    answers = apply_rule(name, silent)
    np.testing.assert_allclose(answers[:10], apply_rule(name, probabilities[2:, :10]))
    np.testing.assert_allclose(answers[10:-1], apply_rule(name, probabilities[:, 10:-1]))
    assert not answers[-1].any()


def test_rules_in_compare_equal_wekas_vote(arff):
    pool = ["weka.classifiers.trees.J48 -A", "weka.classifiers.bayes.NaiveBayes", "weka.classifiers.rules.ZeroR"]
    members = " ".join(f'-B "{command}"' for command in pool)
    codes = {"mean": "AVG", "minimum": "MIN", "maximum": "MAX", "product": "PROD"}
    rivals = [(code, f"weka.classifiers.meta.Vote {members} -R {code}") for code in codes.values()]
    results = wekafusion.compare(arff / "diabetes.arff", pool, list(codes), against=rivals, folds=3, jobs=1)
    for name, code in codes.items():
        ours, wekas = (results.probabilities(each).filter(like="p(") for each in (name, code))
        np.testing.assert_allclose(ours, wekas, atol=1e-12)
