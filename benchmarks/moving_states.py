"""The part of false_alarms.py in which everything moves: synthetic states with winters, a trend, an epidemic, a new
disease, and hospitals that differ and wander. Each has a baseline of two years and one monitored year."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.special import expit

import vladdb

CODES = np.array(["I21", "I50", "I63", "J18", "A41", "K80", "S72", "N39", "U07"])  # The last is the new disease.
LOG_ODDS = np.array([-2.6, -2.6, -2.0, -2.5, -1.5, -4.8, -3.5, -3.9, -1.6])
SHARES = np.array([0.08, 0.1, 0.07, 0.15, 0.05, 0.3, 0.1, 0.15, 0])
PNEUMONIA, NEW_DISEASE = 3, 8
PROJECT = """
inputs.episodes = "episodes.parquet"
baseline = { from = 2021-01-01, to = 2022-12-31 }
[indicators.all]
extends = "hospital_mortality"
"""
MOST_FALSE_ALARMS, LEAST_DOUBLED, LEAST_QUARTERS, MOST_STANDING_OUT = 0.07, 0.85, 0.8, 0.02
POOLED_STATES = 3


@dataclass(frozen=True)
class State:
    """Each disturbance is in log odds: the winters' amplitude, the trend in a year, and the epidemic's three months."""

    winter: float = 0.15
    trend: float = -0.05
    epidemic: float = 0.5
    new_disease_share: float = 0.1
    spread: float = 0.3
    wander: float = 0.12


STATES = {
    "usual": State(),
    "mild": State(0.05, 0.03, 0.2, 0.02, 0.15, 0.05),
    "severe": State(0.3, -0.15, 1.0, 0.25, 0.6, 0.25),
    "still": State(0, 0, 0, 0, 0.3, 0),
}


def one_in_twenty(*odds_ratios: float) -> str:
    limits = (f"{{ odds_ratio = {ratio}, false_alarm.probability = 0.05 }}" for ratio in odds_ratios)
    return f"monitor.limits = [{', '.join(limits)}]"


def episodes(rng: np.random.Generator, state: State, volumes: np.ndarray, changes: np.ndarray) -> pa.Table:
    """Each hospital's odds are multiplied by its change throughout the third year."""
    hospital = np.repeat(np.arange(len(volumes)), 3 * volumes)
    day, age = rng.integers(1095, size=len(hospital)), rng.integers(45, 95, len(hospital))
    code = rng.choice(len(CODES), len(hospital), p=SHARES)
    code[(day >= 850) & (rng.random(len(day)) < state.new_disease_share)] = NEW_DISEASE
    discharged = np.datetime64("2021-01-01") + day
    quarter = (discharged.astype("datetime64[M]") - np.datetime64("2021-01")).astype(int) // 3
    respiratory = np.where(code == PNEUMONIA, 1.5, 1)
    log_odds = (
        LOG_ODDS[code] + 0.04 * (age - 75)
        + respiratory * (state.winter * np.cos(2 * np.pi * day / 365) + state.epidemic * ((day >= 800) & (day < 890)))
        + state.trend * day / 365
        + rng.normal(0, state.spread, len(volumes))[hospital]
        + rng.normal(0, state.wander, (len(volumes), 12))[hospital, quarter]
        + np.log(changes)[hospital] * (day >= 730)
    )  # fmt: skip
    columns = {"episode_id": np.arange(len(day)), "hospital": hospital, "discharged": discharged, "age": age}
    return pa.table(columns | {"principal_diagnosis": CODES[code], "died": rng.random(len(day)) < expit(log_odds)})


def built(table: pa.Table, settings: str, query: str) -> list[dict]:
    with tempfile.TemporaryDirectory() as folder:
        pq.write_table(table, Path(folder, "episodes.parquet"))
        Path(folder, "vladdb.toml").write_text(settings, encoding="utf-8")
        return vladdb.preview(query, folder).to_pylist()


def signalled(table: pa.Table, settings: str, hospitals: int) -> np.ndarray:
    """Two rows, with whether each hospital signalled worse, and better."""
    found = built(table, PROJECT + settings, "select distinct direction, unit::integer as hospital from signals")
    ways = [[row["hospital"] for row in found if row["direction"] == way] for way in ("worse", "better")]
    return np.array([np.isin(np.arange(hospitals), way) for way in ways])


