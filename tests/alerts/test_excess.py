"""An excess that survives every check has an alert, which lives as long as the excess does. All data is synthetic."""

from datetime import date, datetime, timedelta

import openpyxl
import pytest
from helpers import build_project, rows, run
from report_helpers import words
from step_helpers import Steps
from synthetic import as_csv

import vladdb

TOML = """
inputs.episodes = "episodes.csv"
[indicators.x]
outcome.kind = "in_hospital_death"
risk.expected = "risk"
monitor.limits = [{ odds_ratio = 2, h = 99 }]
"""
SIGNALLING = TOML.replace("99", "4")
ALERTS = "select alert_id, kind, state, review_status, is_new from alerts"


def extract(months, mended_from=99):
    """A case a day at each hospital. One in ten dies, but one in four at A until it is mended."""
    days = [date(2020, 1, 1) + timedelta(day) for day in range(months * 31)]
    return as_csv(
        [
            {"episode_id": f"{hospital}{day}", "hospital": hospital, "discharged": day, "risk": 0.1}
            | {"died": int(number % (4 if hospital == "A" and month < mended_from else 10) == 0)}
            for hospital in "ABCDEF"
            for number, day in enumerate(days)
            if (month := 12 * (day.year - 2020) + day.month - 1) < months
        ]
    )


def after(earlier, months, toml=TOML, closed_on=None, **options):
    """The next run. With `closed_on`, alert 1 was closed then, by someone who saw run 1."""
    steps = Steps(toml, episodes=extract(months, **options))
    steps.after(earlier, "alerts", "alert_episodes", "alert_history", "chart_settings")
    if closed_on:
        steps.give(
            stored_reviews=f"review_id,alert_id,status,seen_run_id,reviewed_at\n1,1,closed,1,{closed_on:%Y-%m-%d}",
            stored_runs="run_id,last_discharged\n1,2020-12-31",
        )
    return steps


@pytest.fixture(scope="module")
def first():
    return after(None, 12)


def test_it_keeps_its_id_as_the_period_moves_on_and_has_the_ranking_s_figures(first):
    assert rows(first, ALERTS) == [(1, "excess", "active", "unreviewed", True)]
    second = after(first, 14)
    assert rows(second, ALERTS) == [(1, "excess", "active", "unreviewed", False)]
    figures = "select alert_id, from_date, to_date, observed, expected from"
    assert rows(second, f"{figures} alerts") == rows(second, f"{figures} priorities where verdict = 'high'")
    assert rows(second, "select change from alert_history") == [("appeared",)]


def test_it_is_withdrawn_when_the_excess_goes(first):
    ((state, reason),) = rows(after(first, 24, mended_from=12), "select state, reason from alerts")
    assert (state, "the results are no longer clearly worse." in reason) == ("withdrawn", True)


@pytest.mark.parametrize(
    ("months", "days_ago", "is_raised_again"), [(23, 30, False), (24, 30, True), (13, 370, True)], ids=str
)
def test_a_closed_one_stays_closed_for_twelve_months(first, months, days_ago, is_raised_again):
    later = after(first, months, closed_on=datetime.now() - timedelta(days_ago))
    again = [(1, "excess", "withdrawn", "closed", False), (2, "excess", "active", "unreviewed", True)]
    assert rows(later, ALERTS) == (again if is_raised_again else [(1, "excess", "active", "closed", False)])
    assert rows(later, "select verdict, alert_id from priorities where unit = 'A'") == [
        ("high", 2 if is_raised_again else None)
    ]


def test_none_is_raised_beside_a_worse_alert_that_is_open_or_lately_closed():
    signalled = after(None, 12, SIGNALLING)
    assert rows(
        signalled,
        "select distinct kind, lead_alert_id = (select alert_id from priorities where verdict = 'high') from alerts",
    ) == [("signal", True)]
    for days_ago, kinds in ((30, ["signal"]), (370, ["excess", "signal"])):
        later = after(signalled, 12, closed_on=datetime.now() - timedelta(days_ago))
        assert rows(later, "select list(distinct kind order by kind) from alerts") == [(kinds,)]


def test_it_is_sent_notified_overdue_and_answered_as_any_alert_is(tmp_path):
    folder = build_project(tmp_path / "project", TOML, episodes=extract(12)).folder
    run("review", "1", folder, "--owner", "Quality", "--notified", "2021-01-10")
    assert "excess" in run("alerts", folder, "--overdue").stdout
    run("report", folder, "--alerted-units", "--board", "--out", tmp_path)
    assert "Higher than expected From January 2020 to December 2020 it had 92 deaths" in words(tmp_path / "unit-A.html")
    assert "Chase its response, which was due on 9 Feb 2021" in words(next(tmp_path.glob("board-*.html")))
    book = openpyxl.load_workbook(tmp_path / "unit-A.xlsx")
    assert book["Cases"].max_row == 1 + 92
    for cell, value in {"C8": "Yes", "C12": "Finished", "C13": "Audit lead"}.items():
        book["Response"][cell] = value
    book.save(tmp_path / "back.xlsx")
    run("import-reviews", tmp_path / "back.xlsx", folder)
    assert rows(vladdb.open(folder), "select is_open, finding from alerts") == [(False, "process")]


def test_alerts_on_one_chart_or_with_a_case_in_common_share_a_lead():
    alerts = ["1,x,worse,changed,true", "2,y,worse,long_standing,false", "3,z,worse,changed,false"]
    alerts += ["4,x,worse,unclear,false", "5,w,worse,changed,false", "6,x,better,changed,false"]
    header = "alert_id,indicator,direction,pattern,check_data_first,unit,is_open,kind,event_name,state,provisional"
    steps = Steps(
        reviewed_alerts="\n".join(
            [f"{header},observed,expected", *(f"{each},A,true,signal,deaths,active,false,9,3" for each in alerts)]
        ),
        alert_episodes="alert_id,episode_id,observed,last_run_id::integer\n1,a,1,\n2,b,1,\n3,a,1,\n3,b,1,\n5,c,0,\n4,c,0,",
    )
    assert rows(steps, "select list(lead_alert_id order by alert_id) from alerts") == [([3, 3, 3, 3, 5, 6],)]
