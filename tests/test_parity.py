"""Our numbers against WEKA's own, to the last bit."""

import numpy as np
import pytest
import weka_oracle as weka

import wekafusion
from wekafusion import folds, jvm
from wekafusion.learners import PAPER, resolve

CHEAP = "JRip,J48,IBk,NaiveBayes,DecisionTable"
CASES = {
    "all ten, missing values": ("labor", None, "paper", 3, 4, 1),
    "ten by ten folds": ("vote", None, "J48,NaiveBayes", 10, 10, 2),
    "many classes, one unused": ("glass", None, CHEAP + ",RBFNetwork", 4, 5, 7),
    "class in the middle": ("labor", 11, CHEAP + ",RBFNetwork", 3, 3, -3),
}


def ours(results, name):
    return results.probabilities(name).filter(like="p(").to_numpy()


@pytest.mark.parametrize(("name", "column", "learners", "outer", "inner", "seed"), CASES.values(), ids=CASES)
def test_stacking_vote_and_learners_equal_wekas(arff, name, column, learners, outer, inner, seed):
    instances = weka.read(arff / f"{name}.arff", column)
    instances.deleteWithMissingClass()
    results = wekafusion.compare(
        wekafusion.load(arff / f"{name}.arff", str(instances.classAttribute().name())),
        learners,
        "stacking,vote",
        folds=outer,
        inner_folds=inner,
        seed=seed,
    )
    commands = {learner.name: learner.description for learner in resolve(learners)}
    expected = commands | {
        "stacking": weka.stacking(commands.values(), inner),
        "vote": weka.ensemble("Vote", commands.values()),
    }
    for method, command in expected.items():
        assert np.abs(ours(results, method) - weka.probabilities(command, instances, outer, seed)).max() == 0.0, method


def test_a_rival_runs_on_the_same_folds_and_each_repetition_takes_the_next_seed(arff):
    rival = weka.stacking(["weka.classifiers.trees.J48 -A", "weka.classifiers.lazy.IBk"], 3)
    results = wekafusion.compare(
        arff / "iris.arff", "J48,IBk", "stacking", against=[rival], folds=3, inner_folds=3, repeats=2, seed=5
    )
    second = results.probabilities("Stacking", repetition=2)
    assert second.equals(results.probabilities("stacking", repetition=2))
    assert (second.filter(like="p(").to_numpy() == weka.probabilities(rival, weka.read(arff / "iris.arff"), 3, 6)).all()


def test_row_weights_are_used_in_fitting_and_in_scoring(arff, tmp_path):
    instances = weka.read(arff / "glass.arff")
    for row, weight in zip(instances, np.random.default_rng(0).choice([0.5, 1, 4], len(instances)), strict=True):
        row.setWeight(weight)
    (tmp_path / "weighted.arff").write_text(str(instances.toString()))
    results = wekafusion.compare(tmp_path / "weighted.arff", "J48", [], folds=3)
    weighted = weka.read(tmp_path / "weighted.arff")
    assert (ours(results, "J48") == weka.probabilities("weka.classifiers.trees.J48 -A", weighted, 3, 1)).all()

    data = wekafusion.load(tmp_path / "weighted.arff")
    totals = [data.weights[split.test].sum() for split in folds.cross_validation(data.labels, 3, 1)]
    expected = weka.evaluate("weka.classifiers.trees.J48 -A", weighted, 3, 1).errorRate()
    assert np.average(results.errors.error, weights=totals) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("case", range(25))
def test_the_fold_plan_is_wekas(case):
    random = np.random.default_rng(case)
    rows = int(random.choice([2, 3, 16, 64, 97, 500]))
    count = int(random.integers(2, min(rows, 12) + 1))
    labels = random.choice(6, rows, p=random.dirichlet(np.ones(6) / 2))
    seed = int(random.integers(-(2**62), 2**62))
    planned = folds.cross_validation(labels, count, seed)
    for split, (train, test) in zip(planned, weka.splits(labels, count, seed), strict=True):
        assert split.train.tolist() == train.tolist()
        assert split.test.tolist() == test.tolist()


def test_java_random_rejects_the_draws_that_java_rejects():
    bound = 2**30 + 1  # Nearly half of all draws fall beyond the last whole multiple.
    mine, theirs = folds.JavaRandom(42), jvm.jclass("java.util.Random")(42)
    assert [mine.next_int(bound) for _ in range(200)] == [theirs.nextInt(bound) for _ in range(200)]


@pytest.mark.parametrize(
    ("name", "error_in_2004"),
    [("iris", 0.333), ("labor", 0.333), ("vote", 0.129), ("glass", 0.556), ("diabetes", 0.342)],
)
def test_rbf_network_is_near_that_of_weka_3_4_2(arff, name, error_in_2004):
    results = wekafusion.compare(arff / f"{name}.arff", "RBFNetwork", [])
    assert results.errors.error.mean() == pytest.approx(error_in_2004, abs=0.05)  # k-means starts differently today.


def test_the_pool_has_the_papers_options():
    assert {learner.name: learner.options for learner in PAPER if learner.options} == {
        "J48": ("-A",),
        "NaiveBayes": ("-K",),
    }
