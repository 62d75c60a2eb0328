"""The modern pool: its kernel machines against scikit-learn's, and every member on awkward data."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn import kernel_ridge
from sklearn.base import clone
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss

import wekafusion
from wekafusion import FusionClassifier, report
from wekafusion.folds import Split
from wekafusion.learners import POOLS, resolve
from wekafusion.learners.kernels import PENALTIES, KernelRidge, SupportVectors
from wekafusion.learners.modern import Narrow


def blobs(seed, rows=40, columns=3):
    random = np.random.default_rng(seed)
    y = np.arange(rows) % 3
    return random.normal(size=(rows, columns)) + 2 * np.eye(3, columns)[y], y, random.uniform(0.2, 1.8, rows)


@pytest.mark.parametrize(("metric", "kernel"), [("sqeuclidean", "rbf"), ("cityblock", "laplacian")])
def test_kernel_ridge_is_scikit_learns_with_the_best_leave_one_out_penalty(metric, kernel):
    X, y, weights = blobs(0, rows=24)
    weights /= weights.mean()
    model = KernelRidge(metric).fit(X, y, 7 * weights)

    def scores(penalty, rows, unseen):
        reference = kernel_ridge.KernelRidge(alpha=penalty, kernel=kernel, gamma=model.gamma_)
        return reference.fit(X[rows], np.eye(3)[y[rows]] - model.prior_, weights[rows]).predict(unseen) + model.prior_

    def losses(penalty):
        left_out = np.concatenate([scores(penalty, np.arange(24) != row, X[[row]]) for row in range(24)])
        truth = softmax(scales[:, None, None] * left_out, axis=2)[:, np.arange(24), y]
        return 0.1 * scales - np.log(truth) @ weights

    scales = np.exp(np.linspace(0, 4, 200))
    table = np.array([losses(penalty) for penalty in PENALTIES])
    assert model.penalty_ == PENALTIES[table.min(axis=1).argmin()]
    assert model.scale_ == pytest.approx(scales[table.min(axis=0).argmin()], rel=0.06)
    assert model.scores(X + 0.3) == pytest.approx(scores(model.penalty_, slice(None), X + 0.3), abs=1e-5)


def test_with_many_rows_it_is_ridge_regression_on_nystroem_features():
    X, y, _ = blobs(1, rows=200)
    model = KernelRidge(centres=15).fit(X, y)
    features = Nystroem(gamma=model.gamma_, n_components=15).fit(model.centres_).transform(X)
    reference = Ridge(model.penalty_, fit_intercept=False).fit(features, np.eye(3)[y] - model.prior_)
    assert model.scores(X) == pytest.approx(reference.predict(features) + model.prior_, abs=1e-4)


@pytest.mark.parametrize("model", [KernelRidge(), SupportVectors(cost=1)])
def test_the_probabilities_are_calibrated(model):
    (X, y, _), (unseen, labels, _) = blobs(2, 400), blobs(3, 3000)
    probabilities = model.fit(X, y).predict_proba(unseen)
    assert probabilities.max(axis=1).mean() == pytest.approx((probabilities.argmax(axis=1) == labels).mean(), abs=0.04)
    assert log_loss(labels, probabilities) < log_loss(labels, softmax(2 * unseen, axis=1)) + 0.08


def test_the_sample_of_large_data_keeps_a_class_of_one_row():
    X, y, _ = blobs(4, rows=300)
    y[17] = 3
    machine, ridge = SupportVectors(rows=30).fit(X, y), KernelRidge(rows=30).fit(X, y)
    assert machine.classes_.tolist() == ridge.classes_.tolist() == [0, 1, 2, 3]
    assert (machine.model_.calibrated_classifiers_[0].estimator.shape_fit_[0], len(ridge.centres_)) == (33, 31)
    assert ridge.predict_proba(np.tile(X, (20, 1)))[-300:] == pytest.approx(ridge.predict_proba(X))


def test_the_calibration_is_the_same_where_a_declared_class_has_no_rows():
    X, y, _ = blobs(6, rows=90)
    expected = SupportVectors().fit(X, y).predict_proba(X)
    assert SupportVectors().fit(X, np.array([0, 2, 5])[y]).predict_proba(X) == pytest.approx(expected)


@pytest.mark.parametrize(("rows", "columns"), [(30, 60), (700, 60)])  # PCA takes a different solver for each.
@pytest.mark.parametrize("distinct", [1, 3, 8])
def test_wide_data_keeps_as_many_components_as_its_rank(rows, columns, distinct):
    X = np.random.default_rng(distinct).normal(size=(rows, distinct))[:, np.arange(columns) % distinct]
    assert Narrow(columns=12).fit_transform(X).shape == (rows, np.linalg.matrix_rank(X))


@pytest.mark.filterwarnings("error")
def test_wide_data_that_is_constant_gives_the_classes_shares():
    X, y = np.full((8, 400), 0.1), np.array([0, 1, 1, 1] * 2)
    model = clone(resolve("QuadraticDA")[0].estimator).fit(X, y)
    assert model.predict_proba(X[:1])[0] == pytest.approx([0.25, 0.75])


def awkward_data(case):
    X, y, _ = blobs(5, rows=30, columns=400 if case == "wide" else 3)
    X[:, :3] += 6 * np.eye(3)[y]
    frame = pd.DataFrame(np.tile(X[:, :3], 134) + X[:, -1:] if case == "wide" else X).add_prefix("x")
    if case == "a class of one row":
        y[29] = 3
    if case == "constant, repeated and empty columns":
        frame = frame.assign(constant=0.1, again=frame.x0, nearly_empty=[1.0] + [np.nan] * 29)
    if case == "large numbers":
        frame = frame * 1e12 + 1e15
    if case == "repeated rows":
        frame, y = frame.iloc[np.arange(30) % 3].reset_index(drop=True), y[np.arange(30) % 3]
    if case == "categories":
        frame = pd.DataFrame({name: pd.Categorical(np.where(each > 4, "up", "down")) for name, each in frame.items()})
    return wekafusion.load(frame.assign(label=pd.Categorical(y.astype(str))))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "case",
    [
        "a class of one row",
        "constant, repeated and empty columns",
        "large numbers",
        "repeated rows",
        "categories",
        "wide",
    ],
)
def test_every_member_learns_from_awkward_data(case):
    data = awkward_data(case)
    split = Split(np.arange(6, 30), np.arange(6))
    for learner in resolve("modern"):
        probabilities = learner.fit_predict(data, split)
        assert probabilities.sum(axis=1) == pytest.approx(1), learner.name
        assert (probabilities.argmax(axis=1) == data.labels[:6]).sum() >= 5, learner.name


@pytest.mark.parametrize("pool", POOLS)
def test_each_member_can_be_named_alone(pool):
    for learner in resolve(pool):
        assert resolve(learner.name.lower()) == (learner,)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", ["categories", "wide"])
def test_a_model_of_every_member_loads_without_trust(case, tmp_path):
    data = awkward_data(case)
    model = FusionClassifier("modern", "vote", n_jobs=1).fit(data)
    model.save(tmp_path / "m.wf")
    loaded = wekafusion.load_model(tmp_path / "m.wf")
    assert len(loaded.members_) == len(resolve("modern"))
    assert (loaded.predict_proba(data) == model.predict_proba(data)).all()
    assert loaded.predict_proba(data.X[3:4]) == pytest.approx(model.predict_proba(data)[3:4], abs=1e-9)


def test_the_report_gives_the_command_for_named_scikit_learn_members(arff):
    results = wekafusion.compare(arff / "labor.arff", "LogReg,J48", "auto", folds=2, inner_folds=2)
    blocks = [block for section in report.build(results).sections for block in section.blocks]
    assert any("--learners LogReg,J48" in block.text for block in blocks if isinstance(block, report.Code))
