"""Readers get everyday words, and each problem once. All data is synthetic."""

import csv
import io
import re
import shutil
from datetime import date, timedelta

import duckdb
import pytest
import vl_convert
from helpers import build_project, copy_project, rows, run
from report_helpers import words
from synthetic import as_csv
from years_helpers import hospitals, records, settings

import vladdb
from vladdb import charts
from vladdb.report import names, write_site

PRIVATE_WORDS = re.compile(
    r"(?i).{0,40}\b(units?|own pasts?|its past|wander\w*|levelled|set apart|promises?|doubt(s|ed)?|its standing"
    r"|a ratio of|answer (by|due))\b.{0,40}"
)


def private_words(pages):
    # Notes for the analyst quote the keys of vladdb.toml.
    return sorted({found[0] for page in pages for found in PRIVATE_WORDS.finditer(for_readers(page))})


def for_readers(page):
    return re.sub(r"unit-\w+\.xlsx", "", words(page).split("Notes for the analyst")[0])


def test_the_demo_s_pages_have_no_private_word(demo, demo_site, tmp_path):
    folder = copy_project(demo.folder, tmp_path / "project")
    run("report", folder, "--board", "--unit", "H04", "--unit", "H06", "--out", tmp_path / "out")
    assert private_words([*demo_site.rglob("*.html"), *tmp_path.glob("out/*.html")]) == []


def deaths_in_download(site, alert_id):
    cases = csv.DictReader(io.StringIO((site / "pages" / names.cases_file(alert_id)).read_text("utf-8-sig")))
    return sum(int(case["observed"]) for case in cases)


def test_a_chart_s_alerts_are_one_problem_with_one_download(tmp_path):
    extract = ["episode_id,hospital,discharged,died,risk"] + [
        f"{case:04},A,{date(2020, 1, 1) + timedelta(case // 3)},{case % 300 < 15 or case % 11 == 0:d},0.1"
        for case in range(900)
    ]
    toml = """inputs.episodes = "episodes.csv"
        [indicators.deaths]
        outcome.kind = "in_hospital_death"
        risk.expected = "risk"
        monitor.limits = [{ odds_ratio = 4, h = 4 }]"""
    with build_project(tmp_path / "project", toml, episodes="\n".join(extract)) as results:
        [(lead, alerts, deaths)] = rows(results, "select lead_alert_id, count(*), sum(observed) from alerts group by 1")
        site = write_site(results, tmp_path / "site").parent
    assert alerts >= 3 and f"{alerts} alerts, which take one response" in words(site / "index.html")
    page = (site / "pages" / names.chart_page("deaths", "A")).read_text("utf-8")
    assert (page.count('<section class="alert'), page.count('id="alert-')) == (1, alerts)
    assert deaths_in_download(site, lead) == deaths


def test_the_download_of_an_alert_on_all_diagnoses_has_every_death(demo, demo_site):
    largest = "select alert_id, observed from alerts where indicator = 'hospital_mortality' order by observed desc"
    alert_id, deaths = rows(demo, largest)[0]
    assert deaths_in_download(demo_site, alert_id) == deaths > 100


def test_a_window_s_context_counts_its_own_cases_and_not_whole_days(demo):
    both = """select in_window, alerts.expected / alerts.cases
        from alert_context inner join alerts using (alert_id) inner join indicators using (indicator)
        where measure = 'expected_risk' and compare = 'all_units'"""
    context, alert = zip(*rows(demo, both), strict=True)
    assert context == pytest.approx(alert)


def test_a_hospital_s_page_says_that_it_has_improved_and_links_a_diagnosis_to_its_chart(demo_site):
    assert "Its results have improved" in words(demo_site / "pages" / "hospital.H01.html")
    assert "Its results have improved" not in words(demo_site / "pages" / "hospital.H02.html")
    diagnoses = (demo_site / "pages" / "hospital.H10.html").read_text("utf-8").split('id="diagnoses"')[1]
    assert names.chart_page("hospital_mortality/K56", "H10") in diagnoses.split('id="sicker"')[0]


def test_data_quality_puts_flagged_worse_alerts_first(demo_site):
    rows_asked = (demo_site / "pages" / "quality.html").read_text("utf-8").split('id="flagged"')[1].split("</table>")[0]
    has_worse = ["(worse)" in row for row in rows_asked.split("<tr ")[1:]]
    assert has_worse[0] and has_worse == sorted(has_worse, reverse=True)


def test_a_definition_gives_the_index_the_look_back_and_the_groups(demo_site):
    page = words(demo_site / "pages" / names.indicator_page("hospital_mortality"))
    assert all(said in page for said in ("weights of England", "with no look-back", "is a group if it had 50 deaths"))


def test_a_profile_that_did_not_converge_is_quoted_nowhere(with_wards, tmp_path):
    shutil.copytree(with_wards.folder, folder := tmp_path / "project")
    with duckdb.connect(folder / "build" / "results.duckdb") as connection:
        connection.execute("update profile_models set converged = false where model = 3")
    with vladdb.open(folder) as results:
        pages = write_site(results, tmp_path / "site").parent / "pages"
        with pytest.raises(vladdb.VladdbError, match="no profile"):
            charts.league_table(results, "by_ward")
    assert "Model 3 did not converge" in words(pages / names.indicator_page("by_ward"))
    assert not any(re.search("League table|Model 3,", words(page)) for page in pages.glob("[hi]*.html"))


def test_a_trend_and_the_table_of_fit_mark_a_renewal(tmp_path):
    toml = settings(renew=[date(2022, 1, 1)])
    with build_project(tmp_path / "project", toml, episodes=as_csv(records()), hospitals=hospitals()) as results:
        marks = charts.trend(results, "hf", "A").datasets["marks"]
        site = write_site(results, tmp_path / "site").parent
    assert [mark["day"] for mark in marks if mark["mark"] == "renewal"] == ["2022-01-01"]
    assert re.findall(r"Year (\d), model renewed", words(site / "pages" / names.indicator_page("hf"))) == ["2"]


def test_a_trend_s_legend_has_only_the_marks_that_it_draws(demo):
    drawn = vl_convert.vegalite_to_svg(charts.trend(demo, "hospital_mortality", "H04").to_dict())
    assert ">Alert of worse results<" in drawn and ">New baseline<" not in drawn
