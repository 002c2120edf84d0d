"""The front page and the hospitals' pages: what they hold, and in which order. All data is synthetic."""

import re

import pytest
from helpers import copy_project, review, rows, run
from report_helpers import FORMULA, HOSPITALS, WARDS, build_awkward, words

import vladdb
from vladdb.report import names, write_site


@pytest.fixture(scope="module")
def first(with_wards):
    return with_wards


@pytest.fixture(scope="module")
def site(first, tmp_path_factory):
    return write_site(first, tmp_path_factory.mktemp("site")).parent


@pytest.fixture
def project(first, tmp_path):
    return copy_project(first.folder, tmp_path / "project")


def part(page, start, end):
    return words(page).split(start, 1)[1].split(end)[0]


def front(folder):
    with vladdb.open(folder) as results:
        return write_site(results, folder / "site")


def changed(page):
    return part(page, "What has changed", "Whom to look at first")


def test_a_first_run_is_said_in_a_line_and_later_changes_are_listed_until_acknowledged(site, project):
    assert "This is the first run, so everything is new" in changed(site / "index.html")
    assert "Appeared" not in changed(site / "index.html")
    worsened = [(code, name, cases, 3 if code == "BIRCH" else gap) for code, name, cases, gap in HOSPITALS]
    with build_awkward(project, worsened, WARDS) as results:
        news = rows(results, "select message from changes where run_id = 2")
    said = changed(front(project))
    assert "▼ Worse · Clínica Birch (BIRCH), Deaths <b>in</b> hospital. Alert" in said
    assert all(message in said for (message,) in news)
    assert "Alder" not in said
    run("changes", project, "--acknowledge")
    assert "Nothing since changes were last acknowledged" in changed(front(project))


def test_an_overdue_response_stays_on_the_front_once_acknowledged(project):
    run("review", "1", project, "--notified", "2021-01-04", "--due", "2021-02-01")
    run("changes", project, "--acknowledge")
    assert re.search(r"the response to 1 alert was overdue: .*, alert 1\.", changed(front(project)))


def test_worse_comes_before_better_and_a_closed_alert_leaves_at_once(site, project):
    listed = re.findall(
        r"Alert (\d+) .*?(Worse|Better|Too few)", part(site / "index.html", "Cases to review", "Hospitals and wards by")
    )
    ways = [way for _, way in listed]
    assert (ways == sorted(ways, reverse=True), set(ways)) == (True, {"Worse", "Too few"})
    top = listed[0][0]
    review(project, int(top), "closed", "none", None, "QA")
    still_open, closed = part(front(project), "Cases to review", "Hospitals and wards by").split(
        "Closed, withdrawn and merged"
    )
    assert (f"Alert {top} " in still_open, f"Alert {top} " in closed) == (False, True)


def test_each_kind_of_event_is_ranked_apart_and_excess_is_not_called_avoidable(demo, demo_site):
    ranked = """
        select name, unit, verdict_label, excess from priorities
        where event_name = ? and (excess >= 0.05 or open_alerts > 0) order by rank, unit
    """
    said = part(demo_site / "index.html", "Whom to look at first", "Open alerts")
    assert "An excess is not a count of avoidable events" in said
    for events, text in zip(("deaths", "readmissions"), said.split("Readmissions, by hospital"), strict=True):
        listed = re.findall(r"\d ([A-Z][a-zA-Z ]+) \((H\d\d)\) ([A-Za-z ]+?) (?:\d+ alerts? )?([-+][\d.]+|0\.0)", text)
        wanted = [(*said, round(excess, 1)) for *said, excess in rows(demo, ranked, [events])]
        assert [(*said, float(excess)) for *said, excess in listed] == wanted


def test_a_hospitals_page_gives_its_rank_and_its_caveats(demo, demo_site):
    page = words(demo_site / "pages" / names.home_page("hospital", "H04"))
    [(rank, doubt)] = rows(demo, "select rank, doubt from priorities where unit = 'H04' and event_name = 'deaths'")
    assert f"Deaths: {rank} of 45 hospitals" in page
    assert doubt in page
    ratios = "select standardised_ratio, standardised_ratio_lower, excess from unit_effects where unit = 'H04'"
    for ratio, lower, excess in rows(demo, ratios):
        assert re.search(rf"{ratio:.2f} \({lower:.2f} to [\d.]+\){re.escape(f'{excess:+z.1f}')} ", page)


def test_a_hospitals_page_holds_its_wards_alerts_and_reviews_and_no_others(first, project):
    own = rows(first, "select alert_id from alerts where starts_with(unit, ?) order by all", [FORMULA])
    review(project, own[0][0], "investigating", None, "Notes pulled.", "QA")
    pages = front(project).parent / "pages"
    page = pages / names.home_page("hospital", FORMULA)
    listed = re.findall(
        r'(?<=>Alert&nbsp;)\d+|(?<="small">with )[\d, ]+', page.read_text("utf-8").split('id="alerts"')[1]
    )
    assert len(list(pages.glob("hospital.*"))) == len(HOSPITALS)
    assert sorted((int(alert),) for alert in re.findall(r"\d+", " ".join(listed))) == own
    assert "Notes pulled." in words(page)
    for indicator, unit in (("deaths", FORMULA), ("by_ward", f"{FORMULA}/W0"), ("by_ward", f"{FORMULA}/W1")):
        assert f'href="{names.chart_page(indicator, unit)}"' in page.read_text("utf-8")


def test_every_mention_of_a_hospital_links_to_its_page(demo_site):
    for name in ("index.html", "pages/quality.html", "pages/indicator-heart_failure_30_day.html"):
        page = re.sub(r"<(script|datalist)\b.*?</\1>", "", (demo_site / name).read_text("utf-8"), flags=re.DOTALL)
        mentions = re.findall(r"(<[^>]*>)[^<]*\((H\d\d)[/\d]*\)", page)
        assert mentions
        assert all(f'hospital.{code}.html"' in tag for tag, code in mentions)


def test_wards_are_set_against_their_own_hospital(site):
    page = words(site / "pages" / names.indicator_page("by_ward"))
    assert "Against its own hospital" in page.split("Every ward as a table")[1]
    assert "Against the average hospital" in page.split("Every ward as a table")[0]


def test_only_the_diagnoses_in_the_model_are_said_to_be_allowed_for(demo, demo_site):
    tried = "select indicator, json_keys(definition, '$.risk.comorbidities') from indicators"
    terms = set(rows(demo, "select indicator, term from coefficients"))
    left_out = 0
    for indicator, diagnoses in rows(demo, tried):
        said = part(demo_site / "pages" / names.indicator_page(indicator), "Expected risk", "Charts")
        allowed, _, dropped = said.lower().partition("diagnoses that the model left out")
        for name in diagnoses:
            assert f"{name.replace('_', ' ')} (" in (allowed if (indicator, name) in terms else dropped)
            left_out += (indicator, name) not in terms
    assert left_out
