"""Owners, due dates and what an alert calls for. All data is synthetic."""

import json
import re
import shutil
from datetime import date, timedelta

import pytest
from helpers import attempt, build_project, review, rows, run
from report_helpers import words

import vladdb
from vladdb.report import write_site, write_unit_file

TOML = """
inputs.episodes = "episodes.csv"
monitor.limits = [{ odds_ratio = 2, h = 3 }, { odds_ratio = 0.5, h = 3 }]
responses = { due_days = 10, level_1 = "Look into it.", better = "Tell us how." }
[indicators.deaths]
outcome.kind = "in_hospital_death"
risk.expected = "risk"
"""
EPISODES = "episode_id,hospital,discharged,died,risk\n" + "".join(
    f"A{day},A,2020-01-{day:02},1,0.1\nB{day},B,2020-02-{day:02},0,0.8\n" for day in range(1, 8)
)
STANDING = "select review_status, finding, owner, notified_on, due_on from alerts where alert_id = 1"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build_project(tmp_path_factory.mktemp("built"), TOML, episodes=EPISODES)


@pytest.fixture
def project(built, tmp_path):
    return shutil.copytree(built.folder, tmp_path / "project")


def standing(project, *options):
    run("review", "1", project, *options)
    return rows(vladdb.open(project), STANDING)[0]


def overdue(project):
    return [alert["alert_id"] for alert in json.loads(run("alerts", project, "--overdue", "--format", "json").stdout)]


def test_a_better_alert_calls_for_its_own_response(built):
    called_for = rows(built, "select direction, response from alerts order by alert_id")
    assert called_for == [("worse", "Look into it."), ("better", "Tell us how.")]


def test_an_owner_or_a_date_needs_no_status_and_changes_none(project):
    told, due = date(2020, 3, 1), date(2020, 3, 11)
    assert standing(project, "--owner", "Quality") == ("unreviewed", None, "Quality", None, None)
    assert standing(project, "--notified", "2020-03-01") == ("unreviewed", None, "Quality", told, due)
    standing(project, "--status", "closed", "--finding", "data")
    assert standing(project, "--owner", "") == ("closed", "data", None, told, due)
    assert rows(vladdb.build(project), STANDING) == [("closed", "data", None, told, due)]
    assert standing(project, "--note", "Minuted")[0] == "closed"
    assert rows(vladdb.open(project), "select seen_run_id from reviews") == [(1,)] * 4 + [(2,)]
    assert attempt("review", "1", project, "--by", "QA").returncode == 2


def test_a_due_date_given_by_hand_stands_and_cannot_precede_the_notice(project):
    standing(project, "--due", "2020-06-30")
    assert standing(project, "--notified", "2020-03-01")[3:] == (date(2020, 3, 1), date(2020, 6, 30))
    with pytest.raises(vladdb.VladdbError, match="before the letter was sent"):
        standing(project, "--due", "2020-02-01")


def test_an_alert_is_overdue_from_the_day_after_it_is_due_until_it_is_closed(project, tmp_path):
    review(project, 1, "investigating", None, None, "QA", owner="Ward <b>lead</b>", due_on=date.today() - timedelta(1))
    review(project, 2, None, None, None, "QA", due_on=date.today())
    assert overdue(project) == [1]
    results = vladdb.open(project)
    site, letter = words(write_site(results, tmp_path / "site")), words(write_unit_file(results, "A", tmp_path))
    assert re.search(r"Owner: Ward <b>lead</b> ?Response due [\w ]+ Overdue", site)
    assert re.search(r"Response due [\w ]+ Overdue", letter)
    assert "Overdue" not in words(write_unit_file(results, "B", tmp_path)).split("The VLAD chart")[0]
    review(project, 1, "closed", None, None, "QA")
    assert overdue(project) == []


def test_a_closed_alert_that_is_set_to_open_has_no_old_finding_or_dates(project, tmp_path):
    standing(project, "--status", "closed", "--finding", "data", "--owner", "Quality", "--notified", "2020-03-01")
    assert standing(project, "--status", "open") == ("open", None, "Quality", None, None)
    page = words(write_unit_file(vladdb.open(project), "A", tmp_path))
    assert "ReviewOpen" in page and "explained by the data" not in page
    assert standing(project, "--status", "closed")[:2] == ("closed", None)
