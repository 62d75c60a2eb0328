from dataclasses import replace
from itertools import islice

import numpy as np
import plain_sequential as plain
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier

import wekafusion
from wekafusion.data import Column, Dataset, Schema
from wekafusion.engine import Engine
from wekafusion.folds import Split, cross_validation, nest
from wekafusion.learners import resolve
from wekafusion.methods.sequential import run_sequential
from wekafusion.methods.sequential_chain import Descent, extended_schema

POOL = resolve("sequential")


def dataset(features, labels):
    columns = (*(Column(f"x{i}") for i in range(features.shape[1])), Column("y", tuple("abc"[: labels.max() + 1])))
    return Dataset("made", Schema(columns, len(columns) - 1), np.column_stack([features, labels]), np.ones(len(labels)))


def rings(rows=150):
    """No line separates these classes, so LDC has much to gain from the other members."""
    features = np.random.default_rng(0).normal(size=(rows, 2))
    return dataset(features, np.digitize(np.linalg.norm(features, axis=1), [0.9, 1.5]))


def plan(data, folds=3):
    outer = nest(data.labels, cross_validation(data.labels, 3, 1)[0], folds)
    return outer.split, [inner.split for inner in outer.inner]


def run(*arguments, **options):
    with Engine(jobs=1) as engine:
        return engine.one(run_sequential(*arguments, **options))


class Narrow(ClassifierMixin, BaseEstimator):
    """Works until columns are appended."""

    def fit(self, X, y):
        if X.shape[1] > 2:
            raise ValueError("too wide")
        self.model_ = DummyClassifier().fit(X, y)
        self.classes_ = self.model_.classes_
        return self

    def predict_proba(self, X):
        return self.model_.predict_proba(X)


def test_the_chain_equals_a_plain_one():
    data = rings()
    split, folds = plan(data)
    X, y, pairs = data.values[:, :2], data.labels, [(fold.train, fold.test) for fold in folds]
    found = run(POOL, POOL[:1], data, split, folds)
    descent = found.descents["LDC"]
    assert descent.errors == pytest.approx(plain.while_falling(plain.nested_errors("LDC", X, y, pairs)))
    assert descent.best_step == descent.steps - 1 == len(found.stages) - 1 >= 1
    for stage, (train, test) in zip(found.stages, plain.stages(X, y, split.train, split.test, pairs), strict=False):
        features = np.delete(stage.values, 2, axis=1)
        np.testing.assert_allclose(features[split.train], train, atol=1e-7)
        np.testing.assert_allclose(features[split.test], test, atol=1e-7)


def test_resubstitution_equals_a_plain_chain():
    data = rings()
    split, _ = plan(data)
    labels = data.labels[split.train]
    stages = islice(plain.stages(data.values[:, :2], data.labels, split.train, split.train), 31)
    errors = ((plain.answer("LDC", stage, labels).argmax(axis=1) != labels).mean() for stage in stages)
    assert run(POOL, POOL[:1], data, split, None).descents["LDC"].errors == pytest.approx(plain.while_falling(errors))


@pytest.mark.parametrize("count", [2, 3])
def test_no_answer_for_a_fold_depends_on_its_own_labels(count):
    data = rings()
    split, folds = plan(data, count)
    rows = folds[0].test
    values = data.values.copy()
    values[rows[:5], 2] = (values[rows[:5], 2] + 1) % 3
    first, second = (
        run(POOL, POOL[:1], each, split, folds, max_steps=1).descents["LDC"]
        for each in (data, replace(data, values=values))
    )
    assert first.best_step == second.best_step == 1
    assert (first.best[rows] == second.best[rows]).all()
    assert (first.best[folds[1].test] != second.best[folds[1].test]).any()


@pytest.mark.parametrize("resubstitution", [False, True])
def test_test_labels_change_nothing(resubstitution):
    data = rings()
    split, folds = plan(data)
    values = data.values.copy()
    values[split.test, 2] = 0
    first, second = (
        run(POOL, POOL[:1], each, split, None if resubstitution else folds)
        for each in (data, replace(data, values=values))
    )
    assert len(first.stages) == len(second.stages) > 1
    assert (first.stages[-1].values[:, 3:] == second.stages[-1].values[:, 3:]).all()


