import json
from dataclasses import replace

import awkward
import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.svm import LinearSVC

import wekafusion
from wekafusion import folds
from wekafusion.engine import Engine
from wekafusion.experiment import sources
from wekafusion.experiment.design import Design
from wekafusion.experiment.fold import run_fold
from wekafusion.fusion.criteria import CRITERIA
from wekafusion.learners import resolve
from wekafusion.methods import DEFAULT_METHODS

SMALL = {"learners": "J48,NaiveBayes,IBk,JRip", "folds": 3, "inner_folds": 3}
THROWS = "weka.classifiers.bayes.NaiveBayesMultinomial"  # on nominal columns


def assert_same(first, second, ignore=("cpu_seconds",)):
    for name, table in first.tables.items():
        other = second.tables[name]
        kept = [column for column in table if column not in ignore]
        pd.testing.assert_frame_equal(table[kept], other[kept], check_exact=True, check_dtype=False)


def test_jobs_and_the_cache_change_nothing(arff, tmp_path):
    data = [arff / "labor.arff", arff / "glass.arff"]
    one = wekafusion.compare(data, **SMALL, repeats=2, jobs=1)
    cold = wekafusion.compare(data, **SMALL, repeats=2, jobs=2, cache=tmp_path)
    warm = wekafusion.compare(data, **SMALL, repeats=2, cache=tmp_path)
    assert_same(one, cold)
    assert_same(cold, warm, ignore=())
    fits = 2 * 2 * 3 * (4 * (3 + 2) + 1)
    assert cold.fits == {"run": fits, "cached": 0, "failed": 0}
    assert warm.fits == {"run": 0, "cached": fits, "failed": 0}

    other = SMALL | {"learners": "IBk,J48"}
    changed = wekafusion.compare(data, **other, methods="vote-hsu,greedy", alpha=0.3, cache=tmp_path)
    assert changed.fits["run"] == 0


@pytest.mark.parametrize(
    ("methods", "share", "fits"),
    [("vote", False, 10), ("weighted-vote", False, 110), ("stacking", False, 130), ("stacking", True, 65)],
)
def test_only_the_fits_that_a_method_needs_are_made(arff, methods, share, fits):
    seen = []
    results = wekafusion.compare(arff / "iris.arff", "J48", methods, share_folds=share, progress=seen.append)
    assert results.fits["run"] == seen[-1].done == seen[-1].total == fits


def test_the_cache_is_keyed_by_content(arff, tmp_path):
    data = wekafusion.load(arff / "iris.arff")

    def fits_run(data, learner="J48"):
        return wekafusion.compare(data, learner, [], folds=2, cache=tmp_path).fits["run"]

    assert fits_run(data) == 2
    assert fits_run(replace(data, name="renamed"), "weka.classifiers.trees.J48 -A") == 0
    assert fits_run(data, "weka.classifiers.trees.J48") == 2
    assert fits_run(replace(data, weights=data.weights * 2)) == 2
    assert fits_run(replace(data, values=data.values[::-1].copy())) == 2
    relabelled = (*data.schema.columns[:-1], replace(data.schema.class_column, labels=("a", "b", "c")))
    assert fits_run(replace(data, schema=replace(data.schema, columns=relabelled))) == 2
    assert [fits_run(data, [LogisticRegression(alpha=alpha)]) for alpha in (1, 1, 2)] == [2, 0, 2]


def test_a_file_that_an_option_names_is_part_of_the_key(arff, tmp_path):
    costs = tmp_path / "my costs.txt"
    inner = f'weka.classifiers.meta.CostSensitiveClassifier -C \\"{costs.as_posix()}\\"'
    for matrix, always in [("0 100\n1 0", "bad"), ("0 1\n100 0", "good")]:
        costs.write_text(f"2 2\n{matrix}\n")
        results = wekafusion.compare(arff / "labor.arff", f'Vote -B "{inner}"', [], folds=2, cache=tmp_path)
        assert set(results.probabilities("Vote").prediction) == {always}


def test_a_target_is_not_ignored_for_data_already_loaded(arff):
    with pytest.warns(wekafusion.Notice, match="labor: Left out 6 rows"):
        results = wekafusion.compare(wekafusion.load(arff / "labor.arff"), "J48", [], target="vacation", folds=2)
    assert results.run["datasets"]["labor"]["class"] == "vacation"


