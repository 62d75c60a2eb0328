"""A projection, not a measurement, of the Selective Fusion replication's time on a cluster. run.py's dask job calls it.

wall time = the larger of (work x Dask's slowdown / cores) and (fits x the serial cost of one fit), plus the tail.
The tail is two of the longest fit: one that starts last, and the meta-level fit that must follow it.
"""

from collections.abc import Iterator
from pathlib import Path

from wekafusion import Results
from wekafusion.papers.selective_fusion.protocol import DESIGN, PAPER, POOL_SIZES

RESULTS = Path(__file__).parent.parent / "results" / "selective-fusion"


def rows(serial_seconds: float, slowdown: float) -> Iterator[str]:
    recorded = Results.read(RESULTS).means("cpu_seconds")
    # For one outer fold, stacking needs the inner fits, its own final fits and the meta fit; vote needs the rest.
    base = (recorded["weighted-vote"] + recorded["vote"]).sum()
    meta = (recorded["stacking"] - recorded["weighted-vote"]).clip(lower=0).sum() * sum(POOL_SIZES) / max(POOL_SIZES)
    longest = recorded[[learner.name for learner in DESIGN.pool]].max().max()

    work = (base + meta) * DESIGN.folds * PAPER.repeats
    fits = len(recorded) * PAPER.repeats * (DESIGN.fit_counts().total() + DESIGN.folds * (len(POOL_SIZES) - 1))
    facts = f"{work / 3600:.1f} CPU-hours, {fits:,} fits, {1000 * serial_seconds:.1f} ms serial a fit"
    for cores in (16, 64, 256):
        wall = max(work * max(slowdown, 1) / cores, fits * serial_seconds) + 2 * longest
        yield f"| the replication on {cores} cores | a projection | {wall / 60:.0f} min | | | {facts} |"
