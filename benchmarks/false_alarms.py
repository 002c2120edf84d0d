"""Sends seeded synthetic in-control hospitals through a real build, and compares their false alarms with the promises.

Usage: python benchmarks/false_alarms.py [--seed 1] [--hospitals 2000] [--only PART]
Exits with 1 if any result for hospitals that are alike is further from its promise than sampling error allows, or any
for hospitals that differ or move is outside its range.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from moving_states import breakdowns, few_hospitals, moving, quarter_rises
from scipy.optimize import brentq
from scipy.special import expit, logit
from scipy.stats import binomtest, norm
from unlike_hospitals import case_mixes, detection_times, falling_variation

import vladdb

VOLUMES = (24, 120, 600)
LONG_CHART = 20_000
FAMILY_ERROR = 0.01  # The chance that correct promises fail the whole benchmark.
SPREADS = (0.3, 0.7)  # Standard deviations of hospitals' log odds.
FALSE_ALARMS = (0.035, 0.065)
COVERAGE = (0.92, 0.98)

PROJECT = """
inputs.episodes = "episodes.parquet"
baseline = { from = 2021-01-01, to = 2021-12-31 }
"""
INDICATOR = """
[indicators.{name}]
outcome = {{ kind = "in_hospital_death" }}
risk.expected = "risk"
monitor.head_start = {head_start}
monitor.limits = [{limits}]
"""
ONE_IN_TWENTY = "false_alarm = { probability = 0.05, months = 12 }"
# Each indicator is named for how its limits are stated: a head start, and the statement at each odds ratio.
YEAR_DESIGNS = {
    "h": (0, {1.3: "h = 2.8", 0.7: "h = 2.6"}),
    "run_length": (0, {2: "run_length = 1000", 0.5: "run_length = 1000"}),
    "false_alarm": (0, {2: ONE_IN_TWENTY, 0.5: ONE_IN_TWENTY}),
    "false_alarm_with_head_start": (0.5, {2: ONE_IN_TWENTY, 0.5: ONE_IN_TWENTY}),
}
DIFFERING_DESIGNS = {name: (0, {2: ONE_IN_TWENTY}) for name in ("all_units", "own_past")}
LONG_DESIGNS = {"run_length": (0, dict.fromkeys([2, 0.5], "run_length = 500"))}

IN_A_YEAR = """
select
    indicator, odds_ratio, volume,
    avg(h) as h, avg(false_alarm_probability) as promised, count(*) as units, count(crossed) as signalled
from unit_limits
inner join (select unit, count(*) as volume from vlad group by unit) using (unit)
left join (select distinct indicator, unit, direction, level, true as crossed from signals)
    using (indicator, unit, direction, level)
group by all
order by indicator, odds_ratio desc, volume
"""
OF_EVERY_TENTH = IN_A_YEAR.replace("group by all", "where unit::integer % 10 = 0 group by all")
INTERVALS = "select unit::integer as hospital, odds_ratio_lower, odds_ratio_upper from unit_effects order by 1"
# Runs are chosen by where they start. Taking all that finish would leave out long ones.
RUNS = f"""
with runs as (
    select
        direction, case_number,
        lag(case_number, 1, 0) over (partition by unit, direction order by case_number) as previous
    from signals
)
select
    odds_ratio, h, in_control as promised, count(*) as runs,
    avg(case_number - previous) as mean, stddev(case_number - previous) / sqrt(count(*)) as error
