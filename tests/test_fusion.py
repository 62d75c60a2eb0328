import numpy as np
import pytest
from sklearn import metrics

from wekafusion.fusion.greedy import greedy_counts
from wekafusion.fusion.measures import score
from wekafusion.fusion.votes import UNCLASSIFIED, average, decide
from wekafusion.methods import METHODS, Evidence


def problem(seed, learners=4, rows=60, classes=3):
    random = np.random.default_rng(seed)
    labels = np.arange(rows) % classes
    scores = random.integers(1, 5, (learners, rows, classes)) + 2 * np.eye(classes)[labels]  # Few values: many ties.
    return scores / scores.sum(axis=2, keepdims=True), labels, random.choice([0.5, 1, 3], rows)


@pytest.mark.parametrize("seed", range(5))
def test_measures_agree_with_scikit_learn(seed):
    probabilities, labels, weights = problem(seed)
    scores = score(probabilities, labels, weights)
    for index, each in enumerate(probabilities):
        predicted, by = each.argmax(axis=1), {"sample_weight": weights}
        assert {name: values[index] for name, values in scores.items()} == pytest.approx(
            {
                "error": 1 - metrics.accuracy_score(labels, predicted, **by),
                "balanced_accuracy": metrics.balanced_accuracy_score(labels, predicted, **by),
                "auc": metrics.roc_auc_score(labels, each, multi_class="ovr", average="weighted", **by),
                "log_loss": metrics.log_loss(labels, each, **by),
                "brier": np.average(((each - np.eye(3)[labels]) ** 2).sum(axis=1), weights=weights),
                "kappa": metrics.cohen_kappa_score(labels, predicted, **by),
            }
        )


def test_measures_on_a_fold_of_one_class():
    scores = score(np.array([[[1.0, 0], [1, 0]]]), np.array([0, 0]), np.ones(2))
    assert [scores[name][0] for name in ("error", "balanced_accuracy", "log_loss", "brier")] == [0, 1, 0, 0]
    assert np.isnan([scores["auc"], scores["kappa"]]).all()


def test_a_row_without_an_answer_is_wrong_and_has_no_vote():
    silent = np.array([[0.0, 0.0], [np.nan, 0.4]])
    assert decide(silent).tolist() == [UNCLASSIFIED] * 2
    assert score(silent[None], np.array([0, 1]), np.ones(2))["error"] == 1
    other = np.array([[0.25, 0.75], [0.5, 0.5]])
    assert (average(np.array([silent, other]), np.ones(2)) == other).all()


@pytest.mark.parametrize("seed", range(8))
def test_greedy_agrees_with_trying_every_candidate(seed):
    probabilities, labels, weights = problem(seed)
    picks = []
    for _ in range(50):

        def loss(candidate):
            total = sum(probabilities[learner] for learner in [*picks, candidate])
            brier = ((total / (len(picks) + 1) - np.eye(3)[labels]) ** 2).sum(axis=1)
            return weights[total.argmax(axis=1) != labels].sum(), round(np.average(brier, weights=weights), 13)

        picks.append(min(range(4), key=loss))
    assert greedy_counts(probabilities, labels, weights).tolist() == np.bincount(picks, minlength=4).tolist()


def evidence_with(mistakes):
    """Two folds of ten rows, in each of which learner i makes mistakes[i] mistakes."""
    wrong = np.tile(np.arange(10) < np.array(mistakes)[:, None], 2)
    return Evidence(np.eye(2)[wrong.astype(int)], np.zeros(20, dtype=int), np.ones(20), np.array([0, 10, 20]))


@pytest.mark.parametrize(
    ("method", "mistakes", "proportions"),
    [
        ("vote", [1, 2, 5], [1, 1, 1]),
        ("weighted-vote", [1, 2, 5], [9, 8, 5]),
        ("cawpe", [1, 2, 5], [9**4, 8**4, 5**4]),
        ("select-best", [3, 1, 1], [0, 1, 0]),
        ("vote-tukey", [1, 5, 1], [1, 0, 1]),
        ("weighted-vote", [10, 10], [1, 1]),
    ],
)
def test_weights(method, mistakes, proportions):
    weights = METHODS[method].combine(evidence_with(mistakes), 0.05).weights
    assert weights == pytest.approx(np.array(proportions) / sum(proportions))
