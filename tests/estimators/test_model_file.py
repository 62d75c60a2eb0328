"""The model file gives back what was saved, and refuses all else with a message."""

import enum
import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from wekafusion import FusionClassifier, InputError, Notice, SelectiveFusionClassifier, WekaClassifier, jvm, load_model
from wekafusion.estimators.migration import migrate
from wekafusion.jvm import serial

FIXTURES = Path(__file__).parent.parent / "fixtures" / "models"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.wf"


@pytest.fixture
def saved(path, iris):
    FusionClassifier(["J48", LogisticRegression()], "vote").fit(iris).save(path)
    return path


def rewrite(path, change):
    """Let `change(manifest, parts)` alter a model file."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(parts["manifest.json"])
    change(manifest, parts)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (parts | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)


def replace_member(path, index, content):
    rewrite(path, lambda manifest, parts: parts.update({manifest["predictor"]["members"][index]["model"]: content}))


@pytest.mark.filterwarnings("error::wekafusion.Notice")
@pytest.mark.parametrize(
    "model",
    [
        WekaClassifier("RandomForest -I 3"),
        SelectiveFusionClassifier("J48,IBk,ZeroR", "hsu", cv=3, include=["ZeroR"]),
        FusionClassifier("paper", "product"),
        FusionClassifier(
            [
                "J48",
                KNeighborsClassifier(),
                RandomForestClassifier(2),
                HistGradientBoostingClassifier(max_iter=2),
                make_pipeline(StandardScaler(), SVC()),
            ],
            cv=2,
        ),
    ],
    ids=["one", "selective", "paper", "mixed"],
)
def test_round_trip(model, mixed, path):
    X, y = mixed
    X["note"] = np.tile(["long " * 100, "short"], 30)  # WEKA keeps a long label in a nested serialised object.
    model.fit(X, y).save(path)
    loaded = load_model(path)
    assert type(loaded) is type(model)
    assert np.array_equal(loaded.predict_proba(X), model.predict_proba(X))
    assert loaded.predict(X).dtype == bool
    assert str(loaded.summary()) == str(model.summary())
    assert list(map(str, loaded.members_.values())) == list(map(str, model.members_.values()))


@pytest.mark.parametrize("y", [[1, "a"], [2.0, 1.0], pd.to_datetime(["2020", "2021"]), ["ż", "\n"]], ids=repr)
def test_labels_keep_their_type(y, path):
    model = WekaClassifier("IBk").fit([[0], [1]], y)
    model.save(path)
    assert repr(load_model(path).predict([[0], [1]])) == repr(model.predict([[0], [1]]))


def test_a_failed_save_leaves_the_earlier_file(saved):
    before = saved.read_bytes()
    with pytest.raises(InputError, match="cannot hold labels of type Colour"):
        WekaClassifier("IBk").fit([[0], [1]], list(enum.Enum("Colour", "RED GREEN"))).save(saved)
    assert [file.read_bytes() for file in saved.parent.iterdir()] == [before]


def test_parameters_are_kept_or_asked_for(iris, path):
    FusionClassifier(["J48", "IBk"], "cawpe", cv=KFold(2), n_jobs=1).fit(iris).save(path)
    rewrite(path, lambda manifest, _: manifest["parameters"].update(cache="somewhere"))
    loaded = load_model(path)
    assert (loaded.learners, loaded.method, loaded.n_jobs, loaded.cache) == (["J48", "IBk"], "cawpe", None, None)
    with pytest.raises(InputError, match="did not keep cv=KFold"):
        loaded.fit(iris)


def test_a_version_1_file_still_loads(labor):
    """Never write this fixture again: it stands for the files that users have."""
    model = load_model(FIXTURES / "labor-version-1.wf")
    expected = np.loadtxt(FIXTURES / "labor-version-1.csv", delimiter=",", skiprows=1)
    assert list(model.members_) == ["J48", "IBk", "NaiveBayes", "RBFNetwork"]
    assert np.allclose(model.predict_proba(labor.X), expected, rtol=0, atol=1e-12)


def test_a_version_2_file_still_loads(labor):
    """Never write this fixture again either."""
    model = load_model(FIXTURES / "labor-version-2.wf")
    expected = np.loadtxt(FIXTURES / "labor-version-2.csv", delimiter=",", skiprows=1)
    assert (model.method, model.criterion) == ("auto", "balanced_error")
    assert np.allclose(model.predict_proba(labor.X), expected, rtol=0, atol=1e-12)


@pytest.mark.filterwarnings("ignore:.*members from scikit-learn")
def test_a_stored_model_of_our_own_scikit_learn_classes_still_loads(labor):
    """The file names those classes and their attributes, so they may not move. Never write this fixture again."""
    model = load_model(FIXTURES / "labor-modern.wf")
    expected = np.loadtxt(FIXTURES / "labor-modern.csv", delimiter=",", skiprows=1)
    assert list(model.members_) == ["SVM", "GaussianRidge", "LaplaceRidge", "LinearDA", "QuadraticDA"]
    assert np.allclose(model.predict_proba(labor.X), expected, rtol=0, atol=1e-9)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("release", ["1.8", "1.9"])
def test_members_of_an_earlier_scikit_learn_predict_as_they_did(release, labor, path):
    """wekafusion 0.2.0 wrote these files and their probabilities, with that release. Never write them again."""
    with pytest.warns(Notice, match=f"members from scikit-learn {release}") as notices:
        model = load_model(FIXTURES / f"labor-scikit-learn-{release}.wf")
    assert len(notices) == 1
    expected = np.loadtxt(FIXTURES / f"labor-scikit-learn-{release}.csv", delimiter=",", skiprows=1)
    assert len(model.members_) == 11
    assert np.allclose(model.predict_proba(labor.X), expected, rtol=0, atol=1e-9)
    model.save(path)
    assert (load_model(path).predict_proba(labor.X) == model.predict_proba(labor.X)).all()


def test_a_member_in_todays_layout_is_not_migrated(iris):
    content = skops.io.dumps(RandomForestClassifier(2, random_state=0).fit(iris.X, iris.y))
    assert migrate(content) is content


def test_a_member_that_scikit_learn_cannot_rebuild_is_named(saved, monkeypatch):
    monkeypatch.setattr(LogisticRegression, "__setstate__", lambda self, state: state["a later attribute"])
    with pytest.raises(InputError, match="LogisticRegression is damaged, or from another version of scikit-learn"):
        load_model(saved)


def test_foreign_files(path):
    other_zip = io.BytesIO()
    np.savez(other_zip, np.ones(1))
    for content in (b"", b"@relation iris", pickle.dumps([]), other_zip.getvalue()):
        path.write_bytes(content)
        with pytest.raises(InputError, match="not a model file of wekafusion"):
            load_model(path)
    path.write_bytes(serial.to_bytes(jvm.jclass("weka.classifiers.trees.J48")()))
    with pytest.raises(InputError, match="it is a WEKA model"):
        load_model(path)
    with pytest.raises(InputError, match="Cannot read"):
        load_model(path.parent)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest, _: manifest.update(version=3), "newer format 3.*Upgrade"),
        (lambda manifest, _: manifest.update(estimator="Later"), "'Later', is not known"),
        (lambda manifest, _: manifest["predictor"].update(method="later"), "'later', is not known"),
        (lambda manifest, _: manifest["predictor"]["members"].reverse(), "damaged"),
        (lambda manifest, _: manifest["labels"].update(places=[0, 1, 1]), "damaged"),
        (lambda manifest, _: manifest.pop("schema"), "damaged"),
        (lambda manifest, parts: parts.pop(manifest["prior"]), "damaged"),
        (lambda manifest, parts: parts.update({manifest["prior"]: pickle.dumps(np.ones(3))}), "damaged"),
    ],
)
def test_newer_and_inconsistent_files(saved, change, message):
    rewrite(saved, change)
    with pytest.raises(InputError, match=message):
        load_model(saved)


def test_a_mangled_file_is_refused_or_unharmed(saved, iris):
    whole, expected = saved.read_bytes(), load_model(saved).predict_proba(iris)
    refused = 0
    for number, at in enumerate(np.random.default_rng(0).integers(0, len(whole), 80)):
        saved.write_bytes(whole[:at] + (bytes([whole[at] ^ 0x10]) + whole[at + 1 :] if number % 4 else b""))
        try:
            assert np.array_equal(load_model(saved).predict_proba(iris), expected)
        except InputError:
            refused += 1
    assert refused > 60


@pytest.mark.parametrize(
    ("name", "wrap", "message"),
    [
        ("java.util.PriorityQueue", None, "holds java.util.PriorityQueue, which is not on the allow-list"),
        ("weka.classifiers.misc.SerializedClassifier", None, "holds weka.classifiers.misc.SerializedClassifier"),
        ("java.util.PriorityQueue", "array", "holds java.util.PriorityQueue"),
        ("java.util.PriorityQueue", "nested", "nested serialised object"),
        ("java.util.ArrayList", "nested", "nested serialised object"),
        ("java.util.ArrayList", None, "is not a classifier"),
    ],
)
def test_java_classes_off_the_list_are_refused(saved, name, wrap, message):
    stranger = jvm.jclass(name)()
    if wrap == "array":
        stranger = jvm.jclass(name)[:, :](1)
    elif wrap == "nested":
        stranger = jvm.jclass("weka.core.SerializedObject")(stranger, True)
    replace_member(saved, 0, serial.to_bytes(stranger))
    with pytest.raises(InputError, match=message):
        load_model(saved)


class Homemade(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.ones(len(X), dtype=int)


def test_other_classes_load_only_on_trust(iris, path):
    with pytest.warns(Notice, match="only with --trust.*Homemade.*InputMappedClassifier"):
        FusionClassifier([Homemade(), "InputMappedClassifier"], "vote").fit(iris).save(path)
    for trust, name in (["*.Homemade"], "InputMappedClassifier"), (["weka.*"], "Homemade"):
        with pytest.raises(InputError, match=f"{name}, which is not on the allow-list"):
            load_model(path, trust=trust)
    assert set(load_model(path, trust=["*.Homemade", "weka.*"]).predict(iris)) == {"Iris-versicolor"}


def test_python_functions_are_refused(saved):
    replace_member(saved, 1, skops.io.dumps(json.loads))
    with pytest.raises(InputError, match=r"holds json\.loads"):
        load_model(saved)
