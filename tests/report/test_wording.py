"""What the pages say of causes, baselines and reviews, and what a unit's file withholds. All data is synthetic."""

import re

import duckdb
import pytest
from helpers import build_project, command, copy_project, rows
from report_helpers import build_awkward, everything, words

import vladdb
from vladdb.report import names, write_site, write_unit_file
from vladdb.reviewing import review


@pytest.fixture(scope="module")
def site(demo_site):
    return demo_site


@pytest.fixture(scope="module")
def numbered(tmp_path_factory):
    hospitals = [("1", "Alder", 150, 3), ("2", "Birch", 150, 10), ("10", "Cedar", 150, 10), ("20771", "Elm", 150, 10)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("report_helpers.HOSPITALS", hospitals)
        return build_awkward(tmp_path_factory.mktemp("numbered"), hospitals).folder


@pytest.fixture
def project(numbered, tmp_path):
    return copy_project(numbered, tmp_path / "project")


def card(site, indicator, unit, alert_id):
    text = words(site / "pages" / names.chart_page(indicator, unit))
    return text.split(f"Alert {alert_id}: ")[1].split("Which notes to pull")[0]


def own_file(folder):
    with vladdb.open(folder) as results:
        return words(write_unit_file(results, "1", folder))


def test_the_overview_counts_every_level(demo, site):
    page = words(site / "index.html").split("Units that signalled at each level")[1]
    counted = """
        select level, units_signalled from signal_summary inner join indicators using (indicator)
        order by title, direction desc, level
    """
    shown = [(int(level), int(units)) for level, units in re.findall(r"Level (\d): (\d+)", page)]
    assert shown == rows(demo, counted)
    assert any(level > 1 and units for level, units in shown)


def test_the_baseline_is_read_by_its_side_of_one(demo, site):
    alerts = """
        select indicator, unit, alert_id, (baseline_observed > baseline_expected) = (direction = 'worse')
        from alerts inner join unit_status using (indicator, unit) where baseline_cases > 0
    """
    found = rows(demo, alerts)
    assert {same_way for *_, same_way in found} == {True, False}
    for *alert, same_way in found:
        text = card(site, *alert)
        assert ("The further that is" in text, "the baseline gives no sign" in text) == (same_way, not same_way)


def test_codes_have_their_dot(site):
    codes = {
        code
        for page in site.glob("pages/vlad-*")
        for code in re.findall(r"Cases coded (\w{3}.)", page.read_text("utf-8"))
    }
    assert any(code.endswith(".") for code in codes)
    assert not any(code.isalnum() for code in codes)


def test_each_doubted_alert_says_why(demo, site):
    alerts = """
        select indicator, unit, alert_id,
            (select list(label) from alert_context as c where c.alert_id = a.alert_id and could_explain),
            (indicator, unit, direction) in (
                select (indicator, unit, direction) from sensitivity
                where variation = 'no_comorbidities' and not still_signals
            )
        from alerts as a where check_data_first
    """
    found = rows(demo, alerts)
    assert any(lost and not measures for *_, measures, lost in found)
    for *alert, measures, lost in found:
        causes = card(site, *alert).split("” below.")[1].split("Over cases")[0]
        assert causes.strip()
        assert causes.count("The window stands out") == len(measures or [])
        assert ("rests on how they were coded" in causes) == lost


def test_empty_values_are_a_cause_and_no_finding_names_another_unit(tmp_path):
    lines = ["episode_id,hospital,discharged,died,age,sent_from"]
    for hospital in ("ALDER", "BIRCH"):
        for case in range(400):
            charted_here = hospital == "ALDER" and case >= 200
            died = case % (3 if charted_here else 10) == 0
            age = "" if charted_here and case % 20 == 1 else 60
            source = "BIRCH" if case == 399 else ("home", "clinic")[case % 7 < 3]
            lines.append(
                f"{hospital}{case},{hospital},{2020 + case // 200}-{case % 200 // 17 + 1:02}-10,{died:d},{age},{source}"
            )
    toml = """
        inputs.episodes = "episodes.csv"
        baseline = {from = 2020-01-01, to = 2020-12-31}
        [indicators.deaths]
        outcome.kind = "in_hospital_death"
        cohort.age = [18, 99]
        risk.categorical.sent_from = "home"
    """
    results = build_project(tmp_path / "project", toml, episodes="\n".join(lines))
    assert rows(results, "select kind from data_quality where message like '%BIRCH%'") == [("unseen_level",)]
    path = write_unit_file(results, "ALDER", tmp_path)
    assert "Empty values keep some of this unit" in words(path)
    assert "BIRCH" not in everything(path)


def test_a_count_is_not_taken_for_a_unit_and_the_command_says_what_it_withheld(project):
    kept, withheld = "2 of 10 deaths were avoidable", ["Coded as at hospitals 1 and 2", "Ask 20771"]
    for note in (kept, *withheld):
        review(project, 1, "investigating", None, note, "A. Reviewer")
    said = command("report", project, "--unit", "1").stderr
    text = words(project / "build" / "unit-reports" / "unit-1.html")
    assert kept in text
    assert not any(note in text for note in withheld)
    assert said.count("A note on alert 1 is withheld") == 2


def test_a_review_that_found_nothing_says_chance(project):
    review(project, 1, "closed", "none", None, "A. Reviewer")
    text = own_file(project)
    assert "Closed: nothing found, so probably chance" in text
    assert "A. Reviewer: closed, nothing found, so probably chance." in text


def test_a_reopened_alert_is_open_and_a_draft_and_keeps_its_reviews(project):
    review(project, 1, "closed", "data", "Miscoded.", "A. Reviewer")
    assert "DRAFT" not in own_file(project)
    with duckdb.connect(next(project.glob("build/*.duckdb"))) as connection:
        connection.execute("update alerts set review_status = 'reopened', is_new = false where alert_id = 1")
    text = own_file(project)
    assert "DRAFT 1 alert of this unit awaits review" in text
    assert "closed, explained by data. Miscoded." in text
    overview = words(write_site(vladdb.open(project), project / "site"))
    assert "Reopened, as" in overview
    assert "Closed, withdrawn and merged" not in overview


def test_a_closed_alert_is_not_counted_as_open(project):
    def counted():
        overview = words(write_site(vladdb.open(project), project / "site"))
        return sum(map(int, re.findall(r"(\d+) open alerts", overview)))

    before = counted()
    review(project, 1, "closed", "none", None, "A. Reviewer")
    assert counted() == before - 1
