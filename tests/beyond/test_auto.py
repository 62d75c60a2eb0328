"""`auto`, against a plain statement of its objective and against scikit-learn's logistic regression."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

import wekafusion
from wekafusion import FusionClassifier, folds
from wekafusion.fusion.log_pool import LogPool, fit_log_pool
from wekafusion.methods import METHODS, Evidence


def members(seed, skills=(2.0, 1.0, 0.0), rows=90, classes=3):
    """Learners whose scores lean towards the true class by their skill."""
    random = np.random.default_rng(seed)
    labels = random.integers(classes, size=rows)
    lean = np.array(skills)[:, None, None] * np.eye(classes)[labels]
    return softmax(lean + random.normal(size=(len(skills), rows, classes)), axis=2), labels


def decision(probabilities, labels, weights=None):
    weights = np.ones(len(labels)) if weights is None else weights
    return METHODS["auto"].combine(Evidence(probabilities, labels, weights, np.array([0, len(labels)])), 0.05)


@pytest.mark.parametrize("seed", range(4))
def test_it_finds_the_least_of_the_documented_objective(seed):
    probabilities, labels = members(seed, (2.0, 1.0, -1.0))
    logs = np.log(probabilities + 0.02) / np.log(51)
    targets = (90 * np.eye(3)[labels] + 2 / 3) / 92

    def fused(point):
        return softmax(sum(weight * each for weight, each in zip(point[:3], logs, strict=True)) + point[3:], axis=1)

    def objective(point):
        return -(targets * np.log(fused(point))).sum() + (0.1 * point[:3] @ point[:3] + point[3:] @ point[3:]) / 2

    best = minimize(objective, np.ones(6), method="SLSQP", bounds=[(0, None)] * 3 + [(None, None)] * 3, tol=1e-12).x
    found = decision(probabilities, labels)
    assert found.weights[2] == 0
    assert found.rule.scale * found.weights == pytest.approx(best[:3], abs=1e-3)
    assert found.rule(probabilities, found.weights) == pytest.approx(fused(best), abs=1e-4)


def test_on_two_classes_it_is_a_logistic_regression():
    probabilities, labels = members(0, (1.5, 1.0), rows=200, classes=2)
    weights, rule = fit_log_pool(probabilities, labels, np.ones(200), balanced=False)
    odds = np.log((probabilities[..., 1] + 0.02) / (probabilities[..., 0] + 0.02)).T / np.log(51)
    # Two offsets of -b/2 and b/2 cost b^2/4, which a constant column of this size reproduces.
    features = np.column_stack([odds, np.full(200, np.sqrt(0.2))])
    sure = 201 / 202
    reference = LogisticRegression(alpha=0.1, fit_intercept=False, tol=1e-10).fit(
        np.tile(features, (2, 1)), np.concatenate([labels, 1 - labels]), np.repeat([sure, 1 - sure], 200)
    )
    assert weights == pytest.approx(reference.coef_[0, :2], abs=1e-3)
    assert rule(probabilities, weights / weights.sum()) == pytest.approx(reference.predict_proba(features), abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_learners_rows_and_classes_and_the_unit_of_weight_change_nothing(seed):
    probabilities, labels = members(seed)
    random = np.random.default_rng(seed)
    weights, rows, classes = random.uniform(0.5, 3, 90), random.permutation(90), np.array([2, 0, 1])
    first = decision(probabilities, labels, weights)
    moved = probabilities[::-1][:, rows][:, :, classes]
    second = decision(moved, np.argsort(classes)[labels[rows]], 1e200 * weights[rows])
    assert second.weights[::-1] == pytest.approx(first.weights, abs=1e-4)
    assert second.rule.offsets == pytest.approx(first.rule.offsets[classes], abs=1e-4)


def test_rows_count_by_their_weight():
    probabilities, labels = members(0, (3.0, 3.0))
    probabilities[0, :45], probabilities[1, 45:] = 1 / 3, 1 / 3
    assert decision(probabilities, labels, np.repeat([1e-6, 1], 45)).weights[0] > 0.99


def test_members_that_know_nothing_give_the_class_shares():
    labels = np.repeat([0, 1], [300, 100])
    wrong = np.eye(2)[1 - labels][None]
    found = decision(wrong, labels)
    assert found.weights.tolist() == [1]
    assert found.rule(wrong, found.weights) == pytest.approx(np.tile([0.75, 0.25], (400, 1)), abs=0.005)


def test_a_member_without_an_answer_has_no_say_and_none_has_a_veto():
    rule = LogPool(8.0, np.zeros(2))
    sure, silent = np.array([[1.0, -1e-17]] * 2), np.array([[0, 0], [np.nan, 1]])
    assert rule(np.array([sure, silent]), np.array([0.5, 0.5])) == pytest.approx(softmax([[4.0, 0.0]] * 2, axis=1))
    assert not rule(silent[None], np.ones(1)).any()
    assert rule(np.array([sure, sure[:, ::-1]]), np.array([0.4, 0.6])).argmax(axis=1).tolist() == [1, 1]


def test_among_fifty_members_it_finds_the_three_with_skill():
    probabilities, labels = members(1, [2.0] * 3 + [0.0] * 47, rows=1500)
    found = decision(probabilities[:, :500], labels[:500])
    assert set(np.argsort(found.weights)[-3:]) == {0, 1, 2}
    best_possible = (np.log(probabilities[:3, 500:]).sum(axis=0).argmax(axis=1) != labels[500:]).mean()
    assert (
        found.rule(probabilities[:, 500:], found.weights).argmax(axis=1) != labels[500:]
    ).mean() < best_possible + 0.01


def test_it_makes_no_fit_of_its_own_and_the_estimator_gives_the_numbers_of_compare(arff, tmp_path):
    data, pool = wekafusion.load(arff / "glass.arff"), "J48,NaiveBayes,PART,ZeroR"
    wekafusion.compare(data, pool, "weighted-vote", folds=2, inner_folds=3, cache=tmp_path)
    results = wekafusion.compare(data, pool, "auto", folds=2, inner_folds=3, cache=tmp_path)
    assert results.fits["run"] == 0

    split = folds.cross_validation(data.labels, 2, 1)[0]
    rows = type(data)(data.name, data.schema, data.values[split.train], data.weights[split.train])
    model = FusionClassifier(pool, "auto", cv=3).fit(rows)
    assert model.weights_ == pytest.approx(results.weights.iloc[0, 4:].astype(float).fillna(0).tolist())
    expected = results.probabilities("auto").filter(like="p(").to_numpy()[split.test]
    assert model.fitted_.predictor.predict(data.values[split.test]) == pytest.approx(expected, abs=1e-12)


def test_excluding_a_member_fits_the_rule_again_and_the_model_file_keeps_it(arff, tmp_path):
    data = wekafusion.load(arff / "glass.arff")
    model = FusionClassifier("J48,NaiveBayes,IBk", "auto", cv=3, exclude="IBk").fit(data)
    without = FusionClassifier("J48,NaiveBayes", "auto", cv=3).fit(data)
    model.save(tmp_path / "m.wf")
    loaded = wekafusion.load_model(tmp_path / "m.wf")
    assert (loaded.predict_proba(data) == without.predict_proba(data)).all()
    assert "logarithmic pool" in str(loaded.summary())
