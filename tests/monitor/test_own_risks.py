"""Each chart's limits and stated figures follow from its own patients. All data is synthetic."""

from datetime import date, timedelta

import numpy as np
import pytest
from helpers import rows
from scipy.special import expit, logit
from step_helpers import Steps
from synthetic import BASELINE_2020, as_csv

from vladdb.statistics import control_limits
from vladdb.statistics.comparison import RiskCounts
from vladdb.statistics.control_limits import Charts
from vladdb.statistics.overdispersion import overdispersion
from vladdb.statistics.signal_tables import SignalTables

TOML = f"""
inputs.episodes = "episodes.csv"
{BASELINE_2020}
[indicators.x]
outcome.kind = "in_hospital_death"
risk.expected = "risk"
monitor.limits = [{{ odds_ratio = 2, false_alarm.probability = 0.05 }}]
"""
OWN_BASELINE = TOML + 'monitor.compare = "own_past"\n'
DRAWS = 4000


def year(hospital, number, cases, risk, rate=None, months=(1, 12), **more):
    """Evenly spread cases and deaths. Deaths come at the `rate`, or as expected."""
    first, rate = date(number, months[0], 1), risk if rate is None else rate
    days = (date(number + months[1] // 12, months[1] % 12 + 1, 1) - first).days
    return [
        {"episode_id": f"{hospital}{first}{case:05}{more}", "hospital": hospital, "risk": risk}
        | {"discharged": first + timedelta(case * days // cases), "died": int((case + 1) * rate) - int(case * rate)}
        | more
        for case in range(cases)
    ]


def steady(hospitals="BCDEFG", **more):
    return [
        row for hospital in hospitals for number in (2020, 2021) for row in year(hospital, number, 400, 0.1, **more)
    ]


def signalled(h, cases, risks, errors=(0, 0, 0)):
    """The share of simulated years that reach h at odds ratio 2, under a lasting error and two quarterly ones."""
    rng = np.random.default_rng(1)
    lasting, additive, multiplicative = (rng.normal(0, variance**0.5, (4, DRAWS)) for variance in errors)
    for quarter in range(1, 4):
        additive[quarter] = 0.5 * additive[quarter - 1] + 0.75**0.5 * additive[quarter]
    added, cusum, peak = lasting[0] + additive + multiplicative, np.zeros(DRAWS), np.zeros(DRAWS)
    for case in range(cases):
        risk = risks[case * 7 % len(risks)]
        died = rng.random(DRAWS) < expit(logit(risk) + added[4 * case // cases])
        cusum = np.maximum(0, cusum + died * np.log(2) - np.log1p(risk))
        peak = np.maximum(peak, cusum)
    return np.mean(peak >= h)


def test_hospitals_whose_risks_differ_thirtyfold_each_meet_the_target():
    risks = {"low": 0.008, "high": 0.24}
    records = [row for unit, risk in risks.items() for number in (2020, 2021) for row in year(unit, number, 600, risk)]
    found = "select unit, h, months_to_detect, meets_target from unit_limits"
    limits = {unit: figures for unit, *figures in rows(Steps(TOML, episodes=as_csv(records)), found)}
    for unit, (h, _, meets_target) in limits.items():
        assert (signalled(h, 600, [risks[unit]]), meets_target) == (pytest.approx(0.05, abs=0.015), True)
    assert limits["low"][1] > 5 * limits["high"][1]


@pytest.mark.parametrize(("cases", "errors"), [(150, (0.08, 0.01, 0.1)), (2000, (0.01, 0.01, 0.01))])
def test_the_target_allows_for_the_baseline_s_error_and_for_overdispersion(cases, errors):
    risks = expit(np.linspace(-4, -0.8, 25))
    variance = np.mean(risks * (1 - risks))
    chart = Charts(*np.array([[1 - variance / risks.mean(), cases * variance / 12, *errors[:2], 0]]).T)
    limit = SignalTables(2, 0, 1 + errors[2] * cases * variance / 4)
    found = control_limits.meeting_target(limit, chart, 0.05, 12, np.array([0]), np.array([True]))
    # Quasi-likelihood is a little cautious where the multiplicative part comes a whole quarter at a time.
    assert 0.03 < signalled(found.h[0], cases, risks, errors) < 0.06
    assert signalled(found.h[0], cases, risks) < 0.025


def estimated(volumes, multiplicative, additive_sd, erratic=0.0):
    """φ and σ from eight quarters. The first hospital's log odds move by `erratic` half way."""
    rng, unit = np.random.default_rng(1), np.repeat(np.arange(len(volumes)), 8)
    quarter, cases = np.tile(np.arange(8), len(volumes)), np.repeat(volumes, 8).astype(float)
    additive = rng.normal(0, additive_sd, (8, len(volumes)))
    for later in range(1, 8):
        additive[later] = 0.5 * additive[later - 1] + 0.75**0.5 * additive[later]
    added = (
        additive.T.ravel() + rng.normal(0, np.sqrt((multiplicative - 1) / (0.09 * cases))) + 0.3 * (quarter % 4 == 0)
    )
    events = rng.binomial(cases.astype(int), expit(logit(0.1) + added + erratic * (unit == 0) * (quarter >= 4)))
    found = overdispersion(RiskCounts(unit, cases, events.astype(float), np.full(len(unit), 0.1)), quarter, 0 * unit)
    return found[0], found[1] ** 0.5


def test_overdispersion_is_recovered_whatever_the_winters_and_one_erratic_hospital():
    volumes = np.geomspace(8000, 100, 400).round()
    assert estimated(volumes, 1.5, 0.08) == (pytest.approx(1.5, abs=0.15), pytest.approx(0.08, abs=0.015))
    assert estimated(volumes[::10], 1.5, 0.08, erratic=2)[1] < 1.25 * estimated(volumes[::10], 1.5, 0.08)[1]


def test_a_few_small_hospitals_do_not_rule_out_variation_at_a_large_one():
    assert estimated(np.full(6, 100), 1, 0)[1] > 0.05


def test_a_limit_meets_its_target_however_high_h_must_be_or_says_that_it_cannot():
    spread = [
        row for n, unit in enumerate("BCDEFG") for y in (2020, 2021) for row in year(unit, y, 400, 0.1, 0.04 * 1.6**n)
    ]
    unrecorded = year("none", 2020, 6000, 0.1, rate=0) + year("none", 2021, 6000, 0.1, rate=0)
    grown = year("grown", 2020, 100, 0.1) + year("grown", 2021, 2000, 0.1)
    steps = Steps(OWN_BASELINE, episodes=as_csv(spread + unrecorded + grown))
    figures = "select h > 100, round(false_alarm_probability, 2), meets_target from unit_limits where unit = ?"
    assert rows(steps, figures, ["none"]) == [(True, 0.05, True)]
    assert rows(steps, "select unit from unit_limits where not meets_target") == [("grown",)]
    agreeing = """select bool_and(false_alarm_probability <= 12 / months_to_false_alarm),
        bool_and(months_to_detect <= months_to_false_alarm) from unit_limits"""
    assert rows(steps, agreeing) == [(True, True)]


@pytest.mark.parametrize(
    ("baseline", "keys", "pattern", "verdict"),
    [
        (400, "", "changed", "got_worse"),
        (400, "monitor.provisional_months = 3", "unclear", "signal"),
        (40, "", "unclear", "high"),
    ],
    ids=["settled", "provisional", "tiny baseline"],
)
def test_got_worse_needs_settled_months_and_five_expected_events_in_the_baseline(baseline, keys, pattern, verdict):
    own = (
        year("A", 2020, baseline, 0.1)
        + year("A", 2021, 300, 0.1, months=(1, 9))
        + year("A", 2021, 100, 0.1, 0.4, (10, 12))
    )
    steps = Steps(OWN_BASELINE + keys, episodes=as_csv(own + steady()))
    assert rows(steps, "select distinct pattern from alerts") == [(pattern,)]
    assert rows(steps, "select verdict from priorities where unit = 'A'") == [(verdict,)]


@pytest.mark.parametrize(("other_rate", "named"), [(0.1, "J18 Pneumonia, organism unspecified"), (0.4, None)])
def test_a_diagnosis_that_carries_most_of_a_change_is_named(other_rate, named):
    records = []
    for code, rate in {"J18": 0.4, "I63": other_rate, "I50": other_rate}.items():
        records += steady("BCDE", principal_diagnosis=code) + year("A", 2020, 400, 0.1, principal_diagnosis=code)
        records += year("A", 2021, 400, 0.1, rate, principal_diagnosis=code)
    toml = OWN_BASELINE.replace('risk.expected = "risk"', "risk.by_diagnosis = true")
    found = "select main_diagnosis, priorities.reason from priorities inner join alerts using (alert_id) where rank = 1"
    ((diagnosis, reason),) = rows(Steps(toml, episodes=as_csv(records)), found)
    assert (diagnosis, 'among patients with the diagnosis "J18' in reason) == (named, bool(named))
