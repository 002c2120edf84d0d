"""Time model 3 on the wards data against glmmTMB, side by side. Exits with 1 if a target is missed.

Usage: VLADDB_SHARED=... python benchmarks/multilevel_speed.py    (needs Rscript with glmmTMB)
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
import numpy as np

from vladdb.multilevel import laplace, mcmc
from vladdb.multilevel.counts import Counts

PATTERNS = """
    select
        dense_rank() over (order by copy, hospital) - 1 as outer_unit,
        dense_rank() over (order by copy, hospital, ward) - 1 as inner_unit,
        dense_rank() over (order by risk_decile) - 1 as decile,
        dense_rank() over (order by sex_origin) - 1 as origin,
        count(*)::double as cases,
        sum(died)::double as events
    from read_parquet($episodes), range($copies) as copies (copy)
    group by copy, hospital, ward, risk_decile, sex_origin
    order by all
"""


def read_counts(episodes: Path, copies: int) -> Counts:
    """Model 3's counts, with every hospital repeated `copies` times under new names."""
    rows = duckdb.execute(PATTERNS, {"episodes": str(episodes), "copies": copies}).fetchnumpy()
    outer, inner, decile, origin, cases, events = (np.asarray(column) for column in rows.values())
    dummies = [term == level for term in (decile, origin) for level in range(1, term.max() + 1)]
    return Counts(np.column_stack([np.ones(len(cases)), *dummies]), cases, events, (outer, inner))


def seconds(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def glmmtmb_seconds(script: Path, episodes: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        csv = str(Path(folder, "episodes.csv"))
        duckdb.read_parquet(str(episodes)).write_csv(csv)
        output = subprocess.run(["Rscript", script, csv], check=True, capture_output=True, text=True).stdout
    return float(output.split()[-1])


def main() -> int:
    shared = Path(os.environ["VLADDB_SHARED"])
    episodes = shared / "data/wards/episodes.parquet"
    counts, tenfold = read_counts(episodes, 1), read_counts(episodes, 10)

    peer = statistics.median(glmmtmb_seconds(shared / "peers/multilevel.R", episodes) for _ in range(3))
    # Alternating the two sizes exposes both to the same changes in load.
    pairs = [(seconds(lambda: laplace.fit(counts)), seconds(lambda: laplace.fit(tenfold))) for _ in range(7)]
    fit, large = np.median(pairs, axis=0)
    intervals = statistics.median(seconds(lambda: laplace.fit(counts).variance_intervals) for _ in range(3))
    started = time.perf_counter()
    posterior = mcmc.sample(counts, laplace.fit(counts))
    sampling = time.perf_counter() - started
    effective = posterior.effective_draws[-2:]

    print(f"glmmTMB, median of 3            {peer:7.3f} s")
    print(f"Laplace, median of 7            {fit:7.3f} s")
    print(f"Laplace with variance intervals {intervals:7.3f} s")
    print(f"Laplace on ten times the data   {large:7.3f} s")
    print(f"MCMC, with its start and warm-up{sampling:7.3f} s")
    print(f"  effective draws: hospital {effective[0]:.0f}, ward {effective[1]:.0f}; R-hat {posterior.r_hat.max():.4f}")
    targets = {
        f"Laplace is {peer / fit:.0f} times as fast as glmmTMB (at least 15)": peer / fit >= 15,
        f"Ten times the data takes {large / fit:.1f} times as long (at most 12)": large / fit <= 12,
        f"MCMC gives {effective.min():.0f} effective draws (at least 400) in {sampling / peer:.2f} times "
        "glmmTMB's time (at most 6)": effective.min() >= 400 and sampling / peer <= 6,
    }
    for target, met in targets.items():
        print("met   " if met else "MISSED", target)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
