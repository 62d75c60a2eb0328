"""`wekafusion fit` and `predict`."""

import io
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

import arff as liac
from wekafusion import FusionClassifier, WekaClassifier, load_model


def frame(text):
    return pd.read_csv(io.StringIO(text), dtype=str)


def test_fit_shows_its_reasons_and_a_new_group_costs_no_new_folds(cli, here, arff, iris, tmp_path):
    command = "fit", arff / "iris.arff", "-o", "m.wf", "--learners", "J48,IBk,ZeroR", "--cache-dir", "cache"
    first = cli(*command, "--show-members")
    assert "Threshold" in first.stdout and "dropped" in first.stdout and "J48 pruned tree" in first.stdout
    assert "32 run, 0 from the cache" in first.stderr
    assert "2 run, 30 from the cache" in here(*command, "--include", "ZeroR", "--exclude", "IBk").stderr
    same = FusionClassifier("J48,ZeroR", "weighted-vote").fit(iris)
    assert np.array_equal(load_model(tmp_path / "m.wf").predict_proba(iris), same.predict_proba(iris))


def test_labels_in_another_order_are_scored_by_name(cli, here, inputs, tmp_path):
    model = WekaClassifier("J48").fit(inputs / "order_train.arff")
    model.save(tmp_path / "m.wf")
    content = liac.loads((inputs / "order_test.arff").read_text())
    rows = pd.DataFrame(content["data"], columns=[name for name, _ in content["attributes"]])
    run = cli("predict", "m.wf", inputs / "order_test.arff")
    table = frame(run.stdout)
    assert list(table) == ["prediction", "p(ripe)", "p(unripe)"]
    assert np.array_equal(table.iloc[:, 1:].astype(float), model.predict_proba(rows))
    assert f"Test error: {(table.prediction != rows.fruit).mean():.4f}" in run.stderr
    matrix = [line.split()[1:] for line in run.stderr.splitlines()[-2:]]
    assert np.array_equal(np.array(matrix, dtype=int), confusion_matrix(rows.fruit, table.prediction))

    rows.iloc[:, -2::-1].to_csv(tmp_path / "unlabelled.csv", index=False)
    run = here("predict", "m.wf", "unlabelled.csv", "-o", "out.arff")
    assert (run.stdout, run.stderr) == ("", "")
    assert liac.loads((tmp_path / "out.arff").read_text())["data"] == [
        [label, *map(float, rest)] for label, *rest in table.to_numpy()
    ]


def test_unseen_categories_and_missing_columns(here, inputs, tmp_path):
    WekaClassifier().fit(inputs / "unseen_train.csv").save(tmp_path / "m.wf")
    run = here("predict", "m.wf", inputs / "unseen_test.csv")
    assert len(frame(run.stdout)) == 20
    assert "'frame': not seen in training" in run.stderr and "'bamboo'" in run.stderr
    pd.read_csv(inputs / "unseen_test.csv").drop(columns="gears").to_csv(tmp_path / "short.csv", index=False)
    run = here("predict", "m.wf", "short.csv")
    assert (run.returncode, run.stdout) == (2, "")
    assert "lacks 1 column that the model needs: 'gears'" in run.stderr


def test_formulas_stay_text_and_signs_stay_signs(here, tmp_path):
    X = pd.DataFrame({"x": range(5)})
    WekaClassifier("IBk").fit(X, ["=1+1", "-2+3", "-1", "+", 'a,"b"']).save(tmp_path / "m.wf")
    X.to_csv(tmp_path / "rows.csv", index=False)
    predicted = frame(here("predict", "m.wf", "rows.csv").stdout).prediction
    assert list(predicted) == ["'=1+1", "'-2+3", "-1", "+", 'a,"b"']


@pytest.mark.parametrize(
    ("command", "code", "message"),
    [
        ("fit iris.arff -o ./iris.arff", 2, "would be overwritten"),
        ("predict m.wf iris.arff -o m.wf", 2, "would be overwritten"),
        ("export m.wf -o m.wf", 2, "would be overwritten"),
        ("predict iris.arff iris.arff", 2, "not a model file"),
        ("fit iris.arff -o m.wf --learners SGD", 1, "Every learner failed"),
    ],
)
def test_a_failed_command_changes_no_file(command, code, message, here, arff, tmp_path):
    shutil.copy(arff / "iris.arff", tmp_path)
    (tmp_path / "m.wf").write_text("an earlier model")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    run = here(*command.split())
    assert run.returncode == code
    assert message in run.stderr and "Traceback" not in run.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
