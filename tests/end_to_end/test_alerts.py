"""Alerts, their history and their reviews, through real builds and commands."""

import json
import shutil
from collections import defaultdict
from datetime import date, timedelta

import duckdb
import pytest
from alert_helpers import SUPPLIED, as_episodes
from helpers import copy_project, rows, run, write_project
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

import vladdb

# Which months are provisional depends on how the months of earlier runs grew.
SIGNALS = "select * exclude (provisional) from signals order by all"
ALERTS = "select alert_id, indicator, unit, direction, state, level, from_date, to_date, cases, signals from alerts"


def chart(folder, picture):
    results = vladdb.build(write_project(folder, SUPPLIED, episodes=as_episodes(picture)))
    latest = "select alert_id, change from alert_history where run_id = (select max(run_id) from runs)"
    return results, set(rows(results, latest))


@pytest.mark.slow
def test_a_review_outlives_the_results_and_the_results_guard_its_last_copy(tmp_path):
    assert chart(tmp_path, "..X XX")[1] == {(1, "appeared")}
    assert run("alerts", tmp_path, "--new", "--exit-code").exit_code == 3
    note = "Two were palliative; '=1+1'"
    run("review", "1", tmp_path, "--status", "closed", "--finding", "case_mix", "--note", note, "--by", "QA")
    assert rows(vladdb.open(tmp_path), "select review_status, finding from alerts") == [("closed", "case_mix")]

    shutil.rmtree(tmp_path / "build")
    results, changes = chart(tmp_path, "..X XX..")
    assert changes == set()
    assert run("alerts", tmp_path, "--new", "--exit-code").exit_code == 0
    assert rows(results, "select alert_id, status, finding, note, reviewed_by from reviews") == [
        (1, "closed", "case_mix", note, "QA")
    ]
    assert rows(results, "select count(*) from runs") == [(2,)]

    (tmp_path / "state.duckdb").unlink()
    with pytest.raises(vladdb.VladdbError, match="last copy of its reviews"):
        vladdb.build(tmp_path)


def follow(folder, months, deliver):
    """Build each month, review an alert after each build, and check that the history explains every change."""
    before, reviewed = {}, {}
    for run_id, month in enumerate(months, 1):
        deliver(month)
        run("build", folder, *(["--refit"] if month == months[-1] else []))
        results = vladdb.open(folder)
        now = {row["alert_id"]: row for row in results.sql(ALERTS).to_pylist()}
        told = defaultdict(set)
        for alert_id, change in rows(results, "select alert_id, change from alert_history where run_id = ?", [run_id]):
            told[alert_id].add(change)
        assert set(before) <= set(now)
        for alert_id, alert in now.items():
            assert_explained(before.get(alert_id), alert, told[alert_id])
        before = now
        listed = json.loads(run("alerts", folder, "--format", "json").stdout)
        for alert in [alert for alert in listed if alert["alert_id"] not in reviewed][:1]:
            run("review", str(alert["alert_id"]), folder, "--status", "open")
            reviewed[alert["alert_id"]] = alert["unit"]
    results = vladdb.open(folder)
    kept = "select alert_id, unit from alerts semi join reviews using (alert_id) where review_status = 'open'"
    assert dict(rows(results, kept)) == reviewed
    assert len(reviewed) >= 2
    return results


def assert_explained(was, alert, told):
    if was is None:
        assert told == {"appeared"}
        return
    # An excess is over all indicators, and is listed under the one that adds most.
    lasting = ["unit", "direction", *(["indicator"] if alert["signals"] else [])]
    assert all(was[column] == alert[column] for column in lasting)
    if was["state"] != alert["state"]:
        assert told == {"returned" if alert["state"] == "active" else alert["state"]}
    elif was["level"] != alert["level"]:
        assert ("rose" if alert["level"] > was["level"] else "fell") in told
    elif was != alert and alert["signals"]:  # An excess has none, and moves on with the comparison period.
        assert told & {"moved", "extended"}, (was, alert)


@pytest.mark.slow
def test_monthly_builds_of_a_synthetic_extract_end_as_one_build_does(tmp_path):
    toml = HEART_FAILURE + BASELINE_2020
    records = episodes(
        4000, days=640, odds=lambda hospital, day: {"A": 3, "B": 0.3}.get(hospital, 1) ** (day.year - 2020)
    )

    def deliver(day):  # Every fifth episode is 45 days late.
        arrived = [r for n, r in enumerate(records) if r["discharged"] + timedelta(45 * (n % 5 == 0)) < day]
        write_project(tmp_path / "monthly", toml, episodes=as_csv(arrived))

    monthly = follow(tmp_path / "monthly", [date(2021, 2, 1), date(2021, 4, 1), date(2021, 7, 1), date.max], deliver)
    once = vladdb.build(write_project(tmp_path / "once", toml, episodes=as_csv(records)))
    assert rows(monthly, SIGNALS) == rows(once, SIGNALS) != []


@pytest.mark.slow
def test_monthly_builds_of_sao_paulo_end_as_one_build_does(shared, sao_paulo, tmp_path):
    source = shared / "data" / "sao_paulo"
    folder = copy_project(source, tmp_path / "monthly")

    def deliver(month):
        admissions = duckdb.read_parquet(str(source / "admissions.parquet"))
        admissions.filter(f"ANO_CMPT || MES_CMPT <= '{month}'").write_parquet(str(folder / "admissions.parquet"))

    monthly = follow(folder, [f"2020{month:02}" for month in (6, 8, 12)], deliver)
    assert rows(monthly, SIGNALS) == rows(sao_paulo, SIGNALS)
    changes = {change for (change,) in rows(monthly, "select change from alert_history")}
    assert changes >= {"appeared", "rose", "moved"}