def moving(rng: np.random.Generator, count: int) -> bool:
    """Print the shares that signal in each state, and say whether all are in range.

    False alarms are counted where no hospital changed. The hospitals of one state share the error in its model, so
    several states are pooled. In a further, smaller state, one in ten has doubled its odds.
    """
    in_range, limits = True, one_in_twenty(1.25, 0.8)
    volumes, fewer = (np.geomspace(500, 4000, max(count // each, 20)).astype(int) for each in (2, 5))
    doubled = np.arange(len(fewer)) % 10 == 5
    print("\n| State | Small: worse, better | Large: worse, better | Doubled odds caught |\n" + "|---" * 4 + "|")
    for name, state in STATES.items():
        unchanged = (episodes(rng, state, volumes, np.ones(len(volumes))) for _ in range(POOLED_STATES))
        found = np.mean([signalled(table, limits, len(volumes)) for table in unchanged], axis=0)
        sizes = [found[:, chosen].mean(axis=1) for chosen in (volumes < 1400, volumes >= 1400)]
        caught = signalled(episodes(rng, state, fewer, 1 + doubled), limits, len(fewer))[0, doubled].mean()
        # Where hospitals wander by a quarter, a doubling is no longer far out.
        in_range &= np.max(sizes) <= MOST_FALSE_ALARMS and (caught >= LEAST_DOUBLED or name == "severe")
        shares = " | ".join(f"{worse:.1%}, {better:.1%}" for worse, better in sizes)
        print(f"| {name} | {shares} | {caught:.0%} |", flush=True)
    return bool(in_range)


def quarter_rises(rng: np.random.Generator, count: int) -> bool:
    """With the built-in's limits, the share caught of hospitals of 12,000 stays a year whose odds rise by a quarter."""
    volumes, changes = np.repeat([12_000, 4000], [10, 300]), np.repeat([1.25, 1], [10, 300])
    print("\n| Wandering | Rises of a quarter caught | Others that signalled worse |\n" + "|---" * 3 + "|")
    caught = []
    for wander, states in ((0, max(count // 1000, 1)), (0.12, 1)):
        state = replace(State(), wander=wander)
        worse = np.array([signalled(episodes(rng, state, volumes, changes), "", 310)[0] for _ in range(states)])
        caught.append(worse[:, :10].mean())
        print(f"| {wander} | {worse[:, :10].sum()} of {10 * states} | {worse[:, 10:].mean():.1%} |", flush=True)
    return bool(caught[0] >= LEAST_QUARTERS)


def breakdowns(rng: np.random.Generator, count: int) -> bool:
    """The share of hospitals with a level that stands out, where weekends are worse at all and none has a weak one."""
    volumes, shares = np.geomspace(500, 12_000, max(count // 2, 20)).astype(int), {}
    limits = 'monitor.breakdowns = ["specialty", "admission_day", "age_band"]'
    query = "select count(distinct unit) filter (where stands_out) / count(distinct unit) as share from breakdowns"
    for name in ("usual", "severe"):
        table = episodes(rng, STATES[name], volumes, np.ones(len(volumes)))
        is_weekend = ~np.is_busday(table["discharged"].to_numpy())
        died = table["died"].to_numpy() | (is_weekend & (rng.random(len(table)) < 0.02))
        more = {"died": died, "admitted": table["discharged"], "specialty": rng.integers(12, size=len(table))}
        table = pa.table({column: table[column] for column in table.column_names} | more)
        shares[name] = built(table, PROJECT + limits, query)[0]["share"]
    print(
        "\nHospitals with a level that stands out: " + ", ".join(f"{name} {each:.1%}" for name, each in shares.items())
    )
    return bool(max(shares.values()) <= MOST_STANDING_OUT)


def few_hospitals(rng: np.random.Generator, count: int) -> bool:
    """The shares that signal in states of five hospitals, none of which changed. Each state is an indicator, and has
    codes and hospitals of its own."""
    volumes, states, tables = np.array([500, 1000, 1500, 2000, 3000]), max(count // 20, 4), []
    text, limits = PROJECT.partition("[indicators")[0], one_in_twenty(2, 1.25, 0.8, 0.5)
    for state in range(states):
        table = episodes(rng, State(), volumes, np.ones(5)).to_pandas()
        codes = [f"{'ABCDEFGHIJKLMNOPQRST'[state // 10]}{state % 10}{number}" for number in range(len(CODES))]
        table["principal_diagnosis"] = table["principal_diagnosis"].map(dict(zip(CODES, codes, strict=True)))
        table[["episode_id", "hospital"]] += state * len(table), state * 5
        tables.append(pa.Table.from_pandas(table))
        text += (
            f'[indicators.s{state}]\nextends = "hospital_mortality"\ncohort.principal_diagnosis = {codes}\n{limits}\n'
        )
    query = "select odds_ratio, count(distinct unit) as signalled from signals group by all order by 1 desc"
    shares = {
        row["odds_ratio"]: row["signalled"] / (5 * states) for row in built(pa.concat_tables(tables), text, query)
    }
    print(f"\nIn {states} states of five: " + ", ".join(f"{share:.1%} at {ratio}" for ratio, share in shares.items()))
    return bool(max(shares.values()) <= MOST_FALSE_ALARMS)
