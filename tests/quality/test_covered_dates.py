"""A stray date, a short deaths file or a unit that joins late must not bend follow-up or false-alarm rates."""

from datetime import date, timedelta

import pytest
from helpers import rows
from step_helpers import Steps, part
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

RECORDS = [{**record, "patient_id": record["episode_id"], "emergency": 1} for record in episodes(4000)]
OWN_H = "[monitor]\nlimits = [{ odds_ratio = 2, false_alarm.probability = 0.01 }]\n"
WITHIN_30_DAYS = HEART_FAILURE.replace('"in_hospital_death"', '"death_within", days = 30')
KINDS = "select kind from input_findings"


def test_a_stray_date_at_either_end_changes_no_chart():
    toml = HEART_FAILURE.replace('"in_hospital_death"', '"long_stay", days = 7') + "[baseline]\nrolling_months = 12\n"
    toml += '[indicators.back]\ncohort.principal_diagnosis = ["I50"]\noutcome = { kind = "readmission", days = 30 }\n'
    records = [{**record, "patient_id": number % 500} for number, record in enumerate(RECORDS)]
    strays = [
        {**records[0], "episode_id": day, "principal_diagnosis": "Z00", "admitted": day, "discharged": day}
        for day in ("2006-01-01", "2023-12-05")
    ]
    clean, spoiled = (
        Steps(toml + OWN_H, episodes=as_csv(records + extra))
        for name, extra in (("clean", []), ("spoiled", [{**stray, "patient_id": "stray"} for stray in strays]))
    )
    for query in ("select indicator, episode_id, model_id from vlad", "select indicator, unit, h from unit_limits"):
        assert sorted(rows(spoiled, query)) == sorted(rows(clean, query)) != []
    assert rows(spoiled, f"select affected from {part('input_checks', 'stray_dates')}") == [(2,)]
    assert ("stray_dates",) not in rows(clean, KINDS)


@pytest.mark.parametrize("complete_to", ["", ", complete_to = 2022-12-31"])
def test_a_deaths_file_that_stops_early_ends_follow_up_there(complete_to):
    deaths = [{"patient_id": row["patient_id"], "died_on": row["discharged"] + timedelta(5)} for row in RECORDS[::9]]
    deaths = [death for death in deaths if death["died_on"] < date(2022, 7, 1)]
    toml = WITHIN_30_DAYS.replace("[inputs]", f'[inputs]\ndeaths = {{ path = "deaths.csv"{complete_to} }}')
    results = Steps(toml + BASELINE_2020, episodes=as_csv(RECORDS), deaths=as_csv(deaths))
    assert rows(results, "select max(discharged) from vlad") == [(deaths[-1]["died_on"] - timedelta(30),)]
    assert ("deaths_stop_early",) in rows(results, KINDS)


def test_complete_to_on_the_episodes_ends_the_follow_up_of_readmissions():
    toml = HEART_FAILURE.replace('"in_hospital_death"', '"readmission", days = 30')
    toml = toml.replace('"episodes.csv"', '{ path = "episodes.csv", complete_to = 2022-10-31 }')
    alike = {"died": 0, "age": 70, "sex": "F"}
    records = [record | alike | {"patient_id": f"p{n // 200}-{n % 100}"} for n, record in enumerate(RECORDS)]
    results = Steps(toml, episodes=as_csv(records))
    assert rows(results, "select max(discharged) from vlad") == [(date(2022, 10, 1),)]
    assert ("open_stays",) not in rows(results, KINDS)


def test_a_unit_that_joins_late_has_its_own_volume_and_one_that_grows_is_named():
    records = [
        record
        for number, record in enumerate(RECORDS)
        if record["discharged"] >= date(2021, 1, 1)
        or {"A": record["discharged"] >= date(2020, 11, 1), "B": number % 4 == 0, "C": True}[record["hospital"]]
    ]
    results = Steps(HEART_FAILURE + BASELINE_2020 + OWN_H, episodes=as_csv(records))
    in_two_months = sum(row["hospital"] == "A" and row["discharged"].year == 2020 for row in records)
    assert rows(results, "select 12 * cases_per_month from volumes where unit = 'A'") == [(6 * in_two_months,)]
    assert rows(results, "select unit from data_quality where kind = 'volume_grew'") == [("B",)]


def test_a_rolling_chart_waits_for_a_whole_window():
    toml = HEART_FAILURE + "[baseline]\nrolling_months = 12\n[monitor]\nfrom = 2020-02-01\n"
    results = Steps(toml, episodes=as_csv(RECORDS))
    assert rows(results, "select min(discharged) from vlad") == [(date(2021, 1, 1),)]


def test_a_restart_clears_the_latest_signal_and_leaves_the_open_alert():
    records = episodes(3000, odds=lambda hospital, day: 6 if hospital == "A" and day.year == 2021 else 1)
    toml = HEART_FAILURE + BASELINE_2020 + "[monitor]\nrestart = [2022-01-01]\nlimits = [{ odds_ratio = 3, h = 8 }]\n"
    results = Steps(toml, episodes=as_csv(records))
    assert rows(results, "select status, last_direction, worse_signals > 0 from unit_status where unit = 'A'") == [
        ("worse", None, True)
    ]
