"""The statistics against SciPy, WEKA's own classes and printed values."""

import numpy as np
import pytest
from scipy import stats

from wekafusion import jvm
from wekafusion.experiment import significance
from wekafusion.report.plots.critical_difference import cliques


def test_the_plain_t_test_is_scipys():
    first, second = np.random.default_rng(0).random((2, 30, 10))
    ours, theirs = significance.paired_t(first, second), stats.ttest_rel(first, second, axis=1)
    assert ours.p == pytest.approx(theirs.pvalue)
    assert ours.difference + ours.margin(0.1) == pytest.approx(theirs.confidence_interval(0.9).high)


def test_the_corrected_t_test_is_wekas_also_without_variance():
    random = np.random.default_rng(1)
    pairs = [random.integers(0, 4, (2, folds)) / 16 for folds in (2, 3, 10, 100) for _ in range(10)]
    for first, second in [*pairs, np.zeros((2, 10)), (np.full(10, 0.25), np.zeros(10))]:
        weka = jvm.jclass("weka.experiment.PairedStatsCorrected")(0.05, 1 / 9)
        for pair in zip(first.tolist(), second.tolist(), strict=True):
            weka.add(*pair)
        weka.calculateDerived()
        assert significance.paired_t(first, second, 1 / 9).p == pytest.approx(weka.differencesProbability, abs=1e-9)


def test_rounding_is_no_difference():
    assert significance.paired_t([0.1 + 0.2] * 5, [0.3] * 5).p == 1
    assert significance.wins_ties_losses([0.1 + 0.2, 0, 1, np.nan], [0.3, 1, 0, 0]) == (1, 1, 1)
    assert significance.ranks([0.1 + 0.2, 0.3, 0]).tolist() == [2.5, 2.5, 1]
    assert significance.wilcoxon([0.1 + 0.2] * 9, [0.3] * 9) == 1


def test_what_cannot_be_tested_has_no_p():
    assert np.isnan(significance.paired_t([0.1], [0.2]).p)
    assert np.isnan(significance.paired_t([0.1, np.nan, 0.3], [0.2, 0.2, 0.2]).p)
    assert np.isnan(significance.wilcoxon([], []))
    assert np.isnan(significance.wilcoxon([1, 2, np.nan]))


def test_holm_rejects_what_the_step_down_procedure_does():
    assert significance.holm([0.01, np.nan, 0.04, 0.03, 0.5]) == pytest.approx(
        [0.04, np.nan, 0.09, 0.09, 0.5], nan_ok=True
    )
    for p in np.random.default_rng(2).random((200, 6)) ** 5:
        rejected = set()
        for step, index in enumerate(np.argsort(p)):
            if p[index] > 0.05 / (6 - step):
                break
            rejected.add(index)
        assert set(np.flatnonzero(significance.holm(p) <= 0.05)) == rejected


@pytest.mark.parametrize("count", [1, 2, 5, 22, 40])
def test_wilcoxon_is_scipys_exact_test(count):
    for differences in np.random.default_rng(count).normal(0.3, 1, (10, count)):
        assert significance.wilcoxon(differences) == pytest.approx(stats.wilcoxon(differences, method="exact").pvalue)


def test_wilcoxon_with_ties_and_zeros_is_scipys_permutation_test():
    for differences in np.random.default_rng(3).integers(-2, 4, (8, 8)):
        theirs = stats.wilcoxon(differences, method=stats.PermutationMethod())
        assert significance.wilcoxon(differences) == pytest.approx(theirs.pvalue)


def test_friedman_and_ranks_are_scipys_with_ties():
    for values in np.random.default_rng(4).integers(0, 5, (20, 12, 5)):
        ours, theirs = significance.friedman(values), stats.friedmanchisquare(*values.T)
        assert (ours.statistic, ours.p) == pytest.approx((theirs.statistic, theirs.pvalue))
        assert ours.mean_ranks == pytest.approx(stats.rankdata(values, axis=1).mean(axis=0))
    assert significance.friedman(np.zeros((4, 3))).p == 1


@pytest.mark.parametrize(("methods", "alpha"), [(3, 0.05), (10, 0.1), (22, 0.05), (62, 0.01)])
def test_the_critical_difference_comes_from_the_studentized_range(methods, alpha):
    q = stats.studentized_range.isf(alpha, methods, np.inf) / np.sqrt(2)
    ours = significance.friedman(np.zeros((14, methods)), alpha).critical_difference
    assert ours == pytest.approx(q * np.sqrt(methods * (methods + 1) / (6 * 14)), rel=1e-4)


def test_bars_join_exactly_the_pairs_within_the_critical_difference():
    for ranks in np.sort(np.random.default_rng(5).uniform(1, 9, (50, 8))):
        bars = cliques(list(ranks), 1.5)
        for first, second in zip(*np.triu_indices(8, 1), strict=True):
            assert any(start <= first and second <= end for start, end in bars) == (ranks[second] - ranks[first] < 1.5)


def test_the_geometric_mean_has_a_floor():
    assert significance.geometric_mean([[0, 0.1], [0.2, 0.4]]) == pytest.approx([0.02, 0.2])