def test_on_shuffled_labels_the_estimate_stays_at_chance_and_resubstitution_does_not():
    estimates = {"default": [], "resubstitution": []}
    for seed in range(6):
        random = np.random.default_rng(seed)
        data = dataset(random.normal(size=(200, 4)), random.permutation(200) % 2)
        whole = Split(np.arange(200), np.arange(0))
        for name, folds in (("default", cross_validation(data.labels, 3, 1)), ("resubstitution", None)):
            descents = run(POOL, POOL, data, whole, folds, max_steps=2).descents.values()
            estimates[name].append([descent.errors[1] for descent in descents])
    # One estimate's standard error is about 0.04, so the mean of six has 0.016.
    np.testing.assert_allclose(np.mean(estimates["default"], axis=0), 0.5, atol=0.05)
    assert np.mean(estimates["resubstitution"]) < 0.25


def test_the_five_schemes_share_one_chain():
    data = rings()
    split, folds = plan(data)
    with Engine(jobs=1) as engine:
        together = engine.one(run_sequential(POOL, POOL, data, split, folds, max_steps=1))
    # Step 0 in three folds, their two inner folds each, step 1 in the three, and then one step of the whole set.
    assert engine.counts["run"] == 5 * (3 + 3 * 2 + 3 + (3 + 1))
    for final in POOL[:2]:
        alone = run(POOL, [final], data, split, folds, max_steps=1)
        assert alone.descents[final.name].errors == together.descents[final.name].errors


def test_a_descent_stops_at_the_first_step_without_a_gain():
    data = dataset(np.zeros((4, 1)), np.array([1, 1, 1, 1]))
    descent = Descent(POOL[0], np.arange(4))
    for labels in ([0, 0, 0, 1], [0, 0, 1, 1], [1, 1, 0, 0]):
        assert descent.falling
        descent.observe(data, np.eye(2)[labels])
    assert (descent.falling, descent.steps, descent.best_step) == (False, 2, 1)
    assert descent.best.argmax(axis=1).tolist() == [0, 0, 1, 1]


def test_appended_names_never_clash():
    schema = Schema((Column("posterior a"), Column("_posterior b"), Column("y", ("a", "b", "c"))), 2)
    assert len({column.name for column in extended_schema(schema).columns}) == 5


def test_compare_with_weka_members_and_any_final():
    methods = ["sequential-ldc", "vote", "sequential-ZeroR", "sequential-naivebayes"]
    results = wekafusion.compare(rings(), "J48,IBk,NaiveBayes", methods, against="LDC", folds=2, inner_folds=2, jobs=1)
    errors = results.errors.groupby("method", sort=False).error.mean()
    assert list(errors.index[:4]) == methods
    assert errors["sequential-ldc"] < errors["LDC"] - 0.2
    assert errors["sequential-ZeroR"] > 0.5
    assert results.failures.empty


def test_a_member_that_fails_at_a_later_step_is_left_out_and_reported():
    options = {"folds": 2, "inner_folds": 2, "jobs": 1}
    with pytest.warns(wekafusion.Notice) as notices:
        results = wekafusion.compare(rings(), ["QDC", Narrow()], "sequential-ldc,sequential-narrow", **options)
    text = "\n".join(str(notice.message) for notice in notices)
    assert (
        "Narrow in sequential-ldc failed in 2 of 2 folds and is left out there: at step 1: ValueError: too wide" in text
    )
    assert results.errors.error[results.errors.method == "sequential-narrow"].isna().all()
    without = wekafusion.compare(rings(), "QDC", "sequential-ldc", **options)
    assert results.probabilities("sequential-ldc").equals(without.probabilities("sequential-ldc"))


def test_shared_folds_keep_outer_test_labels_out():
    from wekafusion.experiment.design import Design
    from wekafusion.experiment.fold import run_fold

    data, design = rings(), Design.of("QDC,3NN", "sequential-ldc", folds=4, share_folds=True)
    fold = design.outer_folds(data.labels, 1)[1]
    values = data.values.copy()
    values[fold.split.test, 2] = 0
    with Engine(jobs=1) as engine:
        first, second = (
            engine.one(run_fold(design, each, fold)).predictions[0] for each in (data, replace(data, values=values))
        )
    assert first.steps == second.steps and first.steps[1] > 0
    assert (first.probabilities == second.probabilities).all()


@pytest.mark.parametrize(
    ("method", "message"), [("sequential-lcd", "Unknown learner 'lcd'"), ("sequential-paper", "must be one learner")]
)
def test_a_bad_final_is_refused(method, message):
    with pytest.raises(wekafusion.InputError, match=message):
        wekafusion.compare(rings(), "sequential", method)
