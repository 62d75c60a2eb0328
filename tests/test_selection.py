import math

import numpy as np
import pytest
from scipy import stats

import wekafusion
from wekafusion.selection import TESTS
from wekafusion.selection.critical import hsu_t, tukey_q


def random_errors(seed):
    random = np.random.default_rng(seed)
    learners, folds = random.integers(2, 12), random.integers(2, 11)
    return np.clip(random.uniform(0.1, 0.3, (learners, 1)) + random.normal(0, 0.04, (learners, folds)), 0, 1)


# From R's qtukey and mvtnorm::qmvt; the latter is good to 1e-3.
@pytest.mark.parametrize(
    ("learners", "folds", "q", "t"),
    [(10, 10, 4.588313, 2.4561), (3, 10, 3.506426, 1.9974), (5, 5, 4.231857, 2.3044), (2, 10, 2.971152, 1.7341)],
)
def test_critical_values_agree_with_r(learners, folds, q, t):
    assert tukey_q(learners, learners * (folds - 1), 0.05) == pytest.approx(q, abs=1e-6)
    assert hsu_t(learners, learners * (folds - 1), 0.05) == pytest.approx(t, abs=1e-3)


@pytest.mark.parametrize("alpha", [0.001, 0.05, 0.5])
def test_critical_values_agree_with_scipy_at_the_extremes(alpha):
    for learners, dof in [(2, 2), (3, 3), (50, 450)]:
        assert stats.studentized_range.sf(tukey_q(learners, dof, alpha), learners, dof) == pytest.approx(
            alpha, rel=1e-5
        )
    for dof in (2, 18, 2000):
        assert hsu_t(2, dof, alpha) == pytest.approx(stats.t.isf(alpha, dof), abs=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_tukeys_group_agrees_with_scipy(seed):
    errors = random_errors(seed)[:6]
    expected = stats.tukey_hsd(*errors).pvalue[errors.mean(axis=1).argmin()] > 0.05
    assert wekafusion.select(errors, "tukey").selected.tolist() == expected.tolist()


@pytest.mark.parametrize("seed", range(6))
def test_hsus_group_agrees_with_dunnetts_test_against_the_best(seed):
    errors = random_errors(seed)
    best = errors.mean(axis=1).argmin()
    others = np.delete(errors, best, axis=0)
    expected = stats.dunnett(*others, control=errors[best], alternative="greater", rng=1).pvalue > 0.05
    assert np.delete(wekafusion.select(errors, "hsu").selected, best).tolist() == expected.tolist()


def scott_knott_step_by_step(errors, textbook):
    group = sorted(range(len(errors)), key=lambda learner: errors[learner].mean())
    k, dof = errors.shape[1], errors.size - len(errors)
    while len(group) > 1:
        means = [errors[learner].mean() for learner in group]
        grand = np.mean(means)
        sums = [
            i * (np.mean(means[:i]) - grand) ** 2 + (len(group) - i) * (np.mean(means[i:]) - grand) ** 2
            for i in range(1, len(group))
        ]
        if textbook:
            mse = ((errors - errors.mean(axis=1, keepdims=True)) ** 2).sum() / dof
            variance = (sum((mean - grand) ** 2 for mean in means) + dof * mse / k) / (len(group) + dof)
            ratio, nu = max(sums) / variance, len(group) / (math.pi - 2)
        else:
            ratio, nu = k * max(sums) / ((errors[group] - grand) ** 2).mean(), round(k / (math.pi - 2))
        if math.pi / (2 * (math.pi - 2)) * ratio <= stats.chi2.ppf(0.95, nu):
            break
        group = group[: np.argmax(sums) + 1]
    return sorted(group)


@pytest.mark.parametrize("test", ["scott-knott", "scott-knott-textbook"])
def test_scott_knott_follows_its_equations(test):
    sizes = set()
    for seed in range(100):
        errors = random_errors(seed)
        kept = np.flatnonzero(wekafusion.select(errors, test).selected).tolist()
        assert kept == scott_knott_step_by_step(errors, test.endswith("textbook"))
        sizes.add(len(kept))
    assert len(sizes) > 4


@pytest.mark.parametrize("test", TESTS)
def test_the_group_is_the_best_learners_whatever_their_order(test):
    for seed in range(40):
        errors = random_errors(seed).round(1 + seed % 2)  # Coarse values make ties.
        result = wekafusion.select(errors, test)
        assert result.selected[result.mean_errors.argmin()]
        assert (result.mean_errors[result.selected] <= result.threshold + 1e-12).all()
        assert (result.mean_errors[~result.selected] >= result.threshold).all()
        assert [reason.startswith("kept") for reason in result.reasons] == result.selected.tolist()
        assert wekafusion.select(errors[::-1, ::-1], test).selected.tolist() == result.selected.tolist()[::-1]


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize(
    ("errors", "expected"),
    [
        ([[0.3, 0.1]], [True]),
        ([[0.3]], [True]),
        (np.zeros((3, 10)), [True] * 3),
        ([[0.1] * 10, [0.4] * 10, [0.1] * 10], [True, False, True]),
        ([[0.1] * 10, [0.2] * 10], [True, False]),
        ([[0.1, 0.2, 0.3], [0.3, 0.2, 0.1]], [True, True]),
    ],
)
def test_ties_zero_variance_and_tiny_pools(test, errors, expected):
    assert wekafusion.select(errors, test).selected.tolist() == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[0.1, 0.2]], "tuckey"), "Did you mean 'tukey'"),
        (([0.1, 0.2], "hsu"), "a row for each learner"),
        (([[0.1], [0.2]], "hsu"), "at least two folds"),
        (([[0.1, np.nan]], "hsu"), "missing or infinite"),
        (([[0.1, 0.2]], "hsu", 5), "between 0 and 1"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(wekafusion.InputError, match=message):
        wekafusion.select(*arguments)
