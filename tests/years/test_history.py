"""Published figures can be traced, and only months that are filling up are provisional. All data is synthetic."""

import json
from datetime import date, timedelta
from itertools import pairwise

import pytest
from helpers import build_project, rows, run, write_project
from step_helpers import Steps
from synthetic import HEART_FAILURE, as_csv, episodes
from years_helpers import hospitals, records, settings

import vladdb

CAUSES = ("months_entered", "months_left", "records", "definition", "model", "comparison")


def month_end(year, month):
    return date(year + month // 12, month % 12 + 1, 1) - timedelta(1)


def arrived(found, until):
    """A month's survivors arrive at once. A quarter of its deaths arrive a month late."""
    late = [row for row in found if row["died"] and row["discharged"] >= until.replace(day=1)][::4]
    return [row for row in found if row["discharged"] <= until and row not in late]


@pytest.mark.slow
def test_six_monthly_runs_with_late_records(tmp_path):
    found, provisional = records(count=30_000), []
    for month in range(7, 13):
        toml = settings().replace('["N17"]', '["N17", "Z86.7"]' if month == 11 else '["N17"]')
        files = {"episodes": as_csv(arrived(found, month_end(2022, month))), "hospitals": hospitals()}
        with build_project(tmp_path, toml, **files) as results:
            provisional += rows(results, "select provisional_from from indicators")
    # Nothing shows in the first run that deaths are late. From then on, the last month alone is provisional.
    assert provisional[1:] == [(date(2022, month, 1),) for month in range(8, 13)]
    assert provisional[0] in [(None,), (date(2022, 7, 1),)]
    moved = set()
    for unit in "AF":
        runs = json.loads(run("history", tmp_path, "--unit", unit, "--format", "json").stdout)
        assert [each["run_id"] for each in runs] == [1, 2, 3, 4, 5, 6]
        for before, after in pairwise(runs):
            for figure in ("observed", "expected"):
                parts = {cause: after[f"{cause}_{figure}"] for cause in CAUSES}
                assert sum(parts.values()) == pytest.approx(after[figure] - before[figure], abs=1e-6)
                moved |= {cause for cause, part in parts.items() if abs(part) > 1e-6}
    assert moved == set(CAUSES) - {"definition"}
    assert "from late or corrected records" in run("history", tmp_path, "--unit", "A").stdout


def provisional_from(found):
    return rows(Steps(HEART_FAILURE, episodes=as_csv(found)), "select provisional_from from indicator_dates")[0][0]


def test_a_december_that_is_always_quiet_is_not_provisional():
    found = episodes(20_000)
    quiet = [row for number, row in enumerate(found) if row["discharged"].month != 12 or number % 4]
    assert provisional_from(quiet) is None
    late = [row for number, row in enumerate(found) if row["discharged"] < date(2022, 12, 1) or number % 4]
    assert provisional_from(late) == date(2022, 12, 1)


@pytest.mark.parametrize(("one_in", "known_to"), [(1, date(2022, 12, 31)), (3, date(2022, 10, 31))])
def test_follow_up_ends_before_a_register_s_thin_months(one_in, known_to):
    found = [row | {"patient_id": row["episode_id"]} for row in episodes(20_000)]
    died = [{"patient_id": row["patient_id"], "died_on": row["discharged"]} for row in found if row["died"]]
    register = [row for number, row in enumerate(died) if row["died_on"] < date(2022, 11, 1) or number % one_in == 0]
    toml = HEART_FAILURE.replace("[inputs]", '[inputs]\ndeaths = "deaths.csv"')
    toml = toml.replace('"in_hospital_death"', '"death_within", days = 30')
    steps = Steps(toml, episodes=as_csv(found), deaths=as_csv(register))
    assert rows(steps, "select deaths_known_to from follow_up_ends") == [(known_to,)]


def test_a_changed_mapping_is_a_changed_definition_and_a_changed_verdict_is_reported(tmp_path):
    toml = settings().replace('episodes = "episodes.csv"', 'episodes = "map.sql"\n[sources]\nraw = "raw.csv"')
    write_project(tmp_path, toml, raw=as_csv(records(count=3000)), hospitals=hospitals())
    for rule in ("died", "if(hospital = 'B' and discharged >= '2021' and age::integer > 64, '0', died)"):
        (tmp_path / "map.sql").write_text(f"select * replace ({rule} as died) from raw")
        vladdb.build(tmp_path, threads=1).close()
    with vladdb.open(tmp_path) as results:
        assert rows(results, "select count(distinct definitions_hash), count(distinct inputs_hash) from runs") == [
            (2, 1)
        ]
        reasons = rows(results, "select reason from alerts where unit = 'B' and state = 'withdrawn'")
        assert reasons and all("the mapping SQL" in text and "correction" not in text for (text,) in reasons)
        assert rows(results, "select cause from unit_moves where unit = 'B' and observed <> 0") == [("definition",)]
    assert 'Its verdict on deaths changed from "Got worse" to' in " ".join(run("changes", tmp_path).stdout.split())
    write_project(tmp_path, toml, raw=as_csv(records(count=3001)))
    with vladdb.build(tmp_path, threads=1) as results:
        assert rows(results, "select count(distinct definitions_hash), count(distinct inputs_hash) from runs") == [
            (2, 2)
        ]


def after_runs(extracts, *kept):
    latest = None
    for found in extracts:
        latest = Steps(settings(), episodes=as_csv(found), hospitals=hospitals()).after(latest, *kept)
    return latest


def test_one_late_delivery_makes_no_later_month_provisional():
    found = records(until=date(2022, 6, 30), count=20_000)
    may = [row for row in found if row["discharged"] <= month_end(2022, 4 if row["hospital"] < "D" else 5)]
    assert rows(after_runs([may, found], "arrivals"), "select provisional_from from indicator_dates") == [(None,)]


def test_a_hospital_s_month_that_arrives_late_is_late_records():
    found = records(count=3000)
    lacking = [row for row in found if (row["hospital"], f"{row['discharged']:%Y-%m}") != ("D", "2022-06")]
    latest = after_runs([lacking, found], "compared_months", "unit_history", "chart_settings", "fits")
    assert rows(latest, "select cause from unit_moves where unit = 'D' order by 1") == [("comparison",), ("records",)]
