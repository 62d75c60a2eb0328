"""The replication of the Selective Fusion paper: its driver, its findings and the committed results."""

import re
import shutil
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import wekafusion
from wekafusion import report
from wekafusion.data import catalogue
from wekafusion.engine import Engine, Fit
from wekafusion.folds import cross_validation
from wekafusion.learners import PAPER as PAPER_POOL
from wekafusion.methods import PAPER_METHODS
from wekafusion.papers import Replication
from wekafusion.papers.selective_fusion import PAPER, published
from wekafusion.papers.selective_fusion.claims import claims, judge
from wekafusion.papers.selective_fusion.findings import Findings

FOLDER = Path(__file__).parent.parent / "results" / "selective-fusion"


@pytest.fixture(scope="module")
def committed():
    return wekafusion.Results.read(FOLDER)


@pytest.fixture
def samples_as_catalogue(monkeypatch, arff):
    """The sample files hold the same data as the catalogue's, under other comments and so with other checksums."""
    monkeypatch.setattr(catalogue, "locate", lambda file, _: arff / file.name)


def test_rerunning_iris_gives_the_committed_rows(committed, tmp_path, samples_as_catalogue):
    with Engine() as engine:
        again = Replication(PAPER, tmp_path, ["iris"], repeats=1).run(engine)
    assert report.build(again).verdict.startswith("In this partial run, on 1 data set, 1 repetition,")
    assert again.run["datasets"]["iris"]["sha256"] == committed.run["datasets"]["iris"]["sha256"]
    for name in ("errors", "inner_errors", "weights", "pool_sizes"):
        old = committed.tables[name].query("dataset == 'iris' and repetition == 1").reset_index(drop=True)
        new = again.tables[name]
        # Another processor may move a probability by its last bit, and the AUC with it where that breaks a tie.
        same = [column for column in new if column not in ("cpu_seconds", "auc")]
        pd.testing.assert_frame_equal(new[same], old[same], atol=1e-9, check_dtype=False)


def recording_paper(done, stop_at=None):
    def job(data, number):
        if (data.name, number) == stop_at:
            raise KeyboardInterrupt
        done.append((data.name, number))
        yield []
        return {"rows": [{"dataset": data.name, "repetition": number, "size": len(data)}]}

    return replace(PAPER, job=job, columns={"rows": ["dataset", "repetition", "size"]})


def test_a_stopped_run_resumes_and_adds_to_its_folder_without_a_cache(tmp_path, samples_as_catalogue):
    done = []
    with pytest.raises(KeyboardInterrupt), Engine() as engine:
        Replication(recording_paper(done, ("vote", 2)), tmp_path, ["vote", "iris"]).run(engine)
    assert done == [("iris", 1), ("vote", 1), ("iris", 2)]
    assert sorted(wekafusion.Results.read(tmp_path).pairs) == sorted(done)

    done.clear()
    with Engine() as engine:
        results = Replication(recording_paper(done), tmp_path, ["vote", "glass"], repeats=2).run(engine)
    assert done == [("glass", 1), ("glass", 2), ("vote", 2)]
    expected = [
        [name, number, size] for name, size in [("glass", 214), ("iris", 150), ("vote", 435)] for number in (1, 2)
    ]
    assert results.tables["rows"].to_numpy().tolist() == expected


def test_the_time_remaining_follows_the_papers_costs_for_sets_not_yet_timed(tmp_path, samples_as_catalogue):
    costs = {"iris": 10.0, "vote": 70.0}
    paper = replace(recording_paper([]), fits=lambda *_: {"J48": 5}, cpu_seconds=lambda data, _: costs[data.name])
    with Engine() as engine:
        Replication(paper, tmp_path, list(costs), repeats=1).run(engine)  # Its jobs leave every planned fit undone.
    engine.costs.time(("iris", "J48"), 4.0)  # Twice what was expected.
    assert engine.costs.progress(slots=1).seconds_left == pytest.approx(2 * sum(costs.values()))


