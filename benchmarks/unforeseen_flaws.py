"""The part of artefacts.py that plants flaws for which vladdb has no code of their own, in a user's own columns."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

import vladdb

PROJECT = """
inputs.episodes = "episodes.parquet"
baseline = { from = 2021-01-01, to = 2021-12-31 }
[indicators.x]
outcome.kind = "in_hospital_death"
cohort = { require = ["eligible"], where.specialty = ["medicine"] }
[indicators.x.risk]
age_bands = [30, 50, 60, 70, 80]
categorical = { sex = "female", triage = "routine" }
flags = ["ventilated"]
numeric = ["severity"]
comorbidities.shock = ["R57"]
"""
# Each flaw: the way that it pushes, whose records it touches, the column, and what that becomes.
FLAWS = {
    "urgent patients triaged as routine": ("worse", "age > 0", "triage", "'routine'"),
    "triage left empty": ("worse", "age > 0", "triage", "'unknown'"),
    "severity left at its default": ("worse", "age > 0", "severity", "2.0"),
    "severity on another scale": ("better", "age > 0", "severity", "severity * 1.6"),
    "ages 25 years too low": ("worse", "age >= 55", "age", "age - 25"),
    "everyone entered as male": ("better", "age > 0", "sex", "'male'"),
    "everyone entered as ventilated": ("better", "age > 0", "ventilated", "age > 0"),
    "shock written as a local code": ("worse", "secondary_diagnoses == 'R57'", "secondary_diagnoses", "'LOC57'"),
    "survivors no longer eligible": ("worse", "not died", "eligible", "age < 0"),
    "the very ill moved to another specialty": ("better", "died or severity > 6", "specialty", "'intensive care'"),
}
CARE = {"odds times 1.5": 1.5, "odds times 2": 2.0, "odds times 3": 3.0, "odds times 0.5": 0.5}
AND_HARM, SOUND_PER_PLANTED = " and tripled odds", 3
ALERTS = "select unit, split_part(unit, ':', 1) as planted, direction, check_data_first as flagged from alerts"
RECORDING = "('changed_recording', 'changed_coding', 'coding_fell', 'low_coding', 'few_deaths')"
WITH_FINDINGS = f"select distinct unit from data_quality where kind in {RECORDING} and unit like 'sound%'"


def hospital(rng: np.random.Generator, number: int, planted: str, with_flaws: bool) -> pd.DataFrame:
    """Two years. Hospitals differ in their patients, who are also older and sicker each winter."""
    count = int(rng.integers(600, 2400))
    day = rng.integers(730, size=count)
    winter = np.cos(2 * np.pi * day / 365)
    triage, urgent = rng.random(count), rng.uniform(0.3, 0.5) + 0.05 * winter
    rows = pd.DataFrame(
        {
            "episode_id": [f"{number}-{case}" for case in range(count)],
            "hospital": f"{planted}:{number}",
            "discharged": np.datetime64("2021-01-01") + day,
            "age": rng.normal(rng.normal(68, 2) + 2 * winter, 11).clip(30, 95).round(),
            "sex": rng.choice(["female", "male"], count),
            "triage": np.select([triage < urgent, triage < 0.97], ["urgent", "routine"], "unknown"),
            "ventilated": rng.random(count) < rng.uniform(0.05, 0.12),
            "severity": rng.normal(5 + 0.2 * winter, 1.5).clip(0).round(),
            "secondary_diagnoses": np.where(rng.random(count) < rng.uniform(0.1, 0.15), "R57", "I10"),
            "eligible": rng.random(count) < rng.uniform(0.85, 0.95),
            "specialty": rng.choice(["medicine", "intensive care"], count, p=[0.93, 0.07]),
        }
    )
    log_odds = rows.eval(
        "-4.2 + 0.04 * (age - 70) + 0.9 * (sex == 'male') + 1.2 * (triage == 'urgent') + 1.2 * ventilated"
        " + 0.3 * (severity - 5) + 1.6 * (secondary_diagnoses == 'R57')"
    )
    flaw = planted.removesuffix(AND_HARM)
    log_odds += np.log(CARE.get(planted, 1) if flaw == planted else 3) * (day >= 365)
    rows["died"] = rng.random(count) < expit(log_odds)
    chosen = (day >= 365) & (rng.random(count) < rng.uniform(0.6, 1))
    if with_flaws and flaw in FLAWS:
        _, who, column, value = FLAWS[flaw]
        rows[column] = rows[column].mask(chosen & rows.eval(who), rows.eval(value, engine="python"))
    return rows


def built(seed: int, planted: list[str], with_flaws: bool) -> tuple[pd.DataFrame, float]:
    """The alerts, and the share of sound hospitals that have a finding about their recording."""
    rng, sound = np.random.default_rng(seed), ["sound"] * SOUND_PER_PLANTED * len(planted)
    rows = pd.concat([hospital(rng, number, name, with_flaws) for number, name in enumerate(planted + sound)])
    with tempfile.TemporaryDirectory() as folder:
        rows.to_parquet(Path(folder, "episodes.parquet"))
        Path(folder, "vladdb.toml").write_text(PROJECT, encoding="utf-8")
        with vladdb.build(folder) as results:
            return results.sql(ALERTS).to_pandas(), results.sql(WITH_FINDINGS).num_rows / len(sound)


def unforeseen(seed: int, hospitals: int) -> bool:
    """Print the shares of alerts that are flagged, and say whether all are in range."""
    planted = [*FLAWS, *CARE] * hospitals + [name + AND_HARM for name in FLAWS] * (hospitals // 2)
    (found, false_findings), (anyway, _) = (built(seed, planted, with_flaws) for with_flaws in (True, False))
    is_added = ~found.set_index(["unit", "direction"]).index.isin(anyway.set_index(["unit", "direction"]).index)
    ways = {name: flaw[0] for name, flaw in FLAWS.items()}
    of_flaws = found[is_added & (found.direction == found.planted.map(ways))]
    of_care = found[(found.planted.map(CARE) > 1) == (found.direction == "worse")].query("planted in @CARE")
    standing = found[(found.direction == "worse") & ~found.flagged]
    print("\n| Unforeseen flaw | Alerts | Flagged | Unflagged alert beside tripled odds |\n" + "|---" * 4 + "|")
    kept = {name: standing[standing.planted == name + AND_HARM].unit.nunique() for name in FLAWS}
    for name in FLAWS:
        own = of_flaws[of_flaws.planted == name]
        print(f"| {name} | {len(own)} | {own.flagged.mean():.0%} | {kept[name]} of {hospitals // 2} |")
    kept_share = sum(kept.values()) / (len(FLAWS) * (hospitals // 2))
    print(f"| all flaws | {len(of_flaws)} | {of_flaws.flagged.mean():.1%} | {kept_share:.1%} |")
    print(f"| changes in care | {len(of_care)} | {of_care.flagged.mean():.1%} | |")
    print(f"\nSound hospitals with a finding about their recording, in two years: {false_findings:.1%}")
    return bool(of_flaws.flagged.mean() >= 0.9 and of_care.flagged.mean() <= 0.1 and false_findings <= 0.05)
