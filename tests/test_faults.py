"""What happens in long runs, on real processes."""

import json
import os
import signal
import subprocess
import sys
import time

import awkward
import pandas as pd
import pytest

import wekafusion
from wekafusion import files
from wekafusion.engine import Cache

ENDLESS = "weka.classifiers.functions.MultilayerPerceptron -N 2000000000"
QUICK = {"learners": "J48,IBk", "methods": "stacking", "folds": 3, "inner_folds": 2}
posix = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def entries(folder):
    return sorted(folder.rglob("*.fit"))


def start(tmp_path, *arguments):
    return subprocess.Popen(
        [sys.executable, "-m", "wekafusion", *map(str, arguments)],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background shell would have it ignored.
    )


def wait_for_fits(process, folder, count):
    while len(entries(folder)) < count:
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)


def snapshot(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@posix
def test_ctrl_c_stops_a_fit_that_would_never_end_and_leaves_earlier_results_whole(tmp_path, arff):
    wekafusion.compare(arff / "iris.arff", **QUICK).save(tmp_path / "out")
    before = snapshot(tmp_path / "out")
    options = ["--learners", "J48", "--add", ENDLESS, "--methods", "vote", "--jobs", 2, "--cache-dir", "cache"]
    process = start(tmp_path, "compare", arff / "iris.arff", *options, "--out", "out")
    try:
        wait_for_fits(process, tmp_path / "cache", 1)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        _, stderr = process.communicate(timeout=60)
    finally:
        process.kill()
    assert process.returncode == 130
    assert "run the same command again to resume" in stderr
    assert "Traceback" not in stderr
    assert all(Cache(tmp_path / "cache").get(path.stem).failure is None for path in entries(tmp_path / "cache"))
    assert snapshot(tmp_path / "out") == before


@posix
def test_after_kill_9_and_ctrl_c_a_rerun_does_only_what_is_left(tmp_path, arff):
    settings = {"learners": "JRip,PART", "methods": "weighted-vote", "folds": 10}
    options = [word for name, value in settings.items() for word in (f"--{name}", value)]
    for count, how in [(20, signal.SIGKILL), (70, signal.SIGINT)]:
        process = start(tmp_path, "compare", arff / "glass.arff", *options, "--cache-dir", "cache")
        wait_for_fits(process, tmp_path / "cache", count)
        process.send_signal(how)
        process.communicate(timeout=60)
    finished = len(entries(tmp_path / "cache"))
    resumed = wekafusion.compare(arff / "glass.arff", **settings, cache=tmp_path / "cache")
    assert finished < 220
    assert resumed.fits == {"run": 220 - finished, "cached": finished, "failed": 0}
    fresh = wekafusion.compare(arff / "glass.arff", **settings)
    assert resumed.errors.drop(columns="cpu_seconds").equals(fresh.errors.drop(columns="cpu_seconds"))


def test_damaged_entries_are_recomputed(tmp_path, arff):
    first = wekafusion.compare(arff / "iris.arff", **QUICK, cache=tmp_path)
    empty, cut, flipped, swapped, donor = entries(tmp_path)[:5]
    empty.write_bytes(b"")
    cut.write_bytes(cut.read_bytes()[:-8])
    flipped.write_bytes(bytes(byte ^ (place == 40) for place, byte in enumerate(flipped.read_bytes())))
    swapped.write_bytes(donor.read_bytes())
    second = wekafusion.compare(arff / "iris.arff", **QUICK, cache=tmp_path)
    assert second.fits["run"] == 4
    assert second.errors.log_loss.equals(first.errors.log_loss)
    assert wekafusion.compare(arff / "iris.arff", **QUICK, cache=tmp_path).fits["run"] == 0


@posix
def test_two_runs_share_one_cache(tmp_path, arff):
    command = ["compare", arff / "vote.arff", "--learners", "J48,IBk", "--methods", "cawpe", "--cache-dir", "cache"]
    processes = [start(tmp_path, *command) for _ in range(2)]
    first, second = (process.communicate(timeout=120)[0].splitlines() for process in processes)
    assert [process.returncode for process in processes] == [0, 0]
    figures = [[line.split()[:2] for line in lines if line.split()[:1] == ["cawpe"]] for lines in (first, second)]
    assert figures[0] == figures[1] != []
    assert len(snapshot(tmp_path / "cache")) == 220


@posix
def test_a_full_or_unusable_cache_disk_does_not_lose_the_run(tmp_path, arff):
    (tmp_path / "file").touch()
    with pytest.warns(wekafusion.Notice, match="could not be kept"):
        expected = wekafusion.compare(arff / "iris.arff", **QUICK, cache=tmp_path / "file").errors.error.sum()
    script = f"""
import resource, wekafusion, wekafusion.jvm
wekafusion.jvm.start()
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))  # Every write now fails part of the way through.
print(wekafusion.compare({str(arff / "iris.arff")!r}, **{QUICK}, cache="cache", probabilities=False).errors.error.sum())
"""
    done = subprocess.run(
        [sys.executable, "-B", "-c", script], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert "could not be kept" in done.stderr
    assert float(done.stdout) == expected
    assert not snapshot(tmp_path / "cache")


def test_cache_clear_removes_only_our_files(cli, tmp_path, arff):
    wekafusion.compare(arff / "iris.arff", **QUICK, cache=tmp_path / "cache")
    mine = [tmp_path / "cache" / "notes.txt", entries(tmp_path / "cache")[0].with_name("mine.fit")]
    for path in mine:
        path.write_text("keep")
    assert "27 fits" in cli("cache", "info", "--cache-dir", "cache").stdout
    assert cli("cache", "clear", "--cache-dir", "cache").returncode == 0
    assert sorted(path for path in (tmp_path / "cache").rglob("*") if path.is_file()) == sorted(mine)


@pytest.mark.parametrize("slow", [ENDLESS, awkward.Sleeper()], ids=["WEKA", "scikit-learn"])
def test_an_overlong_fit_fails_and_is_not_cached(tmp_path, arff, slow):
    with pytest.warns(wekafusion.Notice, match="slow failed in 2 of 2 folds.*time limit of 1.5 s"):
        results = wekafusion.compare(
            arff / "iris.arff", ["J48", ("slow", slow)], "vote", folds=2, time_limit=1.5, cache=tmp_path
        )
    assert results.fits["failed"] == 2
    assert results.errors.members[results.errors.method == "vote"].tolist() == [1, 1]
    assert len(entries(tmp_path)) == 2


def test_a_learner_that_kills_its_process_fails_alone(arff):
    with pytest.warns(wekafusion.Notice, match="Dies failed.*its process died"):
        results = wekafusion.compare(arff / "iris.arff", ["J48", awkward.Dies()], "vote", folds=2, time_limit=60)
    assert results.errors.error.notna().sum() == 4


def test_running_out_of_memory_names_the_learner_and_the_remedy(cli, tmp_path, arff):
    greedy = "weka.classifiers.trees.RandomForest -I 100000000"
    options = ["--learners", "J48", "--add", greedy, "--methods", "vote", "--folds", 2, "--jobs", 1]
    small_heap = {"WEKAFUSION_JAVA_OPTIONS": "-Xmx32m"}
    done = cli("compare", arff / "iris.arff", *options, "--cache-dir", "cache", env=small_heap)
    assert done.returncode == 0, done.stderr
    assert "RandomForest failed" in done.stderr
    assert "out of memory" in done.stderr
    assert "WEKAFUSION_JAVA_OPTIONS=-Xmx" in done.stderr
    assert len(entries(tmp_path / "cache")) == 2


def test_the_command_fails_if_every_learner_does(cli, tmp_path, arff):
    done = cli("compare", arff / "labor.arff", "--learners", "NaiveBayesMultinomial", "--out", "out")
    assert done.returncode == 1
    assert "Every learner failed" in done.stderr
    assert not (tmp_path / "out").exists()


def test_results_overwrite_neither_an_input_nor_a_strangers_file(cli, tmp_path, arff):
    wekafusion.compare(arff / "iris.arff", **QUICK).save(tmp_path / "out")
    done = cli("compare", "out/errors.csv", "--class", "method", "--out", "out")
    assert done.returncode == 2
    assert "is an input" in done.stderr
    (tmp_path / "errors.csv").write_text("mine")
    assert cli("compare", arff / "iris.arff", "--out", ".").returncode == 2
    assert (tmp_path / "errors.csv").read_text() == "mine"


def test_a_folder_whose_writer_died_halfway_is_completed_by_its_next_reader(tmp_path, arff, monkeypatch):
    wekafusion.compare(arff / "iris.arff", **QUICK).save(tmp_path)
    (tmp_path / "notes.txt").write_text("keep")
    newer = wekafusion.compare(arff / "labor.arff", **QUICK, probabilities=False)
    with monkeypatch.context() as patch:
        patch.setattr(files, "finish_filling", lambda _: None)
        newer.save(tmp_path)
    (stage,) = tmp_path.glob(".data.*complete")
    (stage / "errors.csv").replace(tmp_path / "errors.csv")
    assert "iris" in json.loads((tmp_path / "run.json").read_text())["datasets"]

    pd.testing.assert_frame_equal(wekafusion.Results.read(tmp_path).weights, newer.weights)
    assert not list(tmp_path.glob("probabilities/*"))
    assert (tmp_path / "notes.txt").read_text() == "keep"
