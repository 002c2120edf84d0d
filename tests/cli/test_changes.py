"""`vladdb changes` lists everything until it is acknowledged."""

import json

import pytest
from alert_helpers import SUPPLIED, as_episodes
from helpers import run, write_project
from report_helpers import words

from vladdb.commands.changes import said_once


@pytest.mark.slow
def test_changes_are_listed_until_they_are_acknowledged(tmp_path):
    def build(episodes):
        run("build", write_project(tmp_path, SUPPLIED.replace("3, h = 4", "1.5, h = 1.5"), episodes=episodes))

    def kinds():
        return [change["kind"] for change in json.loads(run("changes", tmp_path, "--format", "json").stdout)]

    for _ in range(2):
        build(as_episodes("XXXXXX"))
    listed = run("changes", tmp_path, "--exit-code")
    assert listed.exit_code == 3
    assert listed.stdout.startswith("Worse than expected\n  A\n    Alert 1, x: An alert was raised at level 2.")
    assert "It covers 6 cases from 1 January 2020 to" in listed.stdout
    assert run("alerts", tmp_path, "--new", "--exit-code").exit_code == 0
    assert "An alert was raised" in run("changes", tmp_path, "--acknowledge").stdout
    assert run("changes", tmp_path, "--exit-code").exit_code == 0

    run("review", "1", tmp_path, "--status", "open", "--notified", "2020-02-01")
    build(as_episodes("XXXXXX.XXXXXX"))
    assert kinds() == ["extended", "fell_due"]
    assert "Its response was due on 2 March 2020." in run("changes", tmp_path, "--acknowledge").stdout
    assert kinds() == []
    run("review", "1", tmp_path, "--due", "2020-04-01")
    assert kinds() == ["fell_due"]
    run("changes", tmp_path, "--acknowledge")

    for _ in range(2):
        build(as_episodes("." * 13).replace("\nA,", "\nB,b"))
        assert kinds() == ["finding"]
    assert "The records of A for January 2020 are now missing" in run("changes", tmp_path).stdout
    run("report", tmp_path)
    assert "its records have gone from the extract" in words(tmp_path / "build" / "report" / "index.html")


def test_what_is_alike_is_said_once_for_a_hospital():
    alert = {"unit": "A", "kind": "appeared", "direction": "worse", "check_data_first": False, "indicator": "x"}
    finding = alert | {"kind": "finding", "direction": None, "alert_id": None}
    said = said_once(
        [
            alert | {"alert_id": 1, "message": "Against all."},
            alert | {"alert_id": 2, "message": "Against its past."},
            alert | {"alert_id": 3, "message": "", "check_data_first": True},
            alert | {"alert_id": 4, "message": "", "unit": "B"},
            finding | {"message": "It lacks 12 ages."},
            finding | {"message": "It lacks 1,300 ages.", "indicator": "y"},
            finding | {"message": "It lacks 7 ages."},
        ]
    )
    assert [(row["alert_id"], len(row["likewise"])) for row in said] == [(1, 1), (3, 0), (4, 0), (None, 1), (None, 0)]
