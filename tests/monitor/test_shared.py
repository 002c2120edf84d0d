"""Did it change by more than the others did? All data is synthetic."""

import math
from datetime import date

import numpy as np
import pytest
from helpers import build_project, rows, run
from report_helpers import words
from scipy.optimize import minimize_scalar
from step_helpers import Steps
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

from vladdb.report import write_site
from vladdb.statistics.comparison import RiskCounts
from vladdb.statistics.period_effects import Cells

HOSPITALS = "ABCDEFGH"
LIMITS = "limits = [{ odds_ratio = 2, false_alarm.probability = 0.01 }]"
ALL_UNITS = f"{HEART_FAILURE}{BASELINE_2020}[monitor]\n{LIMITS}\n"
OWN_PAST = f'{ALL_UNITS}compare = "own_past"\n'
BY_DIAGNOSIS = OWN_PAST.replace('cohort.principal_diagnosis = ["I50"]', "risk.by_diagnosis = { min_events = 40 }")
ALERTS = "select distinct unit, pattern from alert_patterns inner join found_alerts using (found_id) order by all"


def state(odds, count=9600, seed=1):
    return episodes(count, seed, HOSPITALS, days=731, odds=odds)


def in_winter(day):
    return date(2021, 6, 1) <= day <= date(2021, 8, 31)


def with_new_disease(records):
    """From April 2021 every third episode is of a new disease, of which every second patient dies."""
    return [
        record | {"principal_diagnosis": "U07.1", "died": number % 2}
        if number % 3 == 0 and record["discharged"] >= date(2021, 4, 1)
        else record
        for number, record in enumerate(records)
    ]


def test_a_months_period_effect_is_the_mode_of_the_other_units():
    events, one = np.array([25.0, 30, 28, 35, 22, 26]), np.ones(6)
    counts, each, none = RiskCounts(np.arange(6), 100 * one, events, 0.2 * one), np.arange(6), np.zeros(6, int)
    found = Cells(counts, each, none, none, none > 0, none == 0, 0 * one, 0 * one).period_effects()

    def mode(events):
        def depth(shift):
            return 100 * len(events) * math.log(0.8 + 0.2 * math.exp(shift)) - events.sum() * shift + shift**2 / 2

        return minimize_scalar(depth).x

    assert found["month_effect"] == pytest.approx(mode(events), abs=1e-6)
    assert found["period_effect"] == pytest.approx([mode(np.delete(events, unit)) for unit in each], abs=0.006)


@pytest.fixture(scope="module")
def winter(tmp_path_factory):
    extract = as_csv(state(lambda hospital, day: 4 if in_winter(day) else 1))
    return build_project(tmp_path_factory.mktemp("winter"), OWN_PAST, episodes=extract)


def test_a_winter_that_all_share_is_no_units_alert(winter):
    months = rows(winter, "select month(month), odds_ratio from shared_changes where stands_out order by month")
    assert months == [(month, pytest.approx(4, rel=0.3)) for month in (6, 7, 8)]
    assert rows(winter, "from alerts") == []
    assert rows(winter, "from data_quality where kind = 'drift'") == []


def test_it_is_the_first_thing_that_changes_and_the_report_say(winter, tmp_path):
    ((observed, expected),) = rows(winter, "select sum(observed), sum(expected) from shared_changes where stands_out")
    said = f"Deaths rose across all hospitals from June to August 2021: {observed}, against {expected:.0f} expected."
    heading, _, message = run("changes", winter.folder).stdout.splitlines()[:3]
    assert (heading, f"{said} We allow for this shared rise before" in message) == ("Shared by all", True)
    page = write_site(winter, tmp_path / "site")
    assert words(page).index(said) < words(page).index("What has changed")
    assert page.read_text("utf-8").count('class="worse"><title>') == 3


def test_against_all_units_a_winters_alerts_are_shared_and_a_units_own_rise_is_changed():
    records = state(
        lambda hospital, day: (4 if in_winter(day) else 1) * (3 if hospital == "A" and day.year > 2020 else 1)
    )
    found = dict(
        rows(
            Steps(ALL_UNITS, episodes=as_csv(records)),
            ALERTS.replace("distinct unit, pattern", "unit, min(pattern)").replace("order by all", "group by unit"),
        )
    )
    assert found.pop("A") == "changed"
    assert list(found.values()).count("shared") >= 5  # By chance, one in twenty reads otherwise by each other rule.