@pytest.mark.parametrize("share", [False, True])
def test_with_shuffled_labels_no_method_beats_chance(arff, share):
    data = wekafusion.load(arff / "iris.arff")
    shuffled = []
    for seed in range(6):
        values = data.values.copy()
        values[:, -1] = np.random.default_rng(seed).permutation(values[:, -1])
        shuffled.append(replace(data, name=str(seed), values=values))
    results = wekafusion.compare(shuffled, **SMALL | {"learners": "J48,NaiveBayes,IBk"}, share_folds=share)
    # Chance is 2/3. Over 900 rows, three standard errors are 0.047.
    assert (results.errors.groupby("method").error.mean() > 2 / 3 - 0.047).all()


@pytest.mark.parametrize("share", [False, True])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_folds_test_labels_influence_nothing_in_that_fold(arff, share, criterion):
    data = wekafusion.load(arff / "glass.arff")
    methods = [*DEFAULT_METHODS, "auto"] if criterion == "error" else ["vote-hsu", "greedy", "auto"]
    design = Design.of(SMALL["learners"], methods, criterion=criterion, folds=4, inner_folds=3, share_folds=share)
    with Engine() as engine:
        for fold in design.outer_folds(data.labels, 1):
            values = data.values.copy()
            values[fold.split.test, -1] = (values[fold.split.test, -1] + 1) % 7
            true, false = (engine.one(run_fold(design, each, fold)) for each in (data, replace(data, values=values)))
            for before, after in zip(true.predictions, false.predictions, strict=True):
                assert before.weights == after.weights
                assert (before.probabilities == after.probabilities).all()


def test_shared_inner_folds_are_the_other_outer_folds():
    outer = folds.cross_validation(np.arange(53) % 3, 5, 1)
    for index, fold in enumerate(folds.share(outer)):
        others = [split.test.tolist() for split in outer[:index] + outer[index + 1 :]]
        assert [inner.rows.tolist() for inner in fold.inner] == others
        for inner in fold.inner:
            assert sorted([*inner.split.train, *inner.rows]) == sorted(fold.split.train)


def test_a_learner_that_throws_is_left_out_and_the_run_goes_on(arff, tmp_path):
    without = wekafusion.compare(arff / "labor.arff", **SMALL)
    for _ in range(2):
        with pytest.warns(wekafusion.Notice, match="NaiveBayesMultinomial failed in 3 of 3 folds.*Cannot handle"):
            results = wekafusion.compare(
                arff / "labor.arff", **SMALL | {"learners": [THROWS, SMALL["learners"]]}, cache=tmp_path
            )
    assert results.fits["run"] == 0
    assert results.fits["failed"] == 15
    errors = results.errors
    assert errors.error[errors.method == "NaiveBayesMultinomial"].isna().all()
    assert errors.error.dropna().tolist() == without.errors.error.tolist()


def test_one_failed_inner_fit_takes_a_learner_out_of_that_fold_for_every_method(arff):
    with pytest.warns(wekafusion.Notice, match="no small row"):
        results = wekafusion.compare(arff / "iris.arff", ["J48", awkward.NeedsSmallRow()], folds=3, inner_folds=3)
    assert results.weights.NeedsSmallRow.isna().all()
    assert (results.errors.members[results.errors.method.isin(DEFAULT_METHODS)] == 1).all()


def test_if_every_learner_fails_so_does_the_run(arff):
    with pytest.raises(wekafusion.FitError, match="Every learner failed"):
        wekafusion.compare(arff / "labor.arff", THROWS)


def test_a_learner_without_weights_gets_a_seeded_resample(arff):
    data = wekafusion.load(arff / "iris.arff")
    weighted = replace(data, weights=np.where(data.labels == 2, 1e-9, 1.0))
    with pytest.warns(wekafusion.Notice, match="KStar cannot take row weights"):
        first, second = (wekafusion.compare(weighted, "KStar,J48", [], folds=3) for _ in range(2))
    assert "Iris-virginica" not in set(first.probabilities("KStar").prediction)
    assert first.probabilities("KStar").equals(second.probabilities("KStar"))


