"""Time model 3 on the wards data against glmmTMB, side by side. Exits with 1 if a target is missed.

Both sides start from episodes in memory. Ours includes grouping them and the variances' intervals.

Usage: VLADDB_SHARED=... python benchmarks/multilevel_speed.py [--cpu]    (needs Rscript with glmmTMB)
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
import numpy as np
from threadpoolctl import threadpool_limits

from vladdb.statistics.multilevel import laplace, mcmc
from vladdb.statistics.multilevel.counts import Counts

ROUNDS = 3
COPIES = """
    create table episodes as
    select * replace (hospital || '.' || copy as hospital) from read_parquet($file), range($copies) as copies (copy)
"""
PATTERNS = """
    select
        dense_rank() over (order by hospital) - 1 as outer_unit,
        dense_rank() over (order by hospital, ward) - 1 as inner_unit,
        dense_rank() over (order by risk_decile) - 1 as decile,
        dense_rank() over (order by sex_origin) - 1 as origin,
        count(*)::double as cases,
        sum(died)::double as events
    from episodes
    group by hospital, ward, risk_decile, sex_origin
    order by all
"""
# The peer's script prints only the clock time of its fit. This keeps the whole timing.
TIMED_SCRIPT = """
    system.time <- function(fit) timing <<- base::system.time(fit)
    source(commandArgs(TRUE)[2])
    cat(timing[["elapsed"]], timing[["user.self"]] + timing[["sys.self"]])
"""


def load(episodes: Path, copies: int) -> duckdb.DuckDBPyConnection:
    """The episodes, with every hospital repeated `copies` times under new names. One thread, as glmmTMB uses."""
    return duckdb.connect(config={"threads": 1}).execute(COPIES, {"file": str(episodes), "copies": copies})


def grouped(database: duckdb.DuckDBPyConnection) -> Counts:
    outer, inner, decile, origin, cases, events = map(np.asarray, database.execute(PATTERNS).fetchnumpy().values())
    dummies = [term == level for term in (decile, origin) for level in range(1, term.max() + 1)]
    return Counts(np.column_stack([np.ones(len(cases)), *dummies]), cases, events, (outer, inner))


def timed(job: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock and of CPU."""
    clock, cpu = time.perf_counter(), time.process_time()
    job()
    return time.perf_counter() - clock, time.process_time() - cpu


def glmmtmb(script: Path, database: duckdb.DuckDBPyConnection) -> tuple[float, float]:
    """The fit's own seconds on the clock and of CPU, without R's start or its reading of the data."""
    with tempfile.TemporaryDirectory() as folder:
        csv = str(Path(folder, "episodes.csv"))
        database.table("episodes").write_csv(csv)
        line = ["Rscript", "-e", TIMED_SCRIPT, csv, str(script)]
        *_, clock, cpu = subprocess.run(line, check=True, capture_output=True, text=True).stdout.split()
    return float(clock), float(cpu)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu", action="store_true", help="judge by CPU seconds, on a busy machine")
    options = parser.parse_args()
    threadpool_limits(1, "blas")  # As a build does.
    shared = Path(os.environ["VLADDB_SHARED"])
    wards, tenfold = (load(shared / "data/wards/episodes.parquet", copies) for copies in (1, 10))
    effective = []

    def sample() -> None:
        counts = grouped(wards)
        effective.append(mcmc.sample(counts, laplace.fit(counts), seed=len(effective)).effective_draws[-2:].min())

    jobs = {
        "glmmTMB": lambda: glmmtmb(shared / "peers/multilevel.R", wards),
        "Laplace": lambda: timed(lambda: laplace.fit(grouped(wards)).variance_draws(1)),
        "Laplace, ten times the data": lambda: timed(lambda: laplace.fit(grouped(tenfold)).variance_draws(1)),
        "MCMC, with start and warm-up": lambda: timed(sample),
    }
    # Taking turns exposes every job to the same changes in load.
    medians = np.median([[job() for job in jobs.values()] for _ in range(ROUNDS)], axis=0)
    print(f"{f'Median of {ROUNDS}':30}{'seconds':>9}{'CPU':>9}")
    for name, (clock, cpu) in zip(jobs, medians, strict=True):
        print(f"{name:30}{clock:9.3f}{cpu:9.3f}")

    peer, fit, large, sampling = medians[:, 1 if options.cpu else 0]
    targets = {
        f"Laplace is {peer / fit:.0f} times as fast as glmmTMB (at least 15)": peer / fit >= 15,
        f"Ten times the data takes {large / fit:.1f} times as long (at most 12)": large / fit <= 12,
        f"MCMC gives {min(effective):.0f} or more effective draws of both variances (at least 400) in "
        f"{sampling / peer:.1f} times glmmTMB's time (at most 6)": min(effective) >= 400 and sampling / peer <= 6,
    }
    for target, met in targets.items():
        print("met   " if met else "MISSED", target)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