from runs
inner join run_lengths using (direction)
where previous < {LONG_CHART * 3 // 4}
group by all
order by odds_ratio desc
"""


def hospitals(
    rng: np.random.Generator, volumes: np.ndarray, effects: np.ndarray | None = None, change: float = 1
) -> pa.Table:
    """A baseline year and a monitored one, in which every patient dies with exactly the stated risk.

    But each hospital's log odds are moved by its effect, and every tenth one's odds by `change` in the second year.
    """
    hospital = np.tile(np.repeat(np.arange(len(volumes)), volumes), 2)
    cases = len(hospital)
    days = np.repeat([0, 365], cases // 2) + rng.integers(365, size=cases)
    log_odds = rng.normal(-2.3, 1, cases).round(2)
    moved = (
        log_odds + (0 if effects is None else effects[hospital]) + np.log(change) * (days >= 365) * (hospital % 10 == 0)
    )
    return pa.table(
        {
            "episode_id": np.arange(cases),
            "hospital": hospital,
            "discharged": np.datetime64("2021-01-01") + days,
            "risk": expit(log_odds),
            "died": rng.random(cases) < expit(moved),
        }
    )


def built(episodes: pa.Table, designs: dict, *queries: str) -> list[list[dict]]:
    """Build the episodes under each design, and answer the queries."""
    text = PROJECT
    for name, (head_start, statements) in designs.items():
        limits = ", ".join(f"{{ odds_ratio = {ratio}, {statement} }}" for ratio, statement in statements.items())
        text += INDICATOR.format(name=name, head_start=head_start, limits=limits)
        text += 'monitor.compare = "own_past"\n' if name == "own_past" else ""
    with tempfile.TemporaryDirectory() as folder:
        pq.write_table(episodes, Path(folder, "episodes.parquet"))
        Path(folder, "vladdb.toml").write_text(text, encoding="utf-8")
        results = vladdb.build(folder)
        return [results.sql(query).to_pylist() for query in queries]


def first_years(rng: np.random.Generator, count: int) -> list[float]:
    """Print the share of hospitals that signal in a year, and return each comparison's p-value."""
    episodes, p_values = hospitals(rng, np.repeat(VOLUMES, count)), []
    print("| Limit stated by | Odds ratio | Cases a year | h | Promised | Signalled | p |\n" + "|---" * 7 + "|")
    for name, design in YEAR_DESIGNS.items():
        (groups,) = built(episodes, {name: design}, IN_A_YEAR)
        for group in groups:
            p_values.append(binomtest(group["signalled"], group["units"], group["promised"]).pvalue)
            print(
                f"| {name} | {group['odds_ratio']:g} | {group['volume']} | {group['h']:.2f} | {group['promised']:.2%} "
                f"| {group['signalled'] / group['units']:.2%} | {p_values[-1]:.2f} |"
            )
    return p_values


def long_runs(rng: np.random.Generator, count: int) -> list[float]:
    """Print the mean cases between false alarms, and return each comparison's p-value."""
    (limits,) = built(hospitals(rng, np.full(count, LONG_CHART)), LONG_DESIGNS, RUNS)
    p_values = []
    print("\n| Odds ratio | h | Runs | Promised | Mean run | Standard error | p |\n" + "|---" * 7 + "|")
    for limit in limits:
        p_values.append(2 * norm.sf(abs(limit["mean"] - limit["promised"]) / limit["error"]))
        print(
            f"| {limit['odds_ratio']:g} | {limit['h']:.2f} | {limit['runs']} | {limit['promised']:.0f} "
            f"| {limit['mean']:.0f} | {limit['error']:.0f} | {p_values[-1]:.2f} |"
        )
    return p_values


def level_of_all(episodes: pa.Table, effects: np.ndarray) -> float:
    """The one effect that would give all hospitals together their true risks. Each is compared with that."""
    log_odds = logit(episodes["risk"].to_numpy())
    events = expit(log_odds + effects[episodes["hospital"].to_numpy()]).sum()
    return brentq(lambda level: expit(log_odds + level).sum() - events, -5, 5)


def differing(rng: np.random.Generator, count: int) -> bool:
    """Print the shares of hospitals that signal when they differ, and say whether all are in range."""
    print(
        "\n| Standard deviation | Cases a year | Against all units | Against own past | Doubled odds caught | Covered |"
    )
    print("|---" * 6 + "|")
    in_range = True
    for spread in SPREADS:
        volumes = np.repeat(VOLUMES, count)
        effects = rng.normal(0, spread, len(volumes))
        unchanged, doubled = hospitals(rng, volumes, effects), hospitals(rng, volumes, effects, change=2)
        all_units, own_past = ({name: design} for name, design in DIFFERING_DESIGNS.items())
        against_all, intervals = built(unchanged, all_units, IN_A_YEAR, INTERVALS)
        shares = [against_all, *built(unchanged, own_past, IN_A_YEAR), *built(doubled, own_past, OF_EVERY_TENTH)]
        hospital, lower, upper = (np.array([row[name] for row in intervals]) for name in intervals[0])
        truth = np.exp(effects - level_of_all(unchanged, effects))[hospital]
        covered = (lower <= truth) & (truth <= upper)
        for volume, *groups in zip(VOLUMES, *shares, strict=True):
            others, false_alarms, caught = (group["signalled"] / group["units"] for group in groups)
            coverage = covered[volumes[hospital] == volume].mean()
            in_range &= FALSE_ALARMS[0] <= false_alarms <= FALSE_ALARMS[1] and COVERAGE[0] <= coverage <= COVERAGE[1]
            print(f"| {spread} | {volume} | {others:.1%} | {false_alarms:.1%} | {caught:.1%} | {coverage:.1%} |")
    return in_range


def alike(rng: np.random.Generator, count: int) -> bool:
    p_values = first_years(rng, count) + long_runs(rng, max(count // 25, 2))
    least = FAMILY_ERROR / len(p_values)
    print(f"\nThe least of {len(p_values)} p-values is {min(p_values):.3f}. One under {least:.4f} fails.")
    return min(p_values) >= least


PARTS = (
    alike,
    differing,
    case_mixes,
    falling_variation,
    detection_times,
    moving,
    quarter_rises,
    few_hospitals,
    breakdowns,
)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--hospitals", type=int, default=2000, help="how many of each volume")
    parser.add_argument("--only", choices=[part.__name__ for part in PARTS])
    options = parser.parse_args()
    parts = [part for part in PARTS if options.only in (None, part.__name__)]
    passed = [part(np.random.default_rng(options.seed), options.hospitals) for part in parts]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
