"""wekafusion and its peers, side by side on two cores. Run it on an otherwise idle Linux machine.

    python benchmarks/run.py [JOB ...] [--data-dir DIR] [--work DIR]

Every figure is one whole process, from start to exit. Ours is the command with an empty cache, unless a row says
otherwise. All the jobs together take about 70 minutes. Each prints Markdown rows as it ends.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import projection
from peers import CORES, wrong_predictions

from wekafusion import Results
from wekafusion.data import catalogue, download, read_table, to_arff
from wekafusion.engine import Cache
from wekafusion.experiment.design import Design

PEERS = [sys.executable, str(Path(__file__).with_name("peers.py"))]
COMPARE = [sys.executable, "-m", "wekafusion", "compare"]
CHEAP = "J48,NaiveBayes,IBk"
MIDDLING = "JRip,J48,NaiveBayes,SMO"
# A child's ru_maxrss starts at its parent's, so the command is asked for its own peak.
WITH_STATUS = "import atexit, wekafusion.cli as c; atexit.register(lambda: print(*open('/proc/self/status'))); c.main()"


@dataclass
class Run:
    wall: float
    cpu: float
    output: str


def measure(*command: object) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, output)


class Bench:
    def __init__(self, data_dir: Path | None, work: Path) -> None:
        self.data_dir, self.work = data_dir, work

    def file(self, name: str) -> Path:
        return download.locate(catalogue.entry(name).files[0], self.data_dir)

    def new_cache(self, name: str) -> Path:
        return Path(tempfile.mkdtemp(prefix=f"{name}-", dir=self.work))

    def against_weka(self, name: str, learners: str, repeats: int = 1, spread: bool = True) -> Iterator[str]:
        command = [*COMPARE, self.file(name), "--learners", learners, "--repeats", repeats]
        cache = self.new_cache(name)
        ours = measure(*command, "--cache-dir", cache)
        plans = {"": ours}
        if spread:
            plans[", shared folds"] = measure(*command, "--share-folds", "--cache-dir", self.new_cache("shared"))
        measure(*command, "--cache-dir", cache, "--out", cache / "out")
        wrong = wrong_predictions(Results.read(cache / "out").errors)
        for mode in ["in-turn", "spread"] if spread else ["in-turn"]:
            weka = measure(*PEERS, mode, self.file(name), learners, repeats)
            # MultiScheme orders its training rows differently, so it is not the same method as select-best.
            differ = [key for key, count in json.loads(weka.output).items() if wrong.get(key, count) != count]
            for plan, run in plans.items():
                note = "" if plan else f"errors differ: {differ}" if differ else "same errors"
                yield row(f"{name}{plan}", f"WEKA {mode.replace('-', ' ')}", run.wall, weka.wall, note)
        yield limit_row(name, ours, cache)

    def api(self, name: str) -> Iterator[str]:
        command = measure(*COMPARE, self.file(name), "--learners", CHEAP, "--repeats", 10, "--no-cache")
        call = f"import wekafusion; wekafusion.compare({str(self.file(name))!r}, {CHEAP!r}, repeats=10)"
        yield row(
            f"{name}, Python API", "the command, --no-cache", measure(sys.executable, "-c", call).wall, command.wall
        )

    def scikit_learn(self, name: str) -> Iterator[str]:
        ours, peer = (measure(*PEERS, mode, self.file(name)) for mode in ("ours-on-scikit-learn", "scikit-learn"))
        same = json.loads(ours.output)["vote"] == json.loads(peer.output)["vote"]
        note = f"{'same' if same else 'different'} voting errors"
        yield row(f"{name}, scikit-learn pool", "scikit-learn, n_jobs=2", ours.wall, peer.wall, note)

    def cached(self, name: str) -> Iterator[str]:
        cache = self.new_cache(name)
        first, again = (measure(*COMPARE, self.file(name), "--cache-dir", cache) for _ in range(2))
        yield row(f"{name}, from the cache", "its first run", again.wall, first.wall)
        yield limit_row(name, first, cache)

    def dask(self, name: str) -> Iterator[str]:
        from distributed import LocalCluster

        command = [*COMPARE, self.file(name), "--no-cache"]
        threads = measure(*command)
        with LocalCluster(n_workers=CORES, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
            before = time.process_time()  # The scheduler runs in this process.
            workers = measure(*command, "--scheduler", cluster.scheduler_address)
            scheduler_cpu = time.process_time() - before
        yield row(f"{name}, two Dask workers", "two threads", workers.wall, threads.wall)
        start_up = measure(sys.executable, "-c", "import wekafusion.cli, wekafusion.report, distributed").cpu
        serial = (scheduler_cpu + workers.cpu - start_up) / Design.of().fit_counts().total()
        yield from projection.rows(serial, workers.wall / threads.wall)

    def memory(self) -> Iterator[str]:
        def peak(rows: int, sets: int = 1, repeats: int = 1) -> str:
            folder = self.new_cache("rows")
            for seed in range(sets):
                random = np.random.default_rng(seed)
                frame = pd.DataFrame(random.normal(size=(rows, 30)).round(3)).add_prefix("x")
                frame["class"] = pd.Categorical(np.where(frame.x0 + frame.x1 + random.normal(size=rows) > 0, "a", "b"))
                (folder / f"{seed}.arff").write_text(to_arff(read_table(frame)))
            pool = "--learners", "DecisionStump,weka.classifiers.bayes.NaiveBayes"
            plan = "--folds", 3, "--inner-folds", 3, "--repeats", repeats
            run = measure(sys.executable, "-c", WITH_STATUS, "compare", folder, *pool, *plan, "--no-cache")
            megabytes = int(run.output.partition("VmHWM:")[2].split()[0]) / 1024
            return f"| {sets} x {rows:,} rows x 30, {repeats} repetitions | peak memory | {megabytes:.0f} MB | | | |"

        cases = [(10_000,), (100_000,), (10_000, 16), (10_000, 32), (10_000, 1, 16), (10_000, 1, 32)]
        return (peak(*case) for case in cases)


def row(job: str, peer: str, ours: float, theirs: float, note: str = "") -> str:
    return f"| {job} | {peer} | {ours:.1f} s | {theirs:.1f} s | {theirs / ours:.2f} | {note} |"


def limit_row(name: str, run: Run, cache: Path) -> str:
    limit = sum(Cache(cache).get(entry.stem).seconds for entry in cache.rglob("*.fit")) / CORES
    return row(name, "the fits' CPU time / cores", run.wall, limit, f"cores {run.cpu / CORES / run.wall:.0%} busy")


def jobs(bench: Bench) -> dict[str, Callable[[], Iterator[str]]]:
    return {
        "credit-a": partial(bench.against_weka, "credit-a", "paper"),
        "vehicle": partial(bench.against_weka, "vehicle", "paper"),
        "small": partial(bench.against_weka, "labor", "paper"),
        "wide": partial(bench.against_weka, "sonar", MIDDLING),
        "many-class": partial(bench.against_weka, "ecoli", MIDDLING),
        "large": partial(bench.against_weka, "kr-vs-kp", "J48,NaiveBayes,JRip"),
        "cheap-vote": partial(bench.against_weka, "vote", CHEAP, repeats=10, spread=False),
        "cheap-segment": partial(bench.against_weka, "segment", CHEAP, repeats=10, spread=False),
        "api": partial(bench.api, "vote"),
        "scikit-learn": partial(bench.scikit_learn, "glass"),
        "cached": partial(bench.cached, "credit-g"),
        "dask": partial(bench.dask, "ionosphere"),
        "memory": bench.memory,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(jobs(Bench(None, Path()))))
    parser.add_argument("--data-dir", type=Path, help="take the catalogue's files from here")
    parser.add_argument("--work", type=Path, help="keep the runs' caches in this folder")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    print("| Job | Against | Ours | Theirs | Ratio | Note |\n|---|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        known = jobs(Bench(arguments.data_dir, arguments.work or Path(scratch)))
        for name in arguments.jobs or known:
            for line in known[name]():
                print(line, flush=True)


if __name__ == "__main__":
    main()
