"""Limits keep their promises: against reference values, closed forms and a plain simulation."""

import csv
import math
from datetime import date, timedelta

import numpy as np
import pyarrow as pa
import pytest
from helpers import rows
from step_helpers import Steps

from vladdb import VladdbError
from vladdb.steps.limits import limit_designs

RISKS = np.geomspace(0.02, 0.5, 24).round(4)
VOLUMES = {"small": 24, "medium": 120, "large": 480}
DRAWS = 20_000
OUTCOME = 'outcome = { kind = "in_hospital_death" }\nrisk.expected = "risk"\n'
FIXED = "monitor.limits = [{ odds_ratio = 2, h = 2.5 }, { odds_ratio = 0.5, h = 2 }]\n"
OWN = """monitor.limits = [
    {{ odds_ratio = 2, false_alarm = {{ probability = 0.1, months = {0} }} }},
    {{ odds_ratio = 0.5, false_alarm = {{ probability = 0.1, months = {0} }} }},
]
"""
INDICATORS = {
    "plain": FIXED,
    "half": FIXED + 'monitor.reset = "half"',
    "carry": FIXED + 'monitor.reset = "carry"',
    "head_start": FIXED + "monitor.head_start = 0.5",
    "restart": FIXED + "monitor.head_start = 0.5\nmonitor.restart = [2022-07-01]",
    "own": OWN.format(12),
    "own_head_start": OWN.format(12) + "monitor.head_start = 0.5",
    "own_two_years": OWN.format(24),
}


def project(indicators):
    text = 'inputs.episodes = "episodes.csv"\nbaseline = { from = 2021-01-01, to = 2021-12-31 }\n'
    return text + "".join(f"[indicators.{name}]\n{OUTCOME}{settings}\n" for name, settings in indicators.items())


