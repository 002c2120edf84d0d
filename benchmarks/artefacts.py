"""Plants flaws in the data, and changes in care, in seeded synthetic hospitals, and counts the alerts that are marked.

Usage: python benchmarks/artefacts.py [--seed 1] [--hospitals 16] [--only PART]
Exits with 1 unless "check the data first" flags at least 95% of the flaws' alerts and at most 10% of care's, and at
least 90% of the hospitals with both a flaw and tripled odds keep a worse alert that is not flagged. Of the
alerts of unforeseen flaws 90% must be flagged, and at most 5% of sound hospitals may have a finding about recording.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from unforeseen_flaws import unforeseen

import vladdb

COMORBIDITIES = {"R57": (0.08, 5.0), "N17": (0.2, 2.5), "C34": (0.1, 3.0), "F03": (0.12, 1.8), "I10": (0.4, 1.0)}
SOUND_PER_PLANTED = 6
PROJECT = """
max_rejected = 0.05
inputs = { episodes = "episodes.parquet", deaths = { path = "deaths.parquet", complete_to = 2023-03-31 } }
baseline = { from = 2021-01-01, to = 2021-12-31 }

[indicators.in_hospital]
outcome.kind = "in_hospital_death"
cohort = { principal_diagnosis = ["I21"], age = [30, 89], exclude = ["transfer_out"] }
risk.age_bands = [30, 60, 70, 80]
risk.comorbidities = { shock = ["R57"], renal = ["N17"], cancer = ["C34"], dementia = ["F03"] }

[indicators.thirty_days]
extends = "in_hospital"
outcome = { kind = "death_within", days = 30 }

[indicators.by_diagnosis]
outcome.kind = "in_hospital_death"
risk = { by_diagnosis.min_events = 50, age_bands = [30, 60, 70, 80] }
"""
# An alert is put down to what was planted if it points the way that that pushes, on an indicator that it touches. A
# flaw's is not, if the same hospital has such an alert without the flaw.
ALERTS = (
    "select unit, split_part(unit, ':', 1) as planted, indicator, direction, check_data_first as marked from alerts"
)

Plant = Callable[[pd.DataFrame, pd.Series], None]


def blank(column: str, who: str, value: object = None) -> Plant:
    def plant(year: pd.DataFrame, chosen: pd.Series) -> None:
        year.loc[chosen & year.eval(who), column] = value

    return plant


def rewrite_ids(change: Callable[[pd.Series], pd.Series]) -> Plant:
    def plant(year: pd.DataFrame, chosen: pd.Series) -> None:
        year.loc[chosen, "patient_id"] = change(year.patient_id[chosen])

    return plant


def left_open(year: pd.DataFrame, chosen: pd.Series) -> None:
    """Copies of a third of the chosen are still in hospital, and so alive, on the last day."""
    for row in year.index[chosen][::3]:
        still_in = {"episode_id": f"{year.episode_id[row]}+", "patient_id": f"{year.patient_id[row]}1", "died": "no"}
        year.loc[len(year)] = dict(year.loc[row]) | still_in | {"discharged": LAST_DAY, "died_on": pd.NaT}


def reissued_late(year: pd.DataFrame, chosen: pd.Series) -> None:
    """From May, only survivors' ids change, so that every death in hospital still matches."""
    rewrite_ids(lambda ids: "9" + ids.str[1:])(year, chosen & (year.discharged >= "2022-05-01") & (year.died == "no"))


