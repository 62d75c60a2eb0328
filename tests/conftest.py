import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def arff():
    """The folder of sample files."""
    return Path(__file__).parent.parent / "arff"


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """No test touches the user's cache of fits."""
    os.environ["WEKAFUSION_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def cli(tmp_path):
    """Run the command in a process of its own, in an empty folder."""

    def run(*arguments, env=None):
        command = [sys.executable, "-m", "wekafusion", *map(str, arguments)]
        environment = os.environ | (env or {})
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, env=environment, timeout=600)

    return run