def test_a_pair_with_a_fit_that_ran_out_of_time_is_done_again(tmp_path, samples_as_catalogue):
    def job(data, number):
        (outcome,) = yield [Fit(PAPER_POOL[-1], data, cross_validation(data.labels, 2, 1)[0])]
        return {"rows": [{"dataset": data.name, "repetition": number, "size": int(outcome.failure is None)}]}

    paper = replace(recording_paper([]), job=job)
    for limit, pairs, answered in [(1e-4, 1, [0]), (None, 1, [1]), (None, 0, [1])]:
        with Engine(time_limit=limit) as engine:
            replication = Replication(paper, tmp_path, ["vote"], repeats=1)
            assert len(replication.pairs) == pairs
            assert replication.run(engine).tables["rows"]["size"].tolist() == answered


def test_a_data_set_on_which_a_method_failed_is_left_out_of_the_claims(committed):
    errors = committed.errors.copy()
    errors.loc[errors.query("dataset == 'iris' and method == 'stacking'").index[0], "error"] = np.nan
    findings = Findings(replace(committed, tables=committed.tables | {"errors": errors}))
    assert set(committed.datasets) - set(findings.errors.index) == {"iris"}
    assert all(np.isfinite(claim.gap) for claim in claims(findings))


def test_the_committed_run_is_whole(committed):
    pairs = list(product(catalogue.names(PAPER.catalogue_id), (1, 2, 3, 4)))
    assert len(pairs) == 160
    assert sorted(committed.pairs) == sorted(pairs)
    methods = [*PAPER_METHODS, "cawpe", "greedy"]
    folds = committed.errors.pivot(index=["dataset", "repetition", "fold"], columns="method", values="error")
    assert set(folds.index) == {(*pair, fold) for pair in pairs for fold in range(1, 11)}
    assert set(folds.columns) == {*methods, *committed.settings["learners"]}
    assert folds[methods].notna().all(axis=None)
    assert len(committed.tables["pool_sizes"].dropna()) == len(folds) * 8
    assert "The whole experiment: 40 data sets, 4 repetitions each" in (FOLDER / "report.md").read_text("utf-8")


def test_a_folder_of_other_results_is_refused(tmp_path, arff):
    wekafusion.compare(arff / "iris.arff", "J48", [], folds=2).save(tmp_path)
    with pytest.raises(wekafusion.InputError, match="another kind"):
        Replication(PAPER, tmp_path)


def test_the_command_needs_neither_data_nor_fits_for_pairs_that_are_there(cli, committed, tmp_path):
    shutil.copytree(FOLDER, tmp_path / "out", ignore=shutil.ignore_patterns("figures", "tables"))
    options = ["--only", "iris,wine", "--repeats", 1, "--data-dir", tmp_path, "--out", "out", "--no-cache"]
    done = cli("replicate", "selective-fusion", *options)
    assert done.returncode == 0, done.stderr
    assert "0 (data set, repetition) pairs to run; 2 are in out" in done.stderr
    assert (tmp_path / "out" / "errors.csv").read_bytes() == (FOLDER / "errors.csv").read_bytes()
    assert (tmp_path / "out" / "tables" / "table-2.md").read_text() == (FOLDER / "tables" / "table-2.md").read_text()


def test_figure_1_drops_the_learner_with_the_largest_test_error(committed):
    learners = committed.errors[committed.errors.method.isin(committed.settings["learners"])]
    means = learners.groupby(["dataset", "repetition", "method"]).error.mean(skipna=False).fillna(2)
    dropped = committed.tables["pool_sizes"].query("fold == 1")
    for pair, rows in dropped.groupby(["dataset", "repetition"]):
        assert rows.pool_size.tolist() == [10, 9, 8, 7, 6, 5, 4, 3]
        assert means[pair][rows.learner].tolist() == pytest.approx(sorted(means[pair], reverse=True)[:8])


