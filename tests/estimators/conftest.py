from subprocess import CompletedProcess

import numpy as np
import pandas as pd
import pytest

import wekafusion
from wekafusion.cli import main


@pytest.fixture
def here(tmp_path, monkeypatch, capsys):
    """Like `cli`, but in this process, which saves starting Python and Java again."""

    def run(*arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr("sys.argv", ["wekafusion", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        return CompletedProcess(arguments, end.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def iris(arff):
    return wekafusion.load(arff / "iris.arff")


@pytest.fixture(scope="session")
def glass(arff):
    return wekafusion.load(arff / "glass.arff")


@pytest.fixture(scope="session")
def labor(arff):
    return wekafusion.load(arff / "labor.arff")


@pytest.fixture(scope="session")
def inputs(arff):
    return arff.parent / "tests" / "fixtures" / "inputs"


@pytest.fixture
def mixed():
    """Every kind of column, each with missing values. The label follows the text column."""
    random = np.random.default_rng(0)
    colour = random.choice(["red", "green", "blue"], 60)
    X = pd.DataFrame(
        {
            "colour": pd.array(colour, dtype="string"),
            "size": pd.Categorical(random.choice(["small", "large"], 60), ["small", "large", "huge"]),
            "ripe": pd.array(random.random(60) < 0.5, dtype="boolean"),
            "count": pd.array(random.integers(0, 9, 60), dtype="Int64"),
            "length": random.normal(size=60),
        }
    )
    for row, name in enumerate(X.columns[1:]):
        X.loc[row, name] = None
    return X, pd.Series(colour == "red", name="wanted")
