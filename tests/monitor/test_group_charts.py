"""Charts by diagnosis group, in one build in which hospital A's pneumonia got worse."""

import math
from datetime import date

import pytest
from group_helpers import BY_DIAGNOSIS, all_diagnoses
from helpers import build_project, rows, run
from step_helpers import Steps
from synthetic import as_csv

from vladdb.report import names
from vladdb.report.contents import QUERIES

BY_GROUP = f"""{BY_DIAGNOSIS}
risk.numeric = ["age"]
risk.charlson = "shmi"
monitor.by_group = true
monitor.compare = "own_past"
monitor.limits = [{{ odds_ratio = 2, false_alarm = {{ probability = 0.05, per = "unit" }} }}]
"""
EPISODES = all_diagnoses(
    6000, odds=lambda *case: 5 if case[:2] == ("A", "J18.9") and case[2] >= date(2021, 3, 1) else 1
)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return build_project(tmp_path_factory.mktemp("groups"), BY_GROUP, episodes=as_csv(EPISODES))


def test_the_change_is_found_in_its_group_and_counts_towards_the_unit_s_priority(results):
    found = "select distinct indicator, unit, pattern from alerts where contains(indicator, '/')"
    assert rows(results, found) == [("x/J18", "A", "changed")]
    assert rows(results, "select unit, open_alerts from priorities where rank = 1") == rows(
        results, "select unit, count(*) from alerts where unit = 'A' group by unit"
    )
    assert rows(results, "select title, parent_indicator from indicators where indicator = 'x/J18'") == [
        ("x: J18 Pneumonia, organism unspecified", "x")
    ]


def test_the_groups_add_up_to_the_unit_and_each_case_is_on_two_charts(results):
    totals = (
        "select unit, sum(cases)::bigint, sum(observed)::bigint, round(sum(expected), 6) from {} group by 1 order by 1"
    )
    assert rows(results, totals.format("group_outcomes")) == rows(results, totals.format("funnel"))
    assert rows(results, "select distinct count(*) from vlad group by episode_id") == [(2,)]
    assert not rows(results, "from vlad anti join units using (indicator, unit)")


def test_a_unit_s_group_charts_share_one_promise_and_its_whole_chart_has_another(results):
    chances = "select list(false_alarm_probability) from unit_limits group by unit, contains(indicator, '/')"
    for (own,) in rows(results, chances):
        assert 1 - math.prod(1 - chance for chance in own) == pytest.approx(0.05, abs=0.002)


def test_a_promise_per_chart_is_kept_by_each_and_a_fixed_h_is_the_same_on_all():
    toml = BY_GROUP.replace(', per = "unit" } }', " } }, { odds_ratio = 3, h = 4.5 }").replace("own_past", "all_units")
    steps = Steps(toml, episodes=as_csv(EPISODES[::2]))
    for (chance,) in rows(
        steps, "select false_alarm_probability from unit_limits where level = 1 and indicator = 'x/I63'"
    ):
        assert chance == pytest.approx(0.05, abs=0.002)
    assert rows(steps, "select distinct h from unit_limits where level = 2") == [(4.5,)]


def test_group_limits_hold_still_when_the_baseline_leaves_the_extract(results):
    later = Steps(BY_GROUP, episodes=as_csv([row for row in EPISODES if row["discharged"].year == 2021]))
    later._connection.execute(f"attach '{results.folder / 'state.duckdb'}' as kept (read_only)")
    for name in ("fits", "model_groups", "case_mix", "volumes", "baseline_effects", "group_baselines"):
        later._connection.execute(f"insert into stored_{name} from kept.{name}")
    query = "select indicator, unit, case_number, h, round(cusum, 9) from signals order by all"
    assert rows(later, query) == rows(results, query) != []


def test_the_report_shows_which_diagnoses_add_most_and_only_the_group_charts_with_an_alert(results):
    run("report", results.folder)
    run("report", results.folder, "--alerted-units", "--out", results.folder / "sent")
    pages = results.folder / "build" / "report" / "pages"
    assert [page.name for page in pages.glob("vlad-x-*")] == [names.chart_page("x/J18", "A")]
    [(to_pull,)] = rows(
        results,
        """select episode_id from case_risks where unit = 'A' and diagnosis_group = 'J18' and observed = 1
        and year(discharged) = 2021 order by expected, episode_id limit 1""",
    )
    own = [row for row in EPISODES if row["hospital"] == "A" and row["discharged"].year == 2021]
    palliative = sum("Z51.5" in row["secondary_diagnoses"] for row in own) / len(own)
    for page in (pages / "hospital.A.html", results.folder / "sent" / "unit-A.html"):
        text = page.read_text(encoding="utf-8")
        first_group = text.rpartition("Which diagnoses add most?")[2].split("<tr>")[2]
        assert "J18 Pneumonia" in first_group
        assert (to_pull in first_group) == (page.parent == pages)  # A letter leaves patients to its workbook.
        assert f"<td>Cases coded for palliative care</td><td>{palliative:.1%}</td>" in text
        assert "Are our patients sicker?" in text
    assert "x/J18" in run("alerts", results.folder, "--indicator", "x").output


def test_a_hospital_s_file_has_the_group_charts_of_its_wards():
    steps = Steps(f'{BY_GROUP}monitor.unit = "ward"', episodes=as_csv([row | {"ward": 1} for row in EPISODES[::10]]))
    own = steps.sql((QUERIES / "own_units.sql").read_text(encoding="utf-8"), {"unit": "A"}).to_pylist()
    assert {(row["indicator"], row["unit"]) for row in own} >= {("x", "A"), ("x", "A/1"), ("x/I63", "A/1")}
