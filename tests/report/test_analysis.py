"""The tables and the verdict that Results derives."""

import numpy as np
import pandas as pd
import pytest
from made_up import fail, made_up
from scipy import stats

from wekafusion import InputError
from wekafusion.experiment.view import MEASURES


def folds_of(results, method, measure="error", dataset="set1"):
    return results.errors.query("method == @method and dataset == @dataset")[measure].to_numpy()


@pytest.mark.parametrize("measure", MEASURES)
def test_every_measure_has_its_means_and_tests_with_uneven_repetitions(measure):
    results = made_up(3, repeats=[3, 1, 2], rivals=["forest"])
    expected = results.errors.pivot_table(measure, "dataset", "method", sort=False)
    results.tables["errors"] = results.errors.sample(frac=1, random_state=0)
    assert results.means(measure).loc[expected.index].to_numpy() == pytest.approx(expected.to_numpy())
    results.tables["errors"] = results.errors.sort_index()
    row = results.significance(measure, "plain").set_index(["dataset", "method"]).loc["set1", "vote-tukey"]
    pair = (folds_of(results, name, measure) for name in ("vote-tukey", "stacking"))
    assert (row.folds, row.p) == pytest.approx((15, stats.ttest_rel(*pair).pvalue))


def test_across_data_sets_agrees_with_scipy():
    results = made_up(15)
    means, table = results.means(), results.across_datasets()
    assert table.geometric_mean.to_numpy() == pytest.approx(stats.gmean(means))
    assert table["rank"].to_numpy() == pytest.approx(stats.rankdata(means.round(9), axis=1).mean(axis=0))
    assert table.wins.equals((means.sub(means.stacking, axis=0).round(9) < 0).sum())
    assert table.p["learner4"] == pytest.approx(stats.wilcoxon(means.learner4, means.stacking, method="exact").pvalue)
    assert results.analysis().friedman.p == pytest.approx(stats.friedmanchisquare(*means.round(9).T.to_numpy()).pvalue)


def test_higher_is_better_where_it_should_be():
    results = made_up(15, folds=10)  # Its AUC and kappa fall as its error rises.
    assert {"better", "worse"} <= set(results.across_datasets().outcome) & set(results.significance().outcome)
    columns = ["rank", "wins", "losses", "significant_wins", "significant_losses", "outcome"]
    for measure in ("auc", "kappa", "balanced_accuracy", "brier", "log_loss"):
        pd.testing.assert_frame_equal(results.across_datasets(measure)[columns], results.across_datasets()[columns])
    assert results.across_datasets().outcome["learner4"] == "worse"


def test_a_mean_over_fewer_folds_is_never_compared():
    results = fail(made_up(12), "learner1", "set2", [3])
    row = results.significance().set_index(["dataset", "method"]).loc["set2", "learner1"]
    assert (row.folds, row.failed, row.outcome) == (4, 1, "not tested")
    assert row["mean"] == pytest.approx(np.nanmean(folds_of(results, "learner1", dataset="set2")))
    for measure in MEASURES:
        assert results.means(measure).isna().stack().loc[lambda gaps: gaps].index.tolist() == [("set2", "learner1")]
    across = results.across_datasets()
    assert across.loc["learner1", ["geometric_mean", "mean", "rank"]].isna().all()
    assert across.datasets["learner1"] == 11
    assert across["rank"].sum() == pytest.approx(sum(range(len(across))))


def test_a_data_set_without_the_reference_is_left_out_of_the_averages():
    results = fail(made_up(4), "stacking", "set4", [1])
    assert results.across_datasets()["mean"].to_numpy() == pytest.approx(results.means().iloc[:3].mean().to_numpy())


def test_a_fold_where_a_measure_is_undefined_is_left_out_for_all():
    results = made_up()
    results.errors.loc[(results.errors.fold == 2) & (results.errors.method == "vote"), "kappa"] = np.nan
    table = results.significance("kappa").set_index("method")
    assert set(table.folds) == {4}
    assert table["mean"]["stacking"] == pytest.approx(np.delete(folds_of(results, "stacking", "kappa"), 1).mean())
    results.errors["auc"] = np.nan
    assert results.verdict("auc").startswith("Nothing can be concluded: AUC is not defined")


@pytest.mark.parametrize(
    ("methods", "rivals", "reference"),
    [
        (["vote", "stacking"], ["forest"], "stacking"),
        (["vote", "select-best"], ["forest"], "forest"),
        (["vote", "select-best"], [], "select-best"),
        (["vote"], [], "vote"),
        ([], [], "learner1"),
    ],
)
def test_the_reference(methods, rivals, reference):
    assert made_up(methods=methods, rivals=rivals).analysis().reference == reference


def test_a_reference_that_failed_is_passed_over_unless_it_is_asked_for():
    results = fail(made_up(), "stacking", "set1", [1])
    assert results.analysis().reference == "select-best"
    assert "stacking is not tested" in results.verdict()
    assert results.verdict(reference="stacking").startswith("Nothing can be concluded on set1")


def test_the_verdict_names_what_is_significant():
    results = made_up(learners=["good", "same", "bad"], methods=["stacking"])
    noise = np.repeat([0.0, 0.01, 0.02, 0.01, 0.0], 4) * np.tile([0, 1, 0, 1], 5)
    results.errors["error"] = np.tile([0.3, 0.1, 0.3, 0.5], 5) + noise
    assert results.verdict() == (
        "On set1, good is significantly better than stacking in error, and bad is significantly worse (corrected "
        "resampled t-test with Holm correction, alpha 0.05). same cannot be told apart from stacking."
    )
    assert "finds too many differences" in results.verdict(test="plain")


@pytest.mark.parametrize("datasets", [1, 3, 12])
def test_with_no_errors_at_all_nothing_can_be_concluded(datasets):
    results = made_up(datasets)
    results.errors["error"] = 0.0
    assert results.verdict().startswith("Nothing can be concluded")
    assert set(results.significance().p_holm.dropna()) == {1}
    assert results.across_datasets().geometric_mean.to_numpy() == pytest.approx(0.002)


def test_the_verdict_knows_how_many_data_sets_it_takes():
    def verdict(datasets):
        results = made_up(datasets, ["bad"], ["stacking"])
        results.errors.loc[results.errors.method == "bad", "error"] += 0.3
        return results.verdict()

    assert "needs at least 6 data sets, and there are 5" in verdict(5)
    assert "bad is significantly worse" in verdict(6)


def test_kept_counts_the_groups_that_the_tests_chose():
    results = made_up(2, 6, repeats=[1, 2])
    kept = results.kept()
    assert kept.index.unique("chooser").tolist() == ["tukey", "hsu", "scott-knott", "select-best"]
    groups = [results.selection("hsu", "set2", rep, fold)[1].selected for rep in (1, 2) for fold in range(1, 6)]
    assert kept.loc["set2", "hsu"].to_numpy() == pytest.approx(np.mean(groups, axis=0))


@pytest.mark.parametrize("wrong", [{"measure": "eror"}, {"test": "t"}, {"reference": "stack"}])
def test_a_wrong_name_is_refused(wrong):
    with pytest.raises(InputError, match="Choose from"):
        made_up().significance(**wrong)