LAST_DAY = pd.Timestamp("2022-12-31")
BOTH, LINKED, GROUPED = ("in_hospital", "thirty_days"), ("thirty_days",), ("by_diagnosis",)
# Each flaw: its kind, the way that it pushes, the indicators that it touches, and what it does to 50% to 90% of a year.
FLAWS: dict[str, tuple[str, str, tuple[str, ...], Plant]] = {
    "comorbidities uncoded": ("coding depth", "worse", BOTH, blank("secondary_diagnoses", "age > 0", "")),
    "shock coded for all": ("coding depth", "better", BOTH, blank("secondary_diagnoses", "age > 0", "R57;N17")),
    "survivors sent on": ("transfers", "worse", BOTH, blank("transfer_out", "survives", True)),
    "survivors have no age": ("lost rows", "worse", BOTH, blank("age", "survives")),
    "survivors not sent": ("lost rows", "worse", BOTH, blank("sent", "survives", False)),
    "deaths have no outcome": ("lost rows", "better", ("in_hospital",), blank("died", "died == 'yes'")),
    "deaths unreadable": ("lost rows", "better", BOTH, blank("died", "died == 'yes'", "deceased")),
    "ids lose their zeros": ("damaged ids", "better", LINKED, rewrite_ids(lambda ids: ids.str.lstrip("0"))),
    "ids get a prefix": ("damaged ids", "better", LINKED, rewrite_ids(lambda ids: "MRN" + ids)),
    "ids are issued anew": ("damaged ids", "better", LINKED, rewrite_ids(lambda ids: "9" + ids.str[1:])),
    "ids break part of the way": ("damaged ids", "better", LINKED, reissued_late),
    "deaths coded as sepsis": (
        "changed codes",
        "better",
        GROUPED,
        blank("principal_diagnosis", "died == 'yes'", "A41.9"),
    ),
    "deaths coded as chest pain": (
        "changed codes",
        "worse",
        GROUPED,
        blank("principal_diagnosis", "died == 'yes'", "R07.4"),
    ),
    "open stays dated": ("open stays", "better", BOTH, left_open),
}
AND_HARM = " and tripled odds"
CARE = {"odds times 1.5": 1.5, "odds times 2": 2.0, "odds times 3": 3.0, "odds times 0.5": 0.5, "odds times 0.3": 0.3}


def hospital(rng: np.random.Generator, number: int, planted: str, with_flaws: bool) -> pd.DataFrame:
    """Two years. Hospitals differ a little in their patients, coding and transfers, and all lose a few values."""
    count = int(rng.integers(400, 1600))
    day, age = rng.integers(730, size=count), rng.normal(rng.normal(70, 2), 10, count).clip(30, 89).round()
    has = {code: rng.random(count) < share for code, (share, _) in COMORBIDITIES.items()}
    log_odds = -3.2 + 0.04 * (age - 70) + sum(np.log(ratio) * has[code] for code, (_, ratio) in COMORBIDITIES.items())
    flaw = planted.removesuffix(AND_HARM)
    log_odds += np.log(CARE.get(planted, 1) if flaw == planted else 3) * (day >= 365)
    principal = rng.choice(["I21.0", "A41.9", "R07.4"], count, p=[0.96, 0.02, 0.02])
    log_odds += 2.5 * (principal == "A41.9") - 2 * (principal == "R07.4")
    died = rng.random(count) < expit(log_odds)
    days_left = np.where(died, 0, np.where(rng.random(count) < expit(log_odds), 10, rng.exponential(3000, count) + 31))
    depth = rng.uniform(0.85, 1)
    coded = [np.where(has[code] & (rng.random(count) < depth), f"{code};", "") for code in COMORBIDITIES]
    rows = pd.DataFrame(
        {
            "episode_id": [f"{number}-{case}" for case in range(count)],
            "patient_id": [f"00{number:04}{case:04}" for case in range(count)],
            "hospital": f"{planted}:{number}",
            "discharged": np.datetime64("2021-01-01") + day,
            "age": np.where(rng.random(count) < 0.003, np.nan, age),
            "principal_diagnosis": principal,
            "secondary_diagnoses": ["".join(codes) for codes in zip(*coded, strict=True)],
            "died": np.where(died, "yes", "no"),
            "transfer_out": ~died & (rng.random(count) < rng.uniform(0.03, 0.12)),
            "died_on": np.datetime64("2021-01-01") + day + days_left.astype(int),
            "survives": days_left > 30,
            "sent": True,
        }
    )
    rows["registered_as"] = rows.patient_id
    chosen = pd.Series((day >= 365) & (rng.random(count) < rng.uniform(0.5, 0.9)))
    if with_flaws and flaw in FLAWS:
        FLAWS[flaw][-1](rows, chosen)
    return rows[rows.sent]


