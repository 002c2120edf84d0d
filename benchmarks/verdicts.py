"""Builds seeded synthetic states, and counts the hospitals whose excess survives every check, by what is true of them.

Usage: python benchmarks/verdicts.py [--seed 1] [--states 4]
Exits with 1 unless at least 90% of the hospitals whose odds were always doubled are `high`, and at most 5% of those
that differ only in recording. Only hospitals with 100 or more expected deaths are counted.
"""

import argparse
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
from moving_states import CODES, LOG_ODDS, SHARES, built
from scipy.special import expit

PROJECT = """
inputs.episodes = "episodes.parquet"
baseline = { from = 2021-01-01, to = 2021-12-31 }
[indicators.all]
extends = "hospital_mortality"
"""
HARMED = ["doubled odds", "doubled odds, healthier patients"]
RECORDING = ["emergencies recorded as planned", "no secondary diagnoses", "transfers nobody"]
ORDINARY, EACH_KIND = 150, 5


def hospital(rng: np.random.Generator, number: int, kind: str) -> pd.DataFrame:
    """Two years. Ordinary hospitals differ a little in their care, and transfer a tenth of their patients."""
    count = 2 * int(rng.integers(3500, 7000) if kind != "ordinary" else rng.integers(1000, 7000))
    is_healthier = kind == HARMED[1]
    code, age = rng.choice(len(CODES), count, p=SHARES), rng.integers(45, 95, count)
    emergency, cancer = rng.random((2, count)) < np.array([[0.55, 0.1] if is_healthier else [0.75, 0.2]]).T
    log_odds = LOG_ODDS[code] + 0.04 * (age - 75) + 1.2 * (emergency - 0.75) + cancer - 0.2
    log_odds += np.log(2) if kind in HARMED else rng.normal(0, 0.05) if kind == "ordinary" else 0
    dies = rng.random(count) < expit(log_odds)
    transfer_out = (rng.random(count) < 0.1) & (kind != "transfers nobody")
    return pd.DataFrame(
        {
            "episode_id": number * 10**5 + np.arange(count),
            "hospital": f"{kind}:{number}",
            "discharged": np.datetime64("2021-01-01") + rng.integers(730, size=count),
            "age": age,
            "principal_diagnosis": CODES[code],
            "secondary_diagnoses": np.where(cancer & (kind != "no secondary diagnoses"), "C34", ""),
            "emergency": emergency & (kind != "emergencies recorded as planned"),
            "transfer_out": transfer_out,
            "died": dies & ~transfer_out,
        }
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--states", type=int, default=4)
    options = parser.parse_args()
    rng, kinds, found = (
        np.random.default_rng(options.seed),
        (HARMED + RECORDING) * EACH_KIND + ["ordinary"] * ORDINARY,
        [],
    )
    for _ in range(options.states):
        table = pa.Table.from_pandas(pd.concat(hospital(rng, *each) for each in enumerate(kinds)), preserve_index=False)
        found += built(
            table, PROJECT, "select split_part(unit, ':', 1) as kind, verdict from priorities where expected >= 100"
        )
    verdicts = pd.DataFrame(found)
    print(pd.crosstab(verdicts.kind, verdicts.verdict).to_string())
    harmed, recording = ((verdicts[verdicts.kind.isin(each)].verdict == "high").mean() for each in (HARMED, RECORDING))
    print(f"High: {harmed:.1%} of those with doubled odds, and {recording:.1%} of those that differ in recording.")
    return int(harmed < 0.9 or recording > 0.05)


if __name__ == "__main__":
    sys.exit(main())
