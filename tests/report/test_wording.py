"""What the pages say of causes, baselines and reviews, and what a unit's file withholds. All data is synthetic."""

import re

import duckdb
import pytest
from helpers import build_project, copy_project, review, rows
from report_helpers import build_awkward, everything, words

import vladdb
from vladdb import charts
from vladdb.charts.words import with_days
from vladdb.report import names, write_site, write_unit_file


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
    return text.split(f"Alert {alert_id}: ")[1].split("Which notes to read")[0]


def own_file(folder):
    with vladdb.open(folder) as results:
        return words(write_unit_file(results, "1", folder))


def test_the_overview_counts_every_level(demo, site):
    page = words(site / "index.html").split("signalled at each level")[1]
    counted = """
        select level, units_signalled from signal_summary inner join indicators using (indicator)
        where parent_indicator is null order by title, direction desc, level
    """
    shown = [(int(level), int(units)) for level, units in re.findall(r"Level (\d): (\d+)", page)]
    assert shown == rows(demo, counted)
    assert any(level > 1 and units for level, units in shown)


def test_each_card_says_when_it_first_signalled_and_whether_the_unit_changed(demo, site):
    undoubted = "from alerts where not check_data_first and kind = 'signal' and alert_id = lead_alert_id"
    found = rows(demo, f"select indicator, unit, alert_id, direction, pattern, signalled_on {undoubted}")
    assert {pattern for *_, pattern, _ in found} == {"changed", "long_standing", "unclear"}
    for *alert, way, pattern, day in found:
        text = card(site, *alert)
        said = {
            "changed": f"A change for the {way}",
            "long_standing": f"{way.title()} all along",
            "unclear": "Unclear if it",
        }
        assert [kind for kind, phrase in said.items() if phrase in text] == [pattern]
        assert f"It first signalled on {day.day} {day:%b %Y}." in text


def test_the_count_by_variation_stands_beside_that_by_chance(demo, site):
    counts = rows(demo, "select units_by_chance, units_by_variation from signal_summary where indicator not like '%/%'")
    page = words(site / "index.html")
    assert all(f"({chance:.1f} by chance, {varied:.1f} by variation)" in page for chance, varied in counts)


def test_each_indicator_says_what_a_unit_is_compared_with_and_its_funnels_levels(tmp_path):
    episodes = ["episode_id,hospital,discharged,died,risk"] + [
        f"{hospital}{case},{hospital},{2020 + case // 200}-{case % 200 // 17 + 1:02}-10,{case % gap == 0:d},0.1"
        for hospital, later_gap in (("ALDER", 3), ("BIRCH", 10), ("CEDAR", 9))
        for case, gap in enumerate([10] * 200 + [later_gap] * 200)
    ]
    toml = """
        inputs.episodes = "episodes.csv"
        baseline = {from = 2020-01-01, to = 2020-12-31}
        [indicators.usual]
        outcome.kind = "in_hospital_death"
        risk.expected = "risk"
        [indicators.own]
        outcome.kind = "in_hospital_death"
        risk.expected = "risk"
        monitor = {compare = "own_past", funnel = {poisson = 0.999, overdispersed = 0.9}}
    """
    results = build_project(tmp_path / "project", toml, episodes="\n".join(episodes))
    pages = write_site(results, tmp_path / "site").parent / "pages"
    for key, against, levels in (
        ("usual", "all hospitals", ("95", "99.8")),
        ("own", "its own earlier results", ("90", "99.9")),
    ):
        text = words(pages / names.chart_page(key, "ALDER"))
        ((source,),) = rows(results, "select expected_from from indicators where indicator = ?", [key])
        source = " ".join(with_days(source).split())
        assert source.startswith("its own results of 1 Jan") == (key == "own")
        for phrase in ("compares the hospital with", "were expected from"):
            assert f"{phrase} {source}" in text
        assert f"of the event, against {against}" in text
        assert f"Each hospital is compared with {source}" in words(pages / names.indicator_page(key))
        assert f"against {against}" in results.chart(key, "ALDER").to_json()
        legend = {limit["limit"] for limit in charts.funnel(results, key).datasets["limits"]}
        assert legend == {f"{levels[0]}%, allowing for usual variation", f"{levels[1]}%, chance alone"}


def test_codes_have_their_dot(site):
    codes = {
        code
        for page in site.glob("pages/vlad-*")
        for code in re.findall(r"Cases coded (\w{3}.)", page.read_text("utf-8"))
    }
    assert any(code.endswith(".") for code in codes)
    assert not any(code.isalnum() for code in codes)


def test_each_doubted_alert_says_why(demo, site):
    doubts = """
        select indicator, unit, alert_id, message
        from alerts inner join alert_doubts using (alert_id) where alert_doubts.check_data_first
        qualify count(distinct alert_id) over (partition by indicator, unit) = 1
    """
    found = rows(demo, doubts)
    assert found
    for *alert, message in found:
        assert message in card(site, *alert).split("could explain this alert.")[1]


def test_empty_values_are_a_cause_and_no_finding_names_another_unit(tmp_path):
    lines = ["episode_id,hospital,discharged,died,age,sent_from"]
    for hospital in ("ALDER", "BIRCH"):
        for case in range(400):
            charted_here = hospital == "ALDER" and case >= 200
            died = case % (3 if charted_here else 10) == 0
            age = "" if charted_here and case % 20 == 1 else 60
            source = "BIRCH" if (hospital, case) == ("BIRCH", 399) else ("home", "clinic")[case % 7 < 3]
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
    [(doubt,)] = rows(results, "select message from alert_doubts where doubt = 'lost_episodes'")
    assert doubt in words(path)
    assert "BIRCH" not in everything(path)


def test_a_review_that_found_nothing_says_only_that(project):
    review(project, 1, "closed", "none", None, "A. Reviewer")
    text = own_file(project)
    assert "Closed: no cause found" in text
    assert "probably chance" not in text


def test_a_reopened_alert_is_open_and_keeps_its_reviews(project):
    review(project, 1, "closed", "data", "Miscoded.", "A. Reviewer")
    assert "and respond by" not in own_file(project)
    with duckdb.connect(next(project.glob("build/*.duckdb"))) as connection:
        connection.execute(
            "update alerts set review_status = 'reopened', is_open = true, is_new = false where alert_id = 1"
        )
    assert "and respond by" in own_file(project)
    overview = words(write_site(vladdb.open(project), project / "site"))
    assert any("closed, explained by the data. Miscoded." in words(page) for page in project.glob("site/pages/*.html"))
    assert "Reopened, as" in overview
    assert "Closed, withdrawn and merged" not in overview


def test_a_closed_alert_is_not_counted_as_open(project):
    def counted():
        overview = write_site(vladdb.open(project), project / "site").read_text("utf-8")
        return sum(map(int, re.findall(r"<strong>(\d+)</strong>", overview)))

    before = counted()
    review(project, 1, "closed", "none", None, "A. Reviewer")
    assert counted() == before - 1
