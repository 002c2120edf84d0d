"""An alert that someone has worked on stays in the lists, with the true reason, until a person closes it."""

import json
import shutil

import openpyxl
import pytest
from helpers import attempt, build_project, rows, run
from report_helpers import words
from step_helpers import Steps
from synthetic import as_csv
from years_helpers import hospitals, records, settings

import vladdb

STATE = ("fits", "case_mix", "volumes", "baseline_effects", "alerts", "alert_episodes", "chart_settings")
NO_SIGNAL = "[{ odds_ratio = 1.1, h = 90 }]"


def built(toml=None, found=None, listed=None, **more):
    return Steps(toml or settings(), episodes=as_csv(found or records()), hospitals=listed or hospitals(), **more)


@pytest.fixture(scope="module")
def first():
    return built()


def survived(row):
    return row | {"died": 0} if row["hospital"] == "A" and row["discharged"].year == 2021 else row


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"toml": settings(limits=NO_SIGNAL)}, "no longer signal after a change to the settings (monitor.limits)."),
        ({"toml": settings(end="2022-06-30")}, "monitored period after a change to the settings (baseline.to)."),
        ({"toml": settings(key="renamed")}, "its indicator has been removed or renamed."),
        ({"toml": settings(more="monitor.enabled = false")}, "its indicator is no longer monitored."),
        ({"found": list(map(survived, records()))}, "no longer signal after a correction of its cases."),
        (
            {"toml": settings(limits=NO_SIGNAL), "listed": hospitals(A="C")},
            "after a change to the settings (monitor.limits), and a change to its hospital's mergers.",
        ),
        (
            {"toml": settings(limits=NO_SIGNAL), "stored_runs": "run_id,vladdb_version::varchar\n1,1.1.0"},
            f"and the upgrade to vladdb {vladdb.__version__}.",
        ),
    ],
)
def test_it_stays_open_with_the_reason_and_one_that_no_one_touched_does_not(first, change, reason):
    ((alert_id,),) = rows(first, "select min(alert_id) from alerts where unit = 'A' and direction = 'worse'")
    second = built(**change).after(first, *STATE).give(stored_reviews=f"review_id,alert_id,owner\n1,{alert_id},QA")
    ((found, given),) = rows(second, "select alert_id, reason from alerts where is_open and state <> 'active'")
    assert (found, given[-len(reason) :]) == (alert_id, reason)


@pytest.fixture(scope="module")
def built_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("worked")
    build_project(folder, settings(), episodes=as_csv(records()), hospitals=hospitals()).close()
    return folder


@pytest.fixture
def project(built_once, tmp_path):
    return shutil.copytree(built_once, tmp_path / "project")


def listed(project, *options):
    return {row["alert_id"]: row for row in json.loads(run("alerts", project, *options, "--format", "json").stdout)}


def test_a_withdrawn_alert_is_listed_overdue_and_reported_until_it_is_closed(project):
    run("review", "1,2", project, "--notified", "2023-01-10")
    build_project(project, settings(limits=NO_SIGNAL)).close()
    # With its signals gone, the hospital whose excess lasts gets an alert for that.
    [(excess,)] = rows(vladdb.open(project), "select alert_id from alerts where kind = 'excess'")
    assert set(listed(project)) - {excess} == set(listed(project, "--overdue")) == {1, 2}
    assert "Alert 1: The alert was withdrawn, because its cases no longer signal" in run("alerts", project).stdout
    run("report", project)
    page = words(project / "build" / "report" / "index.html").partition("Closed, withdrawn and merged")[0]
    assert "the response to 2 alerts was overdue" in page
    assert page.count("a change to the settings (monitor.limits). It stays here until someone closes it") == 2
    run("report", project, "--alerted-units")
    asked = openpyxl.load_workbook(project / "build" / "unit-reports" / "unit-A.xlsx")["Response"]
    assert (asked["A5"].value, "was withdrawn" in asked["A4"].value) == ("1", True)
    run("report", project, "--board")
    [paper] = (project / "build" / "board-papers").iterdir()
    assert "chase 2 hospitals whose response is overdue" in words(paper)
    run("review", "2", project, "--status", "closed")
    assert set(listed(project)) == {1, excess}


def test_a_review_of_several_alerts_is_recorded_for_all_or_none(project):
    refused = attempt("review", "1,2,99", project, "--status", "closed")
    assert (refused.returncode, "no alert 99" in refused.stderr) == (1, True)
    assert attempt("review", "1;2", project, "--status", "closed").returncode == 2
    run("review", "2, 1,2", project, "--status", "closed")
    with vladdb.open(project) as results:
        assert rows(results, "select review_id, alert_id from reviews") == [(1, 2), (2, 1)]


def test_a_mistaken_review_is_retracted_and_its_record_stays(project):
    run("review", "1", project, "--status", "closed", "--finding", "data")
    assert "as review 2" in run("review", "1", project, "--status", "open", "--owner", "Slip").stdout
    assert "Choose from: 1, 2" in attempt("review", "1", project, "--retract", "3").stderr
    assert attempt("review", "2", project, "--retract", "2").returncode == 1
    run("review", "1", project, "--retract", "2", "--note", "Meant for another alert")
    with vladdb.build(project, threads=1) as results:
        alert = "select review_status, finding, owner from alerts where alert_id = 1"
        assert rows(results, alert) == [("closed", "data", None)]
        assert rows(results, "select stands, retracts from reviews") == [(True, None), (False, None), (False, 2)]


@pytest.mark.parametrize(
    ("stored", "is_new"),
    [
        ("drift,hf,2021-03", False),
        ("drift,hf,2021-04", True),
    ],
)
def test_a_finding_is_known_by_its_key_however_it_is_worded(stored, is_new):
    steps = built(
        settings(limits=NO_SIGNAL),
        records(count=100),
        stored_findings=f"kind,indicator,subject::varchar\n{stored}",
        reader_findings="kind,indicator,unit::varchar,subject::varchar,message,affected\ndrift,hf,,2021-03,New,1",
    )
    assert rows(steps, "select message from changes") == [("New",)] * is_new
