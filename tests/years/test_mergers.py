"""Hospitals merge, and a merger is undone."""

import pytest
from helpers import build_project, rows
from step_helpers import Steps
from synthetic import as_csv
from years_helpers import hospitals, records, settings

from vladdb.errors import VladdbError

STATE = ("fits", "case_mix", "volumes", "baseline_effects", "alerts", "alert_episodes", "chart_settings")
TOML = settings(more='monitor.compare = "own_past"')


def built(listed, found=None):
    return Steps(TOML, episodes=as_csv(found or records()), hospitals=listed)


@pytest.mark.parametrize("first_year", [2020, 2021], ids=["with the baseline's records", "without them"])
def test_after_a_merger_is_undone_the_results_are_those_of_a_project_that_never_had_it(first_year):
    first, found = built(hospitals()), [row for row in records() if row["discharged"].year >= first_year]
    merged = built(hospitals(A="C"), found).after(first, *STATE)
    assert "A" not in {unit for (unit,) in rows(merged, "select unit from unit_status")}
    undone, never = (built(hospitals(), found).after(earlier, *STATE) for earlier in (merged, first))
    active = "select * exclude (is_new) from alerts where state = 'active'"
    for query in ("from vlad_limits", "from unit_limits", "from signals", "from priorities", active):
        assert rows(undone, query) == rows(never, query) != []


@pytest.mark.parametrize("empty", ["NA", "n/a", "NULL", "nan", "."])
def test_an_empty_cell_merges_nothing_and_names_nothing(empty):
    listed = f"hospital,name,merged_into\nA,{empty},{empty}\nB,Bee,{empty}\nC,Sea,A"
    steps = built(listed, [row | {"hospital": "NA"} if row["hospital"] > "C" else row for row in records(count=300)])
    assert rows(steps, "select unit, name from units") == [("A", "A"), ("B", "Bee")]
    assert rows(steps, "select distinct rule from exclusions") == [("hospital is empty",)]


def test_a_merger_into_a_hospital_that_does_not_exist_is_refused():
    with pytest.raises(VladdbError, match='"A" is merged into "Z", which is not listed there and has no episodes'):
        built(hospitals(A="Z"), records(count=100))
    assert rows(built("hospital,merged_into\nA,B", records(count=100)), "select min(unit) from units") == [("B",)]


def test_an_empty_cell_in_a_lookup_is_no_group(tmp_path):
    more = 'risk.by_diagnosis = { min_events = 5, lookup = { path = "groups.csv", code = "code", group = "group" } }'
    files = {"episodes": as_csv(records(count=600)), "hospitals": hospitals(), "groups": "code,group\nI50,NA\nI21,MI"}
    results = build_project(tmp_path, settings(more=more), **files)
    assert rows(results, "select diagnosis_group from diagnosis_groups") == [("I00-I99",), ("other",)]


def test_an_alert_that_a_merger_raised_is_withdrawn_when_it_is_undone():
    toml = settings(limits="[{ odds_ratio = 2, h = 6 }]")
    found = [row for row in records() if row["hospital"] != "C" or int(row["episode_id"][2:]) % 10 == 0]
    merged = Steps(toml, episodes=as_csv(found), hospitals=hospitals(B="C"))
    ((raised,), *_) = rows(merged, "select alert_id from alerts where unit = 'C' order by observed desc")
    undone = Steps(toml, episodes=as_csv(found), hospitals=hospitals()).after(merged, *STATE)
    assert rows(undone, "select alert_id from alerts where unit = 'C' and state = 'active'") == []
    assert rows(undone, f"select awaiting_data from alerts where alert_id = {raised}") == [(False,)]


def test_an_alert_raised_under_another_identifier_is_not_left_waiting_when_that_is_undone():
    toml = settings(limits="[{ odds_ratio = 2, h = 6 }]")
    found = [row for row in records() if row["hospital"] != "C" or int(row["episode_id"][2:]) % 10 == 0]
    relabelled = [row | {"hospital": "C"} if row["hospital"] == "B" else row for row in found]
    first = Steps(toml, episodes=as_csv(relabelled), hospitals=hospitals())
    assert rows(first, "select alert_id from alerts where unit = 'C'")
    undone = Steps(toml, episodes=as_csv(found), hospitals=hospitals()).after(first, *STATE)
    assert rows(undone, "select alert_id from alerts where unit = 'C' and state = 'active'") == []
