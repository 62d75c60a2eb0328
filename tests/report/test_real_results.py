"""From real fits to the report, and on into WEKA's Experimenter."""

import gc
import pickle
import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import weka_oracle

import wekafusion
from wekafusion import jvm, report

POOL = ["J48", "NaiveBayes", "weka.classifiers.rules.ZeroR", "stump=weka.classifiers.trees.DecisionStump"]
SETTINGS = {"folds": 4, "inner_folds": 3, "repeats": 2, "seed": 5, "alpha": 0.1}


@pytest.fixture(scope="module")
def results(arff):
    data = {"iris": arff / "iris.arff", "it's 50%, 日本語": arff / "labor.arff"}
    return wekafusion.compare(data, POOL, "vote-tukey,stacking", against="weka.classifiers.lazy.IBk -K 3", **SETTINGS)


def weka_tester(kind, text):
    """Set up as the Analyse tab does it, by the columns' names."""
    instances = jvm.jclass("weka.core.Instances")(jvm.jclass("java.io.StringReader")(text))

    def columns(*names):
        return jvm.jclass("weka.core.Range")(",".join(str(instances.attribute(name).index() + 1) for name in names))

    tester = jvm.jclass(f"weka.experiment.{kind}")()
    tester.setInstances(instances)
    tester.setDatasetKeyColumns(columns("Key_Dataset"))
    tester.setResultsetKeyColumns(columns("Key_Scheme", "Key_Scheme_options", "Key_Scheme_version_ID"))
    tester.setRunColumn(instances.attribute("Key_Run").index())
    tester.setFoldColumn(instances.attribute("Key_Fold").index())
    return tester, instances


@pytest.mark.parametrize(("test", "kind"), [("corrected", "PairedCorrectedTTester"), ("plain", "PairedTTester")])
@pytest.mark.parametrize(
    ("measure", "column", "scale"), [("error", "Percent_correct", -100), ("kappa", "Kappa_statistic", 1)]
)
def test_wekas_tester_reads_the_arff_and_finds_our_p_values(results, test, kind, measure, column, scale):
    tester, instances = weka_tester(kind, report.build(results).files["results.arff"]())
    column = instances.attribute(column).index()
    entries = results.analysis().entries
    assert (tester.getNumDatasets(), tester.getNumResultsets()) == (2, len(entries))
    rows = {str(row.stringValue(0)): row for row in instances}
    table = results.significance(measure, test).query("method != 'stacking'")
    assert table.p.min() < 0.01 < table.p.max()
    for ours in table.itertuples():
        assert str(tester.getResultsetName(entries.index(ours.method))).startswith(ours.method)
        theirs = tester.calculateStatistics(
            rows[ours.dataset], entries.index(ours.method), entries.index("stacking"), column
        )
        assert theirs.differencesProbability == pytest.approx(ours.p, abs=1e-7)
        assert theirs.differencesStats.mean == pytest.approx(scale * ours.difference, abs=1e-9)
    assert "iris" in str(tester.multiResultsetFull(1, column))


def test_probabilities_are_in_the_files_order_with_wekas_folds(results, arff):
    table = results.probabilities("J48", "iris", repetition=2)
    instances = weka_oracle.read(arff / "iris.arff")
    theirs = weka_oracle.probabilities("weka.classifiers.trees.J48 -A", instances, 4, seed=6)
    assert table.row.tolist() == list(range(1, 151))
    assert table.filter(like="p(").to_numpy() == pytest.approx(theirs)
    errors = results.errors.query("dataset == 'iris' and method == 'J48' and repetition == 2").error
    assert (table.actual != table.prediction).groupby(table.fold).mean().to_numpy() == pytest.approx(errors.to_numpy())


def test_results_survive_pickling_without_their_temporary_files(arff):
    results = wekafusion.compare(arff / "iris.arff", "NaiveBayes", [], folds=2)
    expected, stored = results.probabilities("NaiveBayes"), pickle.dumps(results)
    del results
    gc.collect()
    pd.testing.assert_frame_equal(pickle.loads(stored).probabilities("NaiveBayes"), expected)


def test_a_learner_cannot_take_the_name_of_a_text_column(arff, tmp_path):
    wekafusion.compare(arff / "iris.arff", [("learner", "J48")], "vote", folds=2).save(tmp_path)
    assert wekafusion.Results.read(tmp_path).weights["learner -A"].tolist() == [1, 1]


def test_a_folder_gives_back_the_same_tables(results, tmp_path):
    results.save(tmp_path)
    again = wekafusion.Results.read(tmp_path)
    pd.testing.assert_frame_equal(again.significance("auc"), results.significance("auc"))
    pd.testing.assert_frame_equal(again.probabilities("stump", "iris"), results.probabilities("stump", "iris"))


def test_the_reports_command_repeats_the_run(results, arff, cli, tmp_path):
    blocks = [block for section in report.build(results).sections for block in section.blocks]
    (code,) = (block.text for block in blocks if isinstance(block, report.Code))
    words = shlex.split(code.replace("\\\n", ""))
    done = cli("compare", arff / "iris.arff", *words[3:], "--measure", "brier", "--test", "plain", "--out", "again")
    assert done.returncode == 0, done.stderr
    assert "Mean Brier score" in done.stdout and "plain paired t-test" in done.stdout
    assert "Brier score" in (tmp_path / "again/tables/means.md").read_text()
    again = wekafusion.Results.read(tmp_path / "again")
    assert again.settings == results.settings
    assert np.array_equal(again.errors.brier, results.errors.query("dataset == 'iris'").brier)


def test_a_wrong_measure_is_refused_before_any_fit(cli, arff, tmp_path):
    done = cli("compare", arff / "iris.arff", "--measure", "AUC", "--cache-dir", "cache")
    assert (done.returncode, "Did you mean 'auc'?" in done.stderr) == (2, True)
    assert not (tmp_path / "cache").exists()


def test_printing_imports_nothing_slow_and_reports_need_no_java(results, tmp_path):
    results.save(tmp_path)
    script = """
import sys
from wekafusion import Results, report
report.show(Results.read(sys.argv[1]))
assert not {"matplotlib", "scipy.stats", "sklearn", "jinja2"} & set(sys.modules)
report.rebuild(sys.argv[1])
assert "jpype" not in sys.modules or not sys.modules["jpype"].isJVMStarted()
"""
    done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "figures/critical-difference.pdf").is_file()


def test_fitted_models_render_themselves_with_names_as_text(arff):
    data = wekafusion.load(arff / "iris.arff")
    pool = [("<b>tree</b>", "J48"), "NaiveBayes", "weka.classifiers.rules.ZeroR"]
    model = wekafusion.SelectiveFusionClassifier(pool, cv=3).fit(data)
    page = model._repr_html_()
    assert "&lt;b&gt;tree&lt;/b&gt;" in page and "<b>tree" not in page
    assert f"{model.weights_[1]:.4f}" in page and "dropped" in page and "<img" in page
    assert "weka.classifiers.trees.J48" in wekafusion.WekaClassifier().fit(data)._repr_html_()
    sequential = wekafusion.SequentialCombiningClassifier("NaiveBayes", pool[:2], cv=2, max_steps=1).fit(data)
    assert f"{sequential.errors_[0]:.4f}" in sequential._repr_html_()