def test_scikit_learn_learners_give_scikit_learns_numbers(arff):
    data = wekafusion.load(arff / "diabetes.arff")
    forest = RandomForestClassifier(5, random_state=3)
    results = wekafusion.compare(data, [("forest", forest), LinearSVC(), "J48"], "vote", folds=3)
    plan = [(split.train, split.test) for split in folds.cross_validation(data.labels, 3, 1)]
    expected = cross_val_predict(forest, data.values[:, :-1], data.labels, cv=plan, method="predict_proba")
    assert (results.probabilities("forest").filter(like="p(").to_numpy() == expected).all()
    assert results.errors.error.between(0.15, 0.4).all()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("J84", "Did you mean 'J48'"),
        ("weka.classifiers.trees.J49", "no class weka.classifiers.trees.J49"),
        ("weka.classifiers.trees.J48 -nonsense", "Illegal options: -nonsense"),
        ("weka.classifiers.trees.J48 -M two", "two"),
        ('weka.classifiers.meta.Vote -B "weka.classifiers.trees.J49"', "J49"),
        ('weka.classifiers.meta.Vote -B "weka.classifiers.trees.J48', "WEKA refuses"),
        ("weka.classifiers.functions.LinearRegression", "not a regressor"),
        ("java.io.File", "WEKA refuses"),
        (LogisticRegression, "not a learner's name"),
        ([], "no learners"),
    ],
)
def test_a_wrong_learner_is_refused_before_any_fit(arff, tmp_path, spec, message):
    with pytest.raises(wekafusion.InputError, match=message):
        wekafusion.compare(arff / "iris.arff", spec, cache=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"folds": 58}, "57 labelled rows, fewer than the 58 folds"),
        ({"folds": 2, "inner_folds": 29}, "28 rows in a training fold"),
        ({"folds": 1}, "folds must be"),
        ({"folds": 2, "share_folds": True}, "3 or more"),
        ({"repeats": 0}, "repeats must be"),
        ({"alpha": 5}, "alpha"),
        ({"methods": "stack"}, "Did you mean 'stacking'"),
        ({"jobs": 0}, "jobs"),
        ({"time_limit": -1}, "time limit"),
    ],
)
def test_wrong_settings_are_refused(arff, settings, message):
    with pytest.raises(wekafusion.InputError, match=message):
        wekafusion.compare(arff / "labor.arff", "J48", **settings)


def test_every_learner_gets_a_name_of_its_own():
    pool = resolve(["J48", "weka.classifiers.trees.J48 -C 0.1", "J48", "deep=.J48 -U", "RandomForest"])
    assert [learner.name for learner in pool] == ["J48", "J48 -C 0.1", "J48 -A", "deep", "RandomForest"]


def test_data_sets_that_are_not_kept_in_memory_are_read_again(arff, monkeypatch):
    kept = wekafusion.compare(arff, "J48", "vote", folds=2)
    monkeypatch.setattr(sources, "KEPT_BYTES", 0)
    assert kept.datasets == ["diabetes", "glass", "iris", "labor", "vote"]
    assert_same(kept, wekafusion.compare(arff, "J48", "vote", folds=2))


def test_the_command(cli, arff, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    bare = {"PATH": "", "JAVA_HOME": "", "HOME": str(home), "XDG_CACHE_HOME": str(tmp_path / "xdg")}
    options = ["--learners", "J48,RBFNetwork", "--add", "weka.classifiers.rules.OneR -B 3", "--against", "ZeroR"]
    done = cli("compare", arff / "iris.arff", *options, "--folds", 3, "--out", "out", env=bare)
    assert done.returncode == 0, done.stderr
    assert all("fits" in line or "report.html" in line for line in done.stderr.splitlines())
    assert all(name in done.stdout for name in [*DEFAULT_METHODS, "J48", "OneR", "ZeroR"])
    assert not (home / "wekafiles").exists()

    errors = pd.read_csv(tmp_path / "out" / "errors.csv")
    assert list(errors)[:6] == ["dataset", "repetition", "fold", "method", "error", "members"]
    assert len(errors) == 3 * (12 + 3 + 1)
    assert errors.error[errors.method == "ZeroR"].mean() == pytest.approx(0.68)
    assert json.loads((tmp_path / "out" / "run.json").read_text())["fits"] == {"run": 114, "cached": 0, "failed": 0}


def test_bad_input_exits_with_2_and_no_traceback(cli, arff):
    done = cli("compare", arff / "iris.arff", "--add", "weka.classifiers.trees.J48 -nonsense")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("Error: WEKA refuses")
    assert done.stderr.count("\n") == 1
