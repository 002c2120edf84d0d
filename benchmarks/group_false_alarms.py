"""Sends seeded synthetic hospitals that do not change through a real build with charts by diagnosis group, and counts
those with a false alarm on any of them. Each is promised 5% in a year.

Usage: python benchmarks/group_false_alarms.py [--seed 1] [--hospitals 600]
Exits with 1 if more than 6.5% of the hospitals signal, in either direction.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.special import expit

import vladdb

VOLUMES = (150, 600, 2400)
GROUPS = 60
MOST = 0.065
# Standard deviations of the log odds between hospitals, and between one hospital's groups.
SPREADS = {"all_units": (0, 0), "own_past": (0.5, 0.3)}

PROJECT = """
inputs.episodes = "episodes.parquet"
baseline = { from = 2021-01-01, to = 2021-12-31 }

[indicators.deaths]
outcome = { kind = "in_hospital_death" }
risk = { by_diagnosis = true, age_bands = [0, 50, 70] }
monitor.by_group = true
monitor.limits = [
    { odds_ratio = 2, false_alarm = { probability = 0.05, per = "unit" } },
    { odds_ratio = 0.5, false_alarm = { probability = 0.05, per = "unit" } },
]
"""
SIGNALLED = """
select direction, list(distinct unit::integer) as hospitals
from signals
where contains(indicator, '/')
group by direction
"""


def episodes(rng: np.random.Generator, volumes: np.ndarray, between: float, within: float) -> pa.Table:
    """A baseline year and a monitored one. A few groups are common, most are rare, and risks run from 0.3% to 40%."""
    hospital = np.repeat(np.arange(len(volumes)), rng.poisson(2 * volumes))
    shares = 1 / np.arange(2, GROUPS + 2)
    group = rng.choice(GROUPS, len(hospital), p=shares / shares.sum())
    age = rng.integers(20, 95, len(hospital))
    effects = rng.normal(0, between, (len(volumes), 1)) + rng.normal(0, within, (len(volumes), GROUPS))
    log_odds = rng.uniform(-5.5, -1, GROUPS)[group] + 0.6 * np.digitize(age, [50, 70]) - 0.6 + effects[hospital, group]
    return pa.table(
        {
            "episode_id": np.arange(len(hospital)),
            "hospital": hospital,
            "discharged": np.datetime64("2021-01-01") + rng.integers(730, size=len(hospital)),
            "age": age,
            "principal_diagnosis": pa.array([f"K{number:02}" for number in range(GROUPS)]).take(group),
            "died": rng.random(len(hospital)) < expit(log_odds),
        }
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--hospitals", type=int, default=600, help="how many of each volume")
    options = parser.parse_args()
    volumes, shares = np.repeat(VOLUMES, options.hospitals), []
    print(
        f"| Against | Direction | {' | '.join(f'{volume} a year' for volume in VOLUMES)} | All |\n" + "|---" * 6 + "|"
    )
    for compare, spreads in SPREADS.items():
        with tempfile.TemporaryDirectory() as folder:
            rng = np.random.default_rng(options.seed)
            pq.write_table(episodes(rng, volumes, *spreads), Path(folder, "episodes.parquet"))
            Path(folder, "vladdb.toml").write_text(f'{PROJECT}monitor.compare = "{compare}"\n', encoding="utf-8")
            with vladdb.build(folder) as results:
                found = {row["direction"]: row["hospitals"] for row in results.sql(SIGNALLED).to_pylist()}
        for direction in ("worse", "better"):
            signalled = np.isin(np.arange(len(volumes)), found.get(direction, []))
            by_volume = " | ".join(f"{signalled[volumes == volume].mean():.1%}" for volume in VOLUMES)
            shares.append(signalled.mean())
            print(f"| {compare} | {direction} | {by_volume} | {shares[-1]:.1%} |")
    return int(max(shares) > MOST)


if __name__ == "__main__":
    sys.exit(main())