def built(rng: np.random.Generator, planted: list[str], with_flaws: bool) -> pd.DataFrame:
    names = planted + ["sound"] * SOUND_PER_PLANTED * len(planted)
    rows = pd.concat([hospital(rng, number, name, with_flaws) for number, name in enumerate(names)])
    deaths = rows.loc[rows.died_on <= "2023-03-31", ["registered_as", "died_on"]]
    with tempfile.TemporaryDirectory() as folder:
        rows.to_parquet(Path(folder, "episodes.parquet"))
        deaths.rename(columns={"registered_as": "patient_id"}).to_parquet(Path(folder, "deaths.parquet"))
        Path(folder, "vladdb.toml").write_text(PROJECT, encoding="utf-8")
        with vladdb.build(folder) as results:
            return results.sql(ALERTS).to_pandas()


def harm_beside_flaws(seed: int, hospitals: int) -> float:
    """Print and return the share of hospitals with a flaw and tripled odds that keep an unflagged worse alert."""
    found = built(np.random.default_rng(seed), [name + AND_HARM for name in FLAWS] * hospitals, with_flaws=True)
    standing = found[(found.direction == "worse") & ~found.marked]
    print("\n| Flaw, beside tripled odds | Hospitals with an unflagged alert | On an indicator that the flaw touches |")
    print("|---" * 3 + "|")
    kept = np.zeros(2, int)
    for name, (_, _, indicators, _) in FLAWS.items():
        own = standing[standing.planted == name + AND_HARM]
        counts = own.unit.nunique(), own[own.indicator.isin(indicators)].unit.nunique()
        kept += counts
        print(f"| {name} | {counts[0]} of {hospitals} | {counts[1]} |")
    shares = kept / (hospitals * len(FLAWS))
    print(f"| all | {shares[0]:.1%} | {shares[1]:.1%} |")
    return float(shares[0])


def foreseen(seed: int, hospitals: int) -> bool:
    planted, chart = [*FLAWS, *CARE] * hospitals, ["unit", "indicator", "direction"]
    found, anyway = (built(np.random.default_rng(seed), planted, with_flaws) for with_flaws in (True, False))
    found = found[found.planted.isin(CARE) | ~found.set_index(chart).index.isin(anyway.set_index(chart).index)]
    causes = {name: flaw[:3] for name, flaw in FLAWS.items()}
    causes |= {name: ("care", "worse" if ratio > 1 else "better", BOTH + GROUPED) for name, ratio in CARE.items()}
    totals = {"flaws": np.zeros(2, int), "care": np.zeros(2, int)}
    print("| Kind | Planted | Alerts | Marked |\n" + "|---" * 4 + "|")
    for name, (kind, direction, indicators) in causes.items():
        own = found[(found.planted == name) & (found.direction == direction) & found.indicator.isin(indicators)]
        alerts, marked = len(own), int(own.marked.sum())
        totals["care" if kind == "care" else "flaws"] += alerts, marked
        print(f"| {kind} | {name} | {alerts} | {f'{marked / alerts:.0%}' if alerts else 'prevented'} |")
    for name, (alerts, marked) in totals.items():
        print(f"| all {name} | | {alerts} | {marked / alerts:.1%} |")
    flaws, care = (marked / alerts for alerts, marked in totals.values())
    return bool(harm_beside_flaws(seed, hospitals // 2) >= 0.9 and flaws >= 0.95 and care <= 0.1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--hospitals", type=int, default=16, help="how many with each flaw and each change in care")
    parser.add_argument("--only", choices=["foreseen", "unforeseen"])
    options = parser.parse_args()
    parts = [part for part in (foreseen, unforeseen) if options.only in (None, part.__name__)]
    return int(not all([part(options.seed, options.hospitals) for part in parts]))


if __name__ == "__main__":
    sys.exit(main())
