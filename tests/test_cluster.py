"""A real Dask scheduler and worker processes, on loopback."""

import json
import os
import subprocess
import sys
import time

import distributed
import pytest
from sklearn.tree import DecisionTreeClassifier

import wekafusion
from wekafusion.jvm import classpath

SETTINGS = {"learners": ["JRip,J48,IBk,RBFNetwork", DecisionTreeClassifier()], "folds": 5, "inner_folds": 4}


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self._dask("scheduler", "--port", "0", "--no-dashboard", "--scheduler-file", "scheduler.json")
        while not (folder / "scheduler.json").exists() or not (folder / "scheduler.json").read_text().endswith("}"):
            assert self.processes[0].poll() is None
            time.sleep(0.05)
        self.address = json.loads((folder / "scheduler.json").read_text())["address"]
        self.client = distributed.Client(self.address, set_as_default=False)

    def _dask(self, *arguments, **env):
        env["DASK_DISTRIBUTED__SCHEDULER__WORK_STEALING"] = "False"  # So that every transfer is of our making.
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=os.environ | env, **quiet))
        return self.processes[-1]

    def add_worker(self, **env):
        known = set(self.client.nthreads())
        worker = self._dask("worker", self.address, "--nthreads", "1", "--no-nanny", "--no-dashboard", **env)
        while set(self.client.nthreads()) <= known:
            assert worker.poll() is None
            time.sleep(0.05)
        return worker

    def close(self):
        self.client.close()
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("dask"))
    try:
        cluster.add_worker()
        yield cluster
    finally:
        cluster.close()


def figures(results):
    return results.errors.drop(columns="cpu_seconds")


def test_results_equal_a_local_runs_even_if_a_worker_is_killed(cluster, arff):
    local = wekafusion.compare(arff / "glass.arff", **SETTINGS)
    doomed = cluster.add_worker()
    assert figures(wekafusion.compare(arff / "glass.arff", **SETTINGS, scheduler=cluster.client)).equals(figures(local))

    executed = cluster.client.run(lambda dask_worker: dask_worker.state.executed_count).values()
    assert min(executed) > 1  # Both took part.
    assert sum(executed) < local.fits["run"]  # Fits travelled in batches.
    for log in cluster.client.run(lambda dask_worker: list(dask_worker.transfer_incoming_log)).values():
        fetched = [key for transfer in log for key in transfer["keys"]]
        assert len(fetched) == len(set(fetched)) <= 1 + 5  # The data set and each fold's meta-level data, once at most.

    def kill_midway(progress):
        if 20 < progress.done < progress.total:
            doomed.kill()

    survived = wekafusion.compare(arff / "glass.arff", **SETTINGS, scheduler=cluster.address, progress=kill_midway)
    assert doomed.wait(10) != 0
    assert figures(survived).equals(figures(local))
    assert cluster.client.status == "running"


def test_the_command_takes_a_scheduler_and_keeps_the_cache_on_its_own_side(cluster, cli, arff, tmp_path):
    options = ["--learners", "J48", "--methods", "vote", "--scheduler", cluster.address, "--cache-dir", "cache"]
    done = cli("compare", arff / "iris.arff", *options)
    assert (done.returncode, done.stderr) == (0, "")
    assert wekafusion.compare(arff / "iris.arff", "J48", "vote", cache=tmp_path / "cache").fits["cached"] == 10


def test_an_estimator_fits_on_the_cluster(cluster, arff):
    data = wekafusion.load(arff / "labor.arff")
    local, remote = (
        wekafusion.FusionClassifier(SETTINGS["learners"], cv=3, scheduler=scheduler).fit(data.X, data.y)
        for scheduler in (None, cluster.client)
    )
    assert (remote.predict_proba(data.X) == local.predict_proba(data.X)).all()


def test_a_worker_with_another_weka_is_refused(cluster, arff, monkeypatch):
    monkeypatch.setattr(classpath, "weka_version", lambda: "3.8.6")
    with pytest.raises(wekafusion.InputError, match=r"is refused: its WEKA is 3\.9.*not 3\.8\.6"):
        wekafusion.compare(arff / "iris.arff", "J48", scheduler=cluster.client)


def test_a_worker_with_other_java_code_is_refused(cluster, arff, tmp_path):
    (tmp_path / "other.jar").write_bytes(b"other")
    stranger = cluster.add_worker(WEKAFUSION_CLASSPATH=str(tmp_path / "other.jar"))
    try:
        with pytest.raises(wekafusion.InputError, match="is refused: its WEKAFUSION_CLASSPATH"):
            wekafusion.compare(arff / "iris.arff", "J48", scheduler=cluster.address)
    finally:
        stranger.kill()
