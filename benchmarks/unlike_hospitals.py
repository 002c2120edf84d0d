"""The parts of false_alarms.py in which synthetic hospitals differ in their patients' risks, and in how much their
results vary between quarters. Each patient's risk is supplied, and each state has a baseline of one year."""

import numpy as np
import pyarrow as pa
from moving_states import MOST_FALSE_ALARMS, built, one_in_twenty
from scipy.special import expit

PROJECT = """
inputs.episodes = "episodes.parquet"
baseline = {{ from = 2011-01-01, to = 2011-12-31 }}
[indicators.x]
outcome.kind = "in_hospital_death"
risk.expected = "risk"
monitor.compare = "{compare}"
{limits}
"""
MEAN_LOG_ODDS = {"0.8%": -5.3, "5%": -3.4, "24%": -1.4}  # By the mean risk that each gives.
MULTIPLICATIVE, ADDITIVE_SD, CORRELATION = 1.5, 0.08, 0.5
MOST_TIME_ERROR = 0.25
SIGNALLED = """
select unit::integer as hospital, odds_ratio, signals.unit is not null as signalled
from unit_limits
left join (select distinct unit, odds_ratio from signals) as signals using (unit, odds_ratio)
"""
CHARTS = """
select unit::integer as hospital, h, months_to_detect, list(expected order by case_number) as risks
from unit_limits
inner join vlad using (indicator, unit)
where unit::integer % 10 = 0
group by all
"""


def episodes(
    rng: np.random.Generator, volumes: np.ndarray, centres: np.ndarray, added: np.ndarray, years: int = 2
) -> pa.Table:
    """`added` is what each hospital's true log odds add to the supplied ones, with a column for each quarter."""
    hospital = np.repeat(np.arange(len(volumes)), years * volumes)
    discharged = np.datetime64("2011-01-01") + rng.integers(365 * years, size=len(hospital))
    quarter = (discharged.astype("datetime64[M]") - np.datetime64("2011-01")).astype(int) // 3
    log_odds = rng.normal(centres[hospital], 1).round(1)
    died = rng.random(len(hospital)) < expit(log_odds + added[hospital, quarter])
    columns = {"episode_id": np.arange(len(hospital)), "hospital": hospital, "discharged": discharged}
    return pa.table(columns | {"risk": expit(log_odds), "died": died})


def within_target(table: pa.Table, compare: str, kinds: np.ndarray) -> bool:
    """Print the share of each kind of hospital that signals at each limit, whose target is 5%."""
    ratios = (2, 1.25, 0.8, 0.5)
    found = built(table, PROJECT.format(compare=compare, limits=one_in_twenty(*ratios)), SIGNALLED)
    hospital, ratio, signalled = (np.array([row[name] for row in found]) for name in found[0])
    highest = 0
    for kind in dict.fromkeys(kinds):
        shares = [signalled[(kinds[hospital] == kind) & (ratio == each)].mean() for each in ratios]
        print(f"| {compare} | {kind} | " + " | ".join(f"{share:.1%}" for share in shares) + " |", flush=True)
        highest = max(highest, *shares)
    return bool(highest <= MOST_FALSE_ALARMS)


def case_mixes(rng: np.random.Generator, count: int) -> bool:
    """Hospitals of 600 stays a year, whose patients' mean risks differ thirtyfold. Most are at the lowest risk."""
    kinds, centres = (
        np.repeat(list(each), [3 * count, count, count]) for each in (MEAN_LOG_ODDS, MEAN_LOG_ODDS.values())
    )
    print("\n| Against | Mean risk | Odds ratio 2 | 1.25 | 0.8 | 0.5 |\n" + "|---" * 6 + "|")
    passed = []
    for compare, spread in (("all_units", 0), ("own_past", 0.4)):
        effects = rng.normal(0, spread, (len(kinds), 1)).repeat(8, axis=1)
        passed.append(within_target(episodes(rng, np.full(len(kinds), 600), centres, effects), compare, kinds))
    return all(passed)


def falling_variation(rng: np.random.Generator, count: int) -> bool:
    """Hospitals whose log odds vary between quarters by less, the larger they are. The additive part is correlated."""
    volumes = np.repeat([200, 1000, 5000], count // 2)
    scores = rng.normal(size=(len(volumes), 8))
    for quarter in range(1, 8):
        scores[:, quarter] = CORRELATION * scores[:, quarter - 1] + np.sqrt(1 - CORRELATION**2) * scores[:, quarter]
    sds = np.sqrt((MULTIPLICATIVE - 1) / (volumes * 0.1 / 4))  # A case's variance is about 0.1.
    added = rng.normal(0, 0.4, (len(volumes), 1)) + ADDITIVE_SD * scores + rng.normal(0, sds[:, None], scores.shape)
    print("\n| Against | Stays a year | Odds ratio 2 | 1.25 | 0.8 | 0.5 |\n" + "|---" * 6 + "|")
    return within_target(episodes(rng, volumes, np.full(len(volumes), -2.2), added), "own_past", volumes)


def months_to_signal(rng: np.random.Generator, risks: np.ndarray, h: float, draws: int = 400) -> float:
    """The mean months to a signal at odds ratio 2, if a year has these cases and the true odds are twice theirs."""
    cusum, total, case = np.zeros(draws), 0, 0
    while len(cusum):
        risk, case = rng.choice(risks, len(cusum)), case + 1
        died = rng.random(len(cusum)) < 2 * risk / (1 + risk)
        cusum = np.maximum(0, cusum + died * np.log(2) - np.log1p(risk))
        total += case * np.count_nonzero(cusum >= h)
        cusum = cusum[cusum < h]
    return total / draws * 12 / len(risks)


def detection_times(rng: np.random.Generator, count: int) -> bool:
    """The stated months to detect doubled odds, over those simulated from each chart's own cases and its h."""
    kinds, centres = (np.repeat(list(each), count // 10) for each in (MEAN_LOG_ODDS, MEAN_LOG_ODDS.values()))
    effects, errors = rng.normal(0, 0.4, (len(kinds), 1)).repeat(8, axis=1), []
    table = episodes(rng, np.full(len(kinds), 600), centres, effects)
    print(
        "\n| Against | Mean risk | Stated months | Stated over simulated: lowest, mean, highest |\n" + "|---" * 4 + "|"
    )
    for compare in ("all_units", "own_past"):
        charts = built(table, PROJECT.format(compare=compare, limits=one_in_twenty(2)), CHARTS)
        for kind in MEAN_LOG_ODDS:
            own = [chart for chart in charts if kinds[chart["hospital"]] == kind]
            stated = np.array([chart["months_to_detect"] for chart in own])
            ratios = stated / [months_to_signal(rng, np.array(chart["risks"]), chart["h"]) for chart in own]
            figures = ", ".join(f"{each:.2f}" for each in (ratios.min(), ratios.mean(), ratios.max()))
            print(f"| {compare} | {kind} | {stated.mean():.1f} | {figures} |", flush=True)
            errors.append(np.abs(ratios - 1).max())
    return bool(max(errors) <= MOST_TIME_ERROR)
