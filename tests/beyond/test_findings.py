"""The committed results of benchmarks/accuracy.py, and the page that reports them."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import StackingClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import wekafusion
from wekafusion import folds
from wekafusion.methods import METHODS

ROOT = Path(__file__).parent.parent.parent


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(ROOT / "benchmarks" / "accuracy.py"))


@pytest.fixture(scope="module")
def committed(script):
    folders = script["FOLDERS"].items()
    return {run: wekafusion.Results.read(ROOT / "results" / "auto" / folder) for run, folder in folders}


@pytest.mark.parametrize("name", ["iris", "diabetes"])
def test_the_stand_in_gives_what_stacking_classifier_gives(name, script, arff, monkeypatch):
    monkeypatch.setitem(METHODS, "StackingClassifier", script["STACKING_CLASSIFIER"])
    data = wekafusion.load(arff / f"{name}.arff")
    pool = [("bayes", GaussianNB()), ("tree", DecisionTreeClassifier(max_depth=1, max_features=None, random_state=0))]
    results = wekafusion.compare(data, pool, "StackingClassifier", folds=4, share_folds=True, jobs=1)

    X, plan = data.values[:, :-1], folds.cross_validation(data.labels, 4, 1)
    train, test = plan[0].train, plan[0].test
    inner = [np.isin(train, other.test) for other in plan[1:]]
    cv = [(np.flatnonzero(~held), np.flatnonzero(held)) for held in inner]
    expected = StackingClassifier(pool, cv=cv).fit(X[train], data.labels[train]).predict_proba(X[test])
    ours = results.probabilities("StackingClassifier").filter(like="p(").to_numpy()[test]
    assert ours == pytest.approx(expected, abs=1e-6)


def test_no_set_was_used_for_both_design_and_test(committed):
    assert len(committed["paper"].datasets) == 20
    assert committed["paper"].datasets == committed["modern"].datasets
    assert not set(committed["design"].datasets) & set(committed["paper"].datasets)


def test_rerunning_a_set_gives_the_committed_rows(committed, arff):
    again = wekafusion.compare(arff / "vote.arff", methods="auto", share_folds=True).errors.query("method == 'auto'")
    old = committed["paper"].errors.query("dataset == 'vote' and method == 'auto'")
    columns = ["error", "brier", "log_loss"]
    pd.testing.assert_frame_equal(again[columns].reset_index(drop=True), old[columns].reset_index(drop=True), atol=1e-4)


def test_the_page_has_the_rows_that_the_script_prints(script, committed, capsys):
    script["findings"](committed)
    printed = {line for line in capsys.readouterr().out.splitlines() if line.startswith("| ")}
    page = (ROOT / "docs" / "auto.md").read_text(encoding="utf-8").partition("## Findings")[2].partition("\n## ")[0]
    shown = {line for line in page.splitlines() if line.startswith("| ")}
    assert len(shown) > 20 and shown <= printed
