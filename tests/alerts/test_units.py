"""Alerts when a hospital's records go missing, when it merges, and when its chart is restarted."""

from datetime import date, timedelta

import pytest
from alert_helpers import SUPPLIED
from helpers import rows
from step_helpers import NO_DOUBTS, Steps, part
from synthetic import as_csv

from vladdb import VladdbError

QUIET, BAD = "." * 12, "XXX" + "." * 9
ALERTS = "select alert_id, unit, state, awaiting_data from alerts order by alert_id"


def run(pictures, earlier=None, hospitals="hospital,name\nA,Alder", keys=""):
    cases = [
        {"episode_id": f"{unit}{day}", "hospital": unit, "discharged": date(2020, 1, 1) + timedelta(10 * day)}
        | {"event": int(mark == "X"), "risk": 0.1}
        for unit, picture in pictures.items()
        for day, mark in enumerate(picture)
        if mark != " "
    ]
    toml = f'inputs.hospitals = "hospitals.csv"\n{keys}{SUPPLIED}'
    steps = Steps(toml, episodes=as_csv(cases), hospitals=hospitals, **NO_DOUBTS)
    return steps.after(earlier, "alerts", "alert_episodes")


@pytest.fixture(scope="module")
def first():
    return run({"A": BAD, "B": QUIET})


@pytest.mark.parametrize("records", [{}, {"A": "    " + "." * 8}], ids=["no file", "one month"])
def test_an_alert_stays_while_its_records_are_gone(first, records):
    gone = run({"B": QUIET} | records, first)
    assert rows(gone, ALERTS) == [(1, "A", "active", True)]
    assert rows(gone, f"select unit, message from {part('input_checks', 'records_gone')}") == [
        (
            "A",
            "The records of Alder for January 2020 are now missing. "
            "Its alerts for that time are kept until the records return.",
        )
    ]
    back = run({"A": BAD, "B": QUIET}, gone)
    assert (rows(back, ALERTS), rows(back, "from alert_changes")) == ([(1, "A", "active", False)], [])


def test_an_alert_whose_records_are_corrected_is_withdrawn(first):
    assert rows(run({"A": QUIET, "B": QUIET}, first), ALERTS) == [(1, "A", "withdrawn", False)]


def test_merged_into_joins_the_charts_and_alerts_follow(first):
    merged = run({"A": BAD, "B": QUIET, "Z": " " * 12 + ".."}, first, "hospital,merged_into\nA,M\nM,Z\nZ,Z\nB,")
    assert rows(merged, "select unit, count(*) from vlad group by all order by unit") == [("B", 12), ("Z", 14)]
    assert (rows(merged, ALERTS), rows(merged, "from alert_changes")) == ([(1, "Z", "active", False)], [])


def test_a_merger_that_is_undone_gives_the_alerts_back(first):
    merged = run({"A": BAD, "B": QUIET}, first, "hospital,merged_into\nA,B\nB,")
    assert {unit for _, unit, *_ in rows(merged, ALERTS)} == {"B"}
    assert rows(run({"A": BAD, "B": QUIET}, merged), ALERTS) == [(1, "A", "active", False)]


def test_mergers_in_a_circle_are_refused():
    with pytest.raises(VladdbError, match='"A" into "B" into "A"'):
        run({"A": BAD}, hospitals="hospital,merged_into\nA,B\nB,A")


def test_a_restart_for_one_unit_leaves_the_others_and_its_earlier_alerts(first):
    keys = 'monitor.restart = [2020-04-01, { unit = "A", on = 2020-02-01 }, { unit = "Q", on = 2020-02-01 }]'
    restarted = run({"A": BAD, "B": QUIET}, first, keys=keys)
    assert rows(restarted, "select unit, segment, min(case_number) from vlad group by all order by all") == [
        ("A", 1, 1),
        ("A", 2, 5),
        ("A", 3, 11),
        ("B", 1, 1),
        ("B", 2, 11),
    ]
    assert rows(restarted, ALERTS) == [(1, "A", "active", False)]
    ((message,),) = rows(restarted, f"select message from {part('input_checks', 'unknown_restart')}")
    assert '"Q"' in message
