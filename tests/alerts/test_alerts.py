"""Alerts, their history and their reviews, from run to run."""

import json
import shutil
from collections import defaultdict
from datetime import date, timedelta

import duckdb
import pytest
from helpers import command, copy_project, rows, run, write_project
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

import vladdb
from vladdb.reviewing import review

SIGNALS = "from signals order by all"
ALERTS = "select alert_id, indicator, unit, direction, state, level, from_date, to_date, cases, signals from alerts"

SUPPLIED = """
inputs.episodes = "episodes.csv"
monitor.limits = [{ odds_ratio = 2, h = 1.5 }, { odds_ratio = 3, h = 4 }]
[indicators.x]
outcome = { kind = "column", column = "event" }
risk.expected = "risk"
"""


def chart(folder, picture, toml=SUPPLIED):
    """Build one unit with a case a day, each at 10% risk: X had the event, a dot did not, a space is yet to arrive."""
    cases = [
        {"episode_id": day, "hospital": "A", "discharged": date(2020, 1, 1) + timedelta(day), "event": int(mark == "X")}
        | {"risk": 0.1}
        for day, mark in enumerate(picture)
        if mark != " "
    ]
    results = vladdb.build(write_project(folder, toml, episodes=as_csv(cases)))
    latest = "select alert_id, change from alert_history where run_id = (select max(run_id) from runs)"
    return results, set(rows(results, latest))


def test_an_alert_keeps_its_id_through_every_kind_of_change(tmp_path):
    quiet = "." * 30
    results, changes = chart(tmp_path, "..X XX")
    assert changes == {(1, "appeared")}
    assert command("alerts", tmp_path, "--new", "--exit-code").returncode == 3
    note = "Two were palliative; '=1+1'"
    done = command("review", "1", tmp_path, "--status", "closed", "--finding", "case_mix", "--note", note, "--by", "QA")
    assert done.returncode == 0, done.stderr
    assert rows(vladdb.open(tmp_path), "select review_status, finding from alerts") == [("closed", "case_mix")]

    assert chart(tmp_path, "..X XX..")[1] == set()
    assert command("alerts", tmp_path, "--new", "--exit-code").returncode == 0
    assert chart(tmp_path, "..XXXX..")[1] == {(1, "moved")}
    results, changes = chart(tmp_path, "..XXXXX.")
    assert changes == {(1, "rose"), (1, "reopened")}
    assert rows(results, "select level, is_new from alerts") == [(2, True)]
    assert chart(tmp_path, "..XXXX..")[1] == {(1, "fell"), (1, "moved")}
    assert chart(tmp_path, "..X....." + quiet + "XXX")[1] == {(1, "withdrawn"), (2, "appeared")}

    shutil.rmtree(tmp_path / "build")
    results, changes = chart(tmp_path, "..XXXX.." + quiet + "XXX")
    assert changes == {(1, "returned")}
    assert rows(results, "select alert_id, status, finding, note, reviewed_by from reviews") == [
        (1, "closed", "case_mix", note, "QA")
    ]
    assert rows(results, "select count(*) from runs") == [(7,)]


def test_a_closed_alert_that_signals_again_is_reopened_until_it_is_reviewed_again(tmp_path):
    status = "select review_status, is_new, finding from alerts"
    toml = SUPPLIED.replace("3, h = 4", "1.5, h = 1.5")
    chart(tmp_path, "XXXXXX", toml)
    review(tmp_path, 1, "closed", "staff", None, "QA")
    assert rows(chart(tmp_path, "XXXXXX.", toml)[0], status) == [("closed", False, "staff")]
    results, changes = chart(tmp_path, "XXXXXX.XXXXXX", toml)
    assert (changes, rows(results, status)) == ({(1, "extended"), (1, "reopened")}, [("reopened", True, "staff")])
    assert rows(vladdb.build(tmp_path), status) == [("reopened", False, "staff")]
    review(tmp_path, 1, "closed", "none", None, "QA")
    assert rows(vladdb.build(tmp_path), status) == [("closed", False, "none")]

    (tmp_path / "state.duckdb").unlink()
    with pytest.raises(vladdb.VladdbError, match="last copy of its reviews"):
        vladdb.build(tmp_path)