def test_a_smaller_pool_gives_what_compare_gives_with_those_learners(committed, arff):
    rows = committed.tables["pool_sizes"].query("dataset == 'iris' and repetition == 1")
    dropped = set(rows.learner[rows.pool_size > 3])
    left = [name for name in committed.settings["learners"] if name not in dropped]
    errors = wekafusion.compare(arff / "iris.arff", left, PAPER_METHODS).errors
    for method in PAPER_METHODS:
        assert rows[method][rows.pool_size == 3].tolist() == errors.error[errors.method == method].tolist()


def test_tables_2_and_3_agree_with_scipy(committed):
    folds = committed.errors.pivot(index=["dataset", "repetition", "fold"], columns="method", values="error")
    table = report.build(committed)["table-2"].frame.set_index("data set")
    expected = stats.gmean(folds["stacking"].groupby("dataset").mean().clip(lower=0.002))
    assert table.loc["geometric mean", "SMT"] == pytest.approx(expected)

    def stacking_wins(rows):
        if np.allclose(rows["stacking"], rows["vote"]):
            return False
        test = stats.ttest_rel(rows["stacking"], rows["vote"])
        return test.pvalue < 0.05 and test.statistic < 0

    wins = folds.groupby(["dataset", "repetition"]).apply(stacking_wins).groupby("dataset").mean().sum()
    assert wins > 0
    assert Findings(committed).wins[:, -1, PAPER_METHODS.index("vote")].sum() == pytest.approx(wins)


def test_a_claim_is_judged_by_its_weakest_inequality():
    figures = {"a": np.array([1.0, 1, 1, 1, 1]), "b": np.array([5.0, 5, 5, 5, 5]), "c": np.array([2.0, 0, 2, 2, 3])}
    claim = judge("5", "a is best", figures, [("a", "b"), ("a", "c")])
    assert (claim.holds, claim.figures, claim.gap, claim.support) == (True, "a 1, c 2", -1, 0.75)
    assert claim.low < 0 < claim.high
    assert not judge("5", "c is best", figures, [("c", "b"), ("c", "a")]).holds
    assert [judge("5", "", figures, [("a", "a")], ties).holds for ties in (False, True)] == [False, True]


def test_the_claims_follow_the_committed_errors(committed):
    means = committed.errors.pivot_table("error", "dataset", "method").clip(lower=0.002).apply(stats.gmean)
    holds = {claim.text: claim.holds for claim in claims(Findings(committed))}
    assert holds["Weighted voting beats select-best"] == (means["weighted-vote"] < means["select-best"])
    assert holds["Every selective method beats stacking"] == (means.filter(like="vote-").max() < means["stacking"])


def test_the_manual_and_the_readme_quote_the_committed_figures(committed):
    manual, readme = (
        " ".join((FOLDER.parent.parent / page).read_text(encoding="utf-8").split())
        for page in ("docs/selective-fusion.md", "README.md")
    )
    findings = Findings(committed)
    means = findings.errors.clip(lower=0.002).apply(stats.gmean)
    quoted = dict(re.findall(r"`([a-z-]+)` \| (0\.\d+) \|", manual))
    assert {"weighted-vote", "weighted-vote-scott-knott", "stacking"} <= set(quoted)
    assert quoted == {name: f"{means[name]:.4f}" for name in quoted}
    assert ", ".join(f"{size:.2f}" for size in findings.group_sizes.mean()) in manual
    assert f"{findings.against_published.abs().mean():.4f} from the published column" in manual
    holding = f"{sum(claim.holds for claim in claims(findings))} of the paper's 21 claims"
    assert holding in manual
    assert holding in readme
    assert all(f"{means[name]:.3f}" in readme for name in ("stacking", "weighted-vote-scott-knott"))


def test_the_published_column_covers_the_papers_sets():
    assert sorted(published.WEIGHTED_VOTE) == sorted(catalogue.names(PAPER.catalogue_id))
    assert published.WEIGHTED_VOTE["tic-tac-toe"] == published.TIC_TAC_TOE["weighted-vote"]