def episodes():
    """A baseline year and a monitored one. "new" has no baseline, and "large" is far worse than expected."""
    rng, lines = np.random.default_rng(1), ["episode_id,hospital,discharged,risk,died"]
    for year, volumes in [(2021, VOLUMES), (2022, VOLUMES | {"new": 2})]:
        for hospital, cases in volumes.items():
            for case, risk in enumerate(np.resize(RISKS, cases)):
                day = date(year, 1, 1) + timedelta(365 * case // cases)
                died = rng.random() < risk * (2 if hospital == "large" else 1)
                lines.append(f"{len(lines):05},{hospital},{day},{risk},{died:d}")
    return "\n".join(lines)


@pytest.fixture(scope="module")
def built():
    return Steps(project(INDICATORS), episodes=episodes())


def first_signals(odds_ratio, h, cases=math.inf, head_start=0.0, true_ratio=1.0):
    """The case at which each of DRAWS simulated charts first signals, for those that do."""
    rng, cusum, found, case = np.random.default_rng(2), np.full(DRAWS, head_start * h), [], 0
    while len(cusum) and case < cases:
        case += 1
        risk = RISKS[rng.integers(len(RISKS), size=len(cusum))]
        died = rng.random(len(cusum)) < true_ratio * risk / (1 - risk + true_ratio * risk)
        cusum = np.maximum(0, cusum + np.log(np.where(died, odds_ratio, 1) / (1 - risk + odds_ratio * risk)))
        found += [case] * np.count_nonzero(cusum >= h)
        cusum = cusum[cusum < h]
    return np.array(found)


def chance(*arguments):
    return len(first_signals(*arguments)) / DRAWS


def about_share(share):
    return pytest.approx(share, abs=4 * math.sqrt(max(share * (1 - share), 1 / DRAWS) / DRAWS))


def designed(risks, odds_ratio, monthly=(10.0,), head_start=0.0, **purpose):
    """The step's rows for one limit: that of the case mix at the first monthly volume, and a chart for each other."""
    limit = dict.fromkeys(["h", "run_length", "alarm_probability", "alarm_months", "alarm_per"]) | purpose
    limit |= {"indicator": "a", "direction": "worse" if odds_ratio > 1 else "better", "listed": 1, "is_pattern": False}
    risks = np.array(risks, float)
    mix = [{"baseline_id": 1, "risk": risk, "cases": 1} for risk in risks]
    variance = np.mean(risks * (1 - risks))
    chart = {"base_indicator": "a", "baseline_id": 1, "segment_cases": [100], "head_start": head_start}
    chart |= dict.fromkeys(["is_pattern", "is_group", "in_baseline"], False) | dict.fromkeys(["mean", "variance"])
    chart |= dict.fromkeys(["risk", "design_risk"], 1 - variance / risks.mean()) | {"case_variance": variance}
    chart |= dict.fromkeys(["baseline_error", "additive_variance", "adjustment_noise"], 0.0) | {"variance_factor": 1.0}
    charts = [
        chart
        | {"chart_id": number or None, "cases_per_month": volume}
        | dict.fromkeys(["information", "design_information"], volume and volume * variance)
        for number, volume in enumerate(monthly)
    ]
    sizes = pa.Table.from_pylist(charts)
    sizes = sizes.set_column(sizes.column_names.index("chart_id"), "chart_id", sizes["chart_id"].cast(pa.int32()))
    limits = pa.Table.from_pylist([limit | {"odds_ratio": odds_ratio}])
    found = limit_designs(limits, limits, pa.Table.from_pylist(mix), sizes).to_pylist()
    return sorted(found, key=lambda row: row["chart_id"] or 0)


@pytest.fixture(scope="module")
def surgery(shared):
    """The reference run lengths, and the steps with their limits and with two stated by run length."""
    source = shared / "data" / "cardiac_surgery"
    table = list(csv.reader((source / "expected" / "run_lengths.csv").read_text().splitlines()))
    expected = sorted(tuple(map(float, row)) for row in table[1:])
    limits = ", ".join(f"{{ odds_ratio = {ratio}, h = {h} }}" for ratio, h, *_ in expected)
    model = 'outcome = { kind = "column", column = "died_in_30_days" }\nrisk.numeric = ["parsonnet"]'
    text = f"""
        inputs.episodes = "episodes.csv"
        baseline = {{ from = 1992-01-01, to = 1993-12-30 }}
        monitor.unit = "surgeon"
        [indicators.by_h]
        {model}
        monitor.limits = [{limits}]
        [indicators.by_run_length]
        {model}
        monitor.limits = [{{ odds_ratio = 2, run_length = 7500 }}, {{ odds_ratio = 0.5, run_length = 7500 }}]
    """
    operations = (source / "operations.csv").read_text()
    return expected, Steps(text, episodes=operations)


def test_run_lengths_match_the_reference(surgery):
    expected, results = surgery
    query = "select odds_ratio, h, in_control, out_of_control from run_lengths where indicator = 'by_h' order by all"
    assert np.array(rows(results, query)) == pytest.approx(np.array(expected), rel=0.005)


def test_a_run_length_gives_the_reference_h(surgery):
    query = "select h, in_control from run_lengths where indicator = 'by_run_length' order by odds_ratio desc"
    h, in_control = zip(*rows(surgery[1], query), strict=True)
    assert h == pytest.approx([4.457, 4.137], abs=0.005)
    assert all(7500 <= cases <= 7500 * 1.005 for cases in in_control)


@pytest.mark.parametrize(("odds_ratio", "h"), [(2, 2.5), (0.5, 2)])
def test_months_to_detect_and_to_a_false_alarm_match_a_simulation(built, odds_ratio, h):
    query = """
        select unit, months_to_false_alarm, months_to_detect from unit_limits
        where indicator = 'plain' and odds_ratio = ? and unit <> 'new'
    """
    found = {unit: months for unit, *months in rows(built, query, [odds_ratio])}
    runs = [first_signals(odds_ratio, h, true_ratio=true_ratio) for true_ratio in (1, odds_ratio)]
    # A chart takes a typical case mix with its own mean and variance, so its times are only approximate.
    months = {unit: [run.mean() * 12 / cases for run in runs] for unit, cases in VOLUMES.items()}
    assert found == {unit: pytest.approx(simulated, rel=0.1) for unit, simulated in months.items()}


@pytest.mark.parametrize(("indicator", "head_start"), [("plain", 0), ("head_start", 0.5), ("own_head_start", 0.5)])
@pytest.mark.parametrize("unit", VOLUMES)
def test_the_chance_of_a_false_alarm_in_a_year_matches_a_simulation(built, indicator, head_start, unit):
    query = "select odds_ratio, h, false_alarm_probability from unit_limits where indicator = ? and unit = ?"
    worse, better = rows(built, query, [indicator, unit])
    for odds_ratio, h, promised in (worse, better):
        assert chance(odds_ratio, h, VOLUMES[unit], head_start) == about_share(promised)


@pytest.mark.parametrize(("indicator", "years"), [("own", 1), ("own_two_years", 2)])
@pytest.mark.parametrize("odds_ratio", [2, 0.5])
def test_false_alarm_gives_each_unit_the_h_that_keeps_the_promise(built, indicator, years, odds_ratio):
    chosen = [indicator, odds_ratio]
    own = dict(rows(built, "select unit, h from unit_limits where indicator = ? and odds_ratio = ?", chosen))
    assert own["small"] < own["medium"] < own["large"]
    for unit, cases in VOLUMES.items():
        assert chance(odds_ratio, own[unit], years * cases) == about_share(0.1)
    charted = rows(built, "select distinct unit, h from vlad_limits where indicator = ? and odds_ratio = ?", chosen)
    assert sorted(charted) == sorted(own.items())
    assert rows(built, "select h from run_lengths where indicator = ? and odds_ratio = ?", chosen) == [(own["medium"],)]


def test_a_unit_with_no_baseline_has_the_limits_of_the_median_volume(built):
    query = "select h from unit_limits where unit = ? order by indicator, direction"
    assert rows(built, query, ["new"]) == rows(built, query, ["medium"])
    stated = "select distinct cases_per_year from unit_limits where unit = 'new'"
    assert rows(built, stated) == [(pytest.approx(2, rel=0.01),)]


def test_a_chart_that_could_not_detect_tripled_odds_has_too_few_cases_to_tell(built):
    query = "select unit from unit_status where indicator = 'plain' and status = 'too few cases to tell'"
    assert rows(built, query) == [("new",), ("small",)]
    assert chance(2, 2.5, VOLUMES["small"], 0, 3) < 0.8 < chance(2, 2.5, VOLUMES["medium"], 0, 3)


@pytest.mark.parametrize("unit", VOLUMES)
def test_the_detectable_rise_is_caught_within_a_year_four_times_in_five(built, unit):
    ((rise,),) = rows(
        built, "select detectable_odds_ratio from unit_status where indicator = 'plain' and unit = ?", [unit]
    )
    assert chance(2, 2.5, VOLUMES[unit], 0, rise) == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize(("indicator", "head_start"), [("plain", 0), ("restart", 0.5)])
def test_units_by_chance_counts_the_cases_of_every_segment(built, indicator, head_start):
    query = "select unit, count(*) from vlad where indicator = ? group by unit, segment"
    quiet = {}
    for unit, cases in rows(built, query, [indicator]):
        quiet[unit] = quiet.get(unit, 1) * (1 - chance(2, 2.5, cases, head_start))
    query = "select units_by_chance / units from signal_summary where indicator = ? and direction = 'worse'"
    assert rows(built, query, [indicator]) == [(about_share(1 - np.mean(list(quiet.values()))),)]


@pytest.mark.parametrize(
    ("indicator", "start", "after_signal", "segments"),
    [
        ("plain", 0, lambda cusum: 0, 1),
        ("half", 0, lambda cusum: 1.25, 1),
        ("carry", 0, lambda cusum: cusum - 2.5, 1),
        ("head_start", 1.25, lambda cusum: 0, 1),
        ("restart", 1.25, lambda cusum: 0, 2),
    ],
)
def test_the_cusum_starts_and_resets_as_defined(built, indicator, start, after_signal, segments):
    query = """
        select segment, observed, expected, cusum from vlad inner join vlad_limits using (indicator, unit, case_number)
        where indicator = ? and unit = 'large' and direction = 'worse' order by case_number
    """
    current, cusum, signals = 0, 0, 0
    for segment, observed, expected, charted in rows(built, query, [indicator]):
        cusum = start if segment > current else after_signal(cusum) if cusum >= 2.5 else cusum
        current, cusum = segment, max(0, cusum + observed * math.log(2) - math.log1p(expected))
        signals += cusum >= 2.5
        assert charted == pytest.approx(cusum, abs=1e-6)
    assert current == segments
    assert signals > 2


def test_run_lengths_are_from_zero_whatever_the_reset_and_head_start(built):
    query = "select count(*) from run_lengths where indicator not like 'own%' group by h, in_control, out_of_control"
    assert rows(built, query) == [(5,), (5,)]


@pytest.mark.parametrize("indicator", ["half", "carry"])
def test_a_reset_leaves_the_chance_of_a_first_signal_alone(built, indicator):
    query = "select false_alarm_probability from unit_limits where indicator = ? order by unit, direction"
    assert rows(built, query, [indicator]) == rows(built, query, ["plain"])


def test_a_unit_s_own_h_does_not_depend_on_the_other_units():
    promise = {"alarm_probability": 0.01, "alarm_months": 12}
    (alone,) = designed(RISKS, 1.5, [30.0], **promise)
    assert designed(RISKS, 1.5, [0.5, 30.0, 31.0, 900.0], **promise)[1]["h"] == alone["h"]


def test_one_death_alone_never_signals_under_false_alarm():
    (tiny,) = designed(RISKS, 2, [1 / 12], alarm_probability=0.5, alarm_months=12)
    assert tiny["h"] == pytest.approx(math.log(2), abs=1e-4)
    assert tiny["false_alarm_probability"] == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("risk", [1e-8, 1e-4, 0.1, 0.9])
def test_under_a_tiny_h_the_first_event_signals(risk):
    (found,) = designed([risk], 2, h=1e-6)
    assert found["in_control"] == pytest.approx(1 / risk, rel=0.001)
    assert found["out_of_control"] == pytest.approx((1 + risk) / (2 * risk), rel=0.001)
    assert found["false_alarm_probability"] == pytest.approx(
        1 - (1 - risk) ** 120, rel=0.03
    )  # From a typical case mix.


@pytest.mark.parametrize("odds_ratio", [2, 0.5])
def test_at_tiny_risks_run_lengths_count_expected_events(odds_ratio):
    (rare,), (rarer,) = (designed(RISKS * scale, odds_ratio, h=3) for scale in (1e-3, 1e-6))
    for figure in ("in_control", "out_of_control"):
        assert rarer[figure] == pytest.approx(1000 * rare[figure], rel=0.005)


def test_at_a_huge_h_run_lengths_follow_wald_s_limits():
    (lower,), (higher,) = (designed(RISKS, 2, h=h) for h in (50, 100))
    drift = np.mean(2 * RISKS / (1 + RISKS) * math.log(2) - np.log1p(RISKS))
    assert higher["in_control"] / lower["in_control"] == pytest.approx(math.exp(50), rel=0.005)
    assert higher["out_of_control"] - lower["out_of_control"] == pytest.approx(50 / drift, rel=0.005)
    assert 0 <= higher["false_alarm_probability"] < 1e-40


@pytest.mark.parametrize(("odds_ratio", "cases"), [(1.01, 1e9), (100, 1e9), (0.01, 1e4), (0.5, 10)])
def test_extreme_run_lengths_are_met(odds_ratio, cases):
    (found,) = designed(RISKS, odds_ratio, run_length=cases)
    assert cases <= found["in_control"] <= 1.01 * cases


def test_certain_outcomes_never_signal():
    (found,) = designed([0, 1], 2, h=3)
    assert (found["in_control"], found["out_of_control"], found["false_alarm_probability"]) == (None, None, 0)


@pytest.mark.parametrize(
    ("risks", "settings", "message"),
    [
        ([0, 1], {"run_length": 500}, "every baseline risk is 0 or 1"),
        (RISKS, {"alarm_probability": 0.01, "alarm_months": 12, "head_start": 0.99}, "h above 100.*head_start"),
        (RISKS, {"alarm_probability": 0.01, "alarm_months": 12, "monthly": [None]}, "needs dates"),
    ],
)
def test_an_unreachable_target_is_explained(risks, settings, message):
    with pytest.raises(VladdbError, match=message):
        designed(risks, 2, **settings)


def test_too_short_a_run_length_is_refused_with_one_that_works():
    text = project({"rare": "monitor.limits = [{ odds_ratio = 2, run_length = 10 }]"})
    lines = "episode_id,hospital,discharged,risk,died\n1,a,2021-05-01,0.003,0\n2,a,2022-05-01,0.003,1\n"
    with pytest.raises(VladdbError, match=r"indicators\.rare\.monitor\.limits: `run_length`.*Write 334 or more"):
        Steps(text, episodes=lines).sql("from run_lengths")
    assert designed([0.003], 2, run_length=334)[0]["in_control"] >= 334
