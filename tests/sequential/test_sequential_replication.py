from pathlib import Path

import numpy as np
import pandas as pd
import plain_sequential as plain
import pytest
from scipy.stats import wilcoxon

import wekafusion
from wekafusion import Results, report
from wekafusion.data import catalogue
from wekafusion.engine import Engine
from wekafusion.folds import bootstrap
from wekafusion.papers import Replication
from wekafusion.papers.sequential_combining import CATALOGUE_ID, PAPER, published, summary

COMMITTED = Path(__file__).parents[2] / "results" / "sequential-combining"


@pytest.fixture(scope="module")
def committed():
    return Results.read(COMMITTED)


@pytest.fixture(scope="module")
def rerun(arff, tmp_path_factory):
    with Engine(jobs=1) as engine, pytest.MonkeyPatch.context() as patch:
        # The sample file holds the catalogue's rows in other bytes; run.json's hash of the rows is compared below.
        patch.setattr(catalogue, "locate", lambda file, _: arff / file.name)
        return Replication(PAPER, tmp_path_factory.mktemp("rerun"), ["iris"], 3).run(engine)


def test_a_bootstrap_sample_and_the_rows_left_out():
    split = bootstrap(2000, seed=1)
    assert len(split.train) == 2000
    assert sorted([*set(split.train), *split.test]) == list(range(2000))
    assert len(split.test) / 2000 == pytest.approx(np.exp(-1), abs=0.03)
    assert split.digest == bootstrap(2000, seed=1).digest != bootstrap(2000, seed=2).digest


def test_the_published_cells_give_the_published_means():
    assert tuple(published.RELATIVE_ERRORS) == catalogue.names(CATALOGUE_ID)
    means = np.mean(list(published.RELATIVE_ERRORS.values()), axis=0)
    np.testing.assert_allclose(means, published.MEAN_RATIOS, atol=0.01)


def test_a_rerun_of_iris_finds_the_committed_rows(rerun, committed):
    assert rerun.settings == committed.settings
    assert rerun.run["datasets"]["iris"]["sha256"] == committed.run["datasets"]["iris"]["sha256"]
    for name, table in rerun.tables.items():
        stored = committed.tables[name].query("dataset == 'iris' and repetition <= 3").reset_index(drop=True)
        ours, theirs = (each.drop(columns="cpu_seconds", errors="ignore") for each in (table, stored))
        # Rounding differs between processors, and can part two scores that tie in an AUC.
        pd.testing.assert_frame_equal(
            ours.drop(columns="auc", errors="ignore"), theirs.drop(columns="auc", errors="ignore"), atol=1e-6
        )


@pytest.mark.parametrize("final", ["LDC", "TREE"])
def test_the_committed_bootstrap_errors_equal_a_plain_computation(final, arff, committed):
    data = wekafusion.load(arff / "diabetes.arff")
    X, y, everything = data.values[:, :-1], data.labels, np.arange(len(data))

    def mistakes(train, stop_on):
        """Of the base learner and of the step kept."""
        seen = []

        def errors():
            for stage in plain.stages(X, y, train, everything):
                seen.append(plain.answer(final, stage, y[train]).argmax(axis=1) != y)
                yield seen[-1][stop_on].mean()

        plain.while_falling(errors())
        return np.array([seen[0], seen[-2]])

    split = bootstrap(len(data), seed=1)
    literal, apparent = mistakes(split.train, split.train), mistakes(everything, everything).mean(axis=1)
    expected = {
        "published": mistakes(split.train, split.test)[:, split.test].mean(axis=1),
        "literal": apparent + literal.mean(axis=1) - literal[:, split.train].mean(axis=1),
        summary.LEFT_OUT: literal[:, split.test].mean(axis=1),
    }
    trials = summary.trials(committed).query("dataset == 'diabetes' and learner == @final")
    for protocol, errors in expected.items():
        np.testing.assert_allclose(trials[trials.protocol == protocol].iloc[0][["base", "combined"]].tolist(), errors)


def test_held_out_runs_the_estimators_defaults():
    defaults = wekafusion.SequentialCombiningClassifier().get_params()
    assert (defaults["cv"], defaults["max_steps"]) == (PAPER.settings["inner_folds"], PAPER.settings["max_steps"])
    assert (defaults["learners"], defaults["posteriors"]) == ("sequential", "out-of-fold")


def test_the_committed_summary_follows_from_the_committed_rows(committed):
    assert len(committed.pairs) == 22 * 50
    document = report.build(committed)
    listed = pd.read_csv(COMMITTED / "relative-errors.csv")
    assert list(listed.columns) == ["protocol", "dataset", "learner", "relative_error"]
    assert listed.protocol.value_counts().to_dict() == dict.fromkeys(summary.PROTOCOLS, 110)
    pd.testing.assert_frame_equal(listed, document.files["relative-errors.csv"]().reset_index(drop=True))

    means = committed.errors.pivot_table("error", "dataset", "method")
    held_out = listed.query("protocol == 'held-out' and learner == 'LDC'").set_index("dataset").relative_error
    np.testing.assert_allclose(held_out[means.index], 100 * (means["sequential-ldc"] / means.LDC - 1), atol=1e-9)
    ours = document["wilcoxon"].frame.query("protocol == 'held-out'").set_index("learner").p
    for learner in ("QDC", "NB", "3NN", "TREE"):  # LDC has tied ranks, for which SciPy's exact test is not exact.
        differences = (means[f"sequential-{learner.lower()}"] - means[learner]).round(12)
        assert ours[learner] == pytest.approx(wilcoxon(differences[differences != 0], method="exact").pvalue)


def test_only_the_held_out_and_literal_protocols_can_show_a_loss(committed):
    trials = summary.trials(committed)
    losses = (trials.combined > trials.base).groupby(trials.protocol).any()
    assert not losses["published"]
    assert losses["held-out"] and losses[summary.LEFT_OUT]


def test_a_change_from_no_error_is_none_or_infinite():
    changes = summary.relative_error(pd.Series([0.0, 0.0, 0.2]), pd.Series([0.0, 0.1, 0.1]))
    assert changes.tolist() == [0, np.inf, -50]


def test_the_report_command_rebuilds_a_partial_run(rerun, cli, tmp_path):
    rerun.save(tmp_path / "out")
    done = cli("report", "out")
    assert done.returncode == 0, done.stderr
    assert "1 data set, 3 bootstrap samples" in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert len(pd.read_csv(tmp_path / "out" / "relative-errors.csv")) == 15
    assert (tmp_path / "out" / "figures" / "errors-published.png").is_file()
    assert "optimistic" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
