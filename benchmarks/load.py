"""Time and memory to load a large file, beside WEKA's own ARFF loader.

    python benchmarks/load.py [ROWS ...]

Each file has 24 numeric and 6 nominal columns, with 1% of the cells missing. Each measurement is one read in a new
process, as a command makes it. Imports and Java's start are not counted. Peak memory needs Linux.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

NUMERIC, NOMINAL = 24, 6
LABELS = ["red", "green", "blue", "'light grey'"]
CHUNK = 10_000


def write_files(folder: Path, rows: int) -> tuple[Path, Path]:
    random = np.random.default_rng(0)
    names = [f"x{index}" for index in range(NUMERIC + NOMINAL)]
    types = ["numeric"] * NUMERIC + ["{" + ",".join(LABELS) + "}"] * NOMINAL
    paths = folder / "table.arff", folder / "table.csv"
    with paths[0].open("w") as arff, paths[1].open("w") as csv:
        declarations = "".join(f"@attribute {name} {kind}\n" for name, kind in zip(names, types, strict=True))
        arff.write(f"@relation table\n{declarations}@data\n")
        csv.write(",".join(names) + "\n")
        for start in range(0, rows, CHUNK):
            size = min(CHUNK, rows - start)
            numbers = random.normal(size=(size, NUMERIC)).round(4).astype(str)
            cells = np.hstack([numbers, random.choice(LABELS, size=(size, NOMINAL))])
            cells[:, :-1][random.random((size, len(names) - 1)) < 0.01] = "?"
            text = "".join(",".join(row) + "\n" for row in cells.tolist())
            arff.write(text)
            csv.write(text.replace("'", '"'))
    return paths


def reader(name: str) -> Callable[[str], int]:
    """A function that reads a file and returns its number of rows."""
    if name == "wekafusion":
        import bs4.dammit  # noqa: F401

        from wekafusion.data import load

        return lambda path: len(load(path))

    from wekafusion import jvm

    loader = jvm.jclass("weka.core.converters.ArffLoader")()

    def read(path: str) -> int:
        loader.setFile(jvm.jclass("java.io.File")(path))
        return int(loader.getDataSet().numInstances())

    return read


def measure(name: str, path: str) -> dict[str, float]:
    read = reader(name)
    cpu, wall = time.process_time(), time.perf_counter()
    rows = read(path)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    status = Path("/proc/self/status").read_text()  # getrusage would include the parent's peak.
    return {"rows": rows, "cpu": cpu, "wall": wall, "peak": int(status.partition("VmHWM:")[2].split()[0]) / 1024}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--repeats", type=int, default=3, help="the run with the median CPU time is shown")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        print(json.dumps(measure(*options.measure)))
        return
    print("| Rows | File | Reader | CPU time | Wall time | Peak memory |\n|--:|---|---|--:|--:|--:|")
    for rows in options.rows:
        with tempfile.TemporaryDirectory() as folder:
            arff, csv = write_files(Path(folder), rows)
            runs = {("WEKA", arff): [], ("wekafusion", arff): [], ("wekafusion", csv): []}
            for _ in range(options.repeats):  # in turns, so that a busy spell of the machine falls on all alike
                for (name, path), made in runs.items():
                    made.append(
                        json.loads(subprocess.check_output([sys.executable, __file__, "--measure", name, path]))
                    )
            for (name, path), made in runs.items():
                run = sorted(made, key=lambda each: each["cpu"])[len(made) // 2]
                file = f"{path.suffix[1:].upper()}, {path.stat().st_size / 1e6:.0f} MB"
                figures = f"{run['cpu']:.1f} s | {run['wall']:.1f} s | {run['peak']:.0f} MB"
                print(f"| {run['rows']:,} | {file} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
