"""Selection and weights by balanced error and by Brier score."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import wekafusion
from wekafusion import FusionClassifier, SelectiveFusionClassifier
from wekafusion.fusion.criteria import CRITERIA
from wekafusion.methods import METHODS, Evidence

POOL = [("plain", LogisticRegression()), ("balanced", LogisticRegression(class_weight="balanced"))]


@pytest.fixture(scope="module")
def skewed():
    random = np.random.default_rng(0)
    y = (random.random(1500) < 0.08).astype(int)
    return pd.DataFrame(random.normal(size=(1500, 2)) + y[:, None], columns=["a", "b"]).assign(y=y.astype(str))


@pytest.mark.parametrize(
    ("criterion", "scoring"), [("balanced_error", "balanced_accuracy"), ("brier", "neg_brier_score")]
)
def test_fold_errors_and_weights_agree_with_scikit_learn(criterion, scoring, arff):
    data = wekafusion.load(arff / "glass.arff")
    X, y, plan = data.values[:, :-1], data.labels, StratifiedKFold(3)
    pool = [GaussianNB(), DecisionTreeClassifier(max_depth=3, random_state=0)]
    scores = np.array([cross_val_score(each, X, y, cv=plan, scoring=scoring) for each in pool])
    model = FusionClassifier(pool, "weighted-vote", cv=plan, criterion=criterion).fit(X, y)
    merits = scores if criterion == "balanced_error" else 1 + scores / 2
    assert model.fold_errors_ == pytest.approx(1 - scores if criterion == "balanced_error" else -scores)
    assert model.weights_ == pytest.approx(merits.mean(axis=1) / merits.mean(axis=1).sum())


@pytest.mark.parametrize(
    ("criterion", "kept"), [("error", "plain"), ("balanced_error", "balanced"), ("brier", "plain")]
)
def test_the_group_follows_the_criterion_and_the_model_file_keeps_it(criterion, kept, skewed, tmp_path):
    SelectiveFusionClassifier(POOL, "hsu", criterion=criterion).fit(skewed[["a", "b"]], skewed.y).save(tmp_path / "m")
    model = wekafusion.load_model(tmp_path / "m")
    assert (list(model.members_), model.criterion) == ([kept], criterion)
    assert CRITERIA[criterion].label in model.summary().facts.get("Criterion", "error")


def test_on_skewed_classes_every_method_that_follows_it_gains_balanced_accuracy(skewed):
    methods = ["select-best", "vote-tukey", "weighted-vote-scott-knott", "greedy", "auto"]
    usual, balanced = (
        wekafusion.compare(skewed, POOL, [*methods, "vote"], folds=3, inner_folds=5, criterion=criterion)
        .means("balanced_accuracy")
        .iloc[0]
        for criterion in ("error", "balanced-error")
    )
    assert (balanced[methods] > usual[methods] + 0.1).all()
    assert balanced["vote"] == usual["vote"]


@pytest.mark.parametrize("criterion", ["balanced_error", "brier"])
@pytest.mark.parametrize("seed", range(3))
def test_greedy_takes_the_best_step_by_the_criterion(criterion, seed):
    random = np.random.default_rng(seed)
    labels, weights = random.choice(3, 60, p=[0.7, 0.2, 0.1]), random.uniform(0.5, 2, 60)
    probabilities = random.dirichlet(np.ones(3), (4, 60)) * 0.7 + 0.3 * np.eye(3)[labels] * random.random((4, 60, 1))

    def loss(picks):
        mean = probabilities[picks].mean(axis=0)
        squares = ((mean - np.eye(3)[labels]) ** 2).sum(axis=1)
        if criterion == "brier":
            return np.average(squares, weights=weights)
        wrong = mean.argmax(axis=1) != labels
        by_class = [[np.average(each, weights=weights * (labels == c)) for c in range(3)] for each in (wrong, squares)]
        return np.mean(by_class, axis=1).round(12).tolist()

    picks = []
    for _ in range(50):
        picks.append(min(range(4), key=lambda candidate: loss([*picks, candidate])))
    evidence = Evidence(probabilities, labels, weights, np.array([0, 60]), CRITERIA[criterion])
    assert METHODS["greedy"].combine(evidence, 0.05).weights == pytest.approx(np.bincount(picks, minlength=4) / 50)


def test_the_command_records_it_and_the_report_names_it(cli, arff, tmp_path):
    options = ["--learners", "J48,NaiveBayes", "--methods", "vote-hsu", "--folds", 2, "--criterion", "brier"]
    done = cli("compare", arff / "labor.arff", *options, "--out", "out")
    assert "followed the Brier score" in " ".join(done.stdout.split())
    assert json.loads((tmp_path / "out" / "run.json").read_text())["settings"]["criterion"] == "brier"
    page = (tmp_path / "out" / "report.md").read_text(encoding="utf-8")
    assert "--criterion brier" in page and "mean Brier score over the inner folds" in page


def test_a_wrong_criterion_is_refused_and_a_needless_one_is_noticed(arff):
    with pytest.raises(wekafusion.InputError, match="Did you mean 'balanced_error'"):
        wekafusion.compare(arff / "iris.arff", "J48", criterion="balanced")
    with pytest.warns(wekafusion.Notice, match="vote neither selects nor weighs"):
        FusionClassifier("J48", "vote", criterion="brier").fit(arff / "iris.arff")