def test_a_unit_that_changed_is_left_out_of_what_the_others_are_held_to():
    steps = Steps(
        OWN_PAST, episodes=as_csv(state(lambda hospital, day: 8 if hospital == "A" and day.year > 2020 else 1))
    )
    assert rows(steps, ALERTS) == [("A", "changed")]
    assert rows(steps, "select avg(ln(odds_ratio)) from shared_changes") == [(pytest.approx(0, abs=0.12),)]


def test_a_new_disease_has_a_shift_of_its_own():
    steps = Steps(BY_DIAGNOSIS, episodes=as_csv(with_new_disease(state(lambda hospital, day: 1))))
    shifts = dict(rows(steps, "select diagnosis_group, median(odds_ratio) from shared_changes group by all"))
    assert (shifts["U07"] > 2.5, shifts["all"]) == (True, pytest.approx(1, abs=0.2))
    assert rows(steps, ALERTS) == []
    ((message,),) = rows(
        steps, "select message from result_checks where file = 'shared_change' order by affected desc limit 1"
    )
    assert "The rise was largest for U07 (" in message


def test_a_unit_that_begins_to_record_deaths_has_no_past_and_its_alerts_are_marked():
    records = state(lambda hospital, day: 1 if hospital != "A" else 5 if day.year > 2020 else 1e-9)
    steps = Steps(OWN_PAST, episodes=as_csv(records))
    assert rows(steps, ALERTS) == [("A", "unclear")]
    assert rows(steps, "select distinct check_data_first from alerts") == [(True,)]
    assert rows(steps, "select unit from data_quality where kind = 'began_recording'") == [("A",)]
    sources = dict(rows(steps, "select unit, expected_from from unit_status"))
    assert sources["A"].endswith("because its own cannot be used")
    assert sources["B"] == "its own results of 2020-01-01 to 2020-12-31, allowing for what has changed elsewhere"


def test_wandering_in_the_baseline_widens_the_limits():
    def built(wander):
        records = state(lambda hospital, day: math.exp(wander * (-1) ** (ord(hospital) + (day.month - 1) // 3)))
        query = "select (select max(quarter_variance) from baseline_effects), median(h) from unit_limits"
        return rows(Steps(OWN_PAST, episodes=as_csv(records)), query)[0]

    (still, low_h), (wandering, high_h) = built(0), built(0.5)
    assert (still, math.sqrt(wandering)) == (pytest.approx(0, abs=0.02), pytest.approx(0.5, abs=0.12))
    assert high_h > 1.5 * low_h


@pytest.mark.parametrize(("seed", "month"), [(0, 2), (1, 7), (2, 12)])
def test_adding_months_moves_no_earlier_expected_value_or_signal(seed, month):
    until = date(2021, month, 1)
    records = with_new_disease(state(lambda hospital, day: 6 if hospital == "A" and day.year > 2020 else 1, 2400, seed))

    def charts(records):
        steps = Steps(BY_DIAGNOSIS, episodes=as_csv(records))
        return [rows(steps, f"from {name} where discharged < '{until}' order by all") for name in ("vlad", "signals")]

    whole = charts(records)
    assert whole[0]
    assert charts([record for record in records if record["discharged"] < until]) == whole


def test_last_months_of_low_volume_are_provisional_and_not_compared():
    records = state(lambda hospital, day: 1)
    arrived = [record for n, record in enumerate(records) if record["discharged"] < date(2021, 11, 1) or n % 3 == 0]
    dates = "select distinct provisional_from, to_date from indicators inner join funnel_bands using (indicator)"
    assert rows(Steps(OWN_PAST, episodes=as_csv(arrived)), dates) == [(date(2021, 11, 1), date(2021, 10, 31))]
    assert rows(Steps(OWN_PAST, episodes=as_csv(records)), dates) == [(None, date(2021, 12, 31))]


def test_a_stated_chance_is_for_the_volume_that_is_charted_and_h_holds_still():
    records = state(lambda hospital, day: 1, 2400)
    more = [record | {"hospital": "A"} for record in state(lambda *_: 1, 2400, 2) if record["discharged"].year > 2020]
    query = "select h, cases_per_year, false_alarm_probability from unit_limits where unit = 'A'"
    ((h, _, promised),), ((same_h, cases, stated),) = (
        rows(Steps(ALL_UNITS, episodes=as_csv(each)), query) for each in (records, records + more)
    )
    charted = sum(record["hospital"] == "A" and record["discharged"].year > 2020 for record in records + more)
    assert (same_h, cases, promised) == (h, pytest.approx(charted, rel=0.01), pytest.approx(0.01, rel=0.1))
    assert stated > 5 * promised