def test_when_a_merge_comes_undone_each_alert_gets_its_own_cases_back(tmp_path):
    picture, windows = "XXX" + "." * 20 + "X.X.X.X.", "select alert_id, from_case, to_case from alerts order by 1"
    apart = rows(chart(tmp_path, picture)[0], windows)
    review(tmp_path, 1, "closed", "data", None, "QA")
    assert (2, "merged") in chart(tmp_path, picture, SUPPLIED.replace("3, h = 4", "1.2, h = 0.65"))[1]
    results, changes = chart(tmp_path, picture)
    assert (rows(results, windows), (2, "returned") in changes) == (apart, True)

    results, _ = chart(tmp_path, picture[:9], SUPPLIED.replace("indicators.x", "indicators.y"))
    assert set(rows(results, "select kind from data_quality")) >= {("extract_shrank",), ("indicator_gone",)}


def test_a_truncated_extract_does_not_cost_a_closed_baseline_its_model(tmp_path):
    def model(records):
        results = vladdb.build(write_project(tmp_path, HEART_FAILURE + BASELINE_2020, episodes=as_csv(records)))
        return rows(results, "select term, estimate from coefficients order by term")

    records = episodes(1500)
    first = model(records)
    model(records[:300])
    assert model(records[100:]) == first


def test_alerts_whose_windows_join_are_merged_into_the_reviewed_one(tmp_path):
    toml = SUPPLIED.replace("h = 4", "h = 5")
    assert chart(tmp_path, "XXX      XXX", toml.replace(", { odds_ratio = 3, h = 5 }", ""))[1] == {
        (1, "appeared"),
        (2, "appeared"),
    }
    command("review", "2", tmp_path, "--status", "investigating")
    results, changes = chart(tmp_path, "XXX      XXX", toml)
    assert changes == {(1, "merged"), (2, "rose")}
    assert rows(results, "select alert_id, state, merged_into, review_status from alerts order by 1") == [
        (1, "merged", 2, "unreviewed"),
        (2, "active", None, "investigating"),
    ]


def test_signals_in_the_latest_months_are_provisional(tmp_path):
    results, _ = chart(tmp_path, "XXX" + "." * 60 + "XXX", "monitor.provisional_months = 1" + SUPPLIED)
    assert rows(results, "select month(discharged), provisional from signals order by 1") == [(1, False), (3, True)]
    assert rows(results, "select provisional from alerts order by from_date") == [(False,), (True,)]


def test_a_closed_baseline_keeps_its_model_until_a_refit_or_a_new_definition(tmp_path):
    def built(records, toml=HEART_FAILURE + BASELINE_2020, **options):
        results = vladdb.build(write_project(tmp_path, toml, episodes=as_csv(records)), **options)
        changed = bool(rows(results, "from data_quality where kind = 'baseline_changed'"))
        return (*rows(results, "select cases, reused from models")[0], changed)

    records = episodes(1096)
    assert built(records[:300]) == (300, False, False)
    assert built(records[:400]) == (366, False, False)  # The baseline had not closed.
    assert built(records[6:]) == (366, True, True)
    assert built(records[6:], refit=True) == (360, False, False)
    assert built(records, HEART_FAILURE.replace("N17", "N17-N19") + BASELINE_2020) == (366, False, False)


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
            reviewed[alert["alert_id"]] = (alert["indicator"], alert["unit"])
    results = vladdb.open(folder)
    kept = (
        "select alert_id, indicator, unit from alerts semi join reviews using (alert_id) where review_status = 'open'"
    )
    assert {alert_id: (indicator, unit) for alert_id, indicator, unit in rows(results, kept)} == reviewed
    assert len(reviewed) >= 2
    return results


def assert_explained(was, alert, told):
    if was is None:
        assert told == {"appeared"}
        return
    assert all(was[column] == alert[column] for column in ("indicator", "unit", "direction"))
    if was["state"] != alert["state"]:
        assert told == {"returned" if alert["state"] == "active" else alert["state"]}
    elif was["level"] != alert["level"]:
        assert ("rose" if alert["level"] > was["level"] else "fell") in told
    elif was != alert:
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

    monthly = follow(folder, [f"2020{month:02}" for month in (6, 7, 8, 9, 12)], deliver)
    assert rows(monthly, SIGNALS) == rows(sao_paulo, SIGNALS)
    changes = {change for (change,) in rows(monthly, "select change from alert_history")}
    assert changes >= {"appeared", "rose", "moved"}
