"""The report in headless Chromium. Every test also fails on a console message or a network request."""

import json
import re
from itertools import pairwise

import pytest
from helpers import build_project, rows
from playwright.sync_api import expect
from report_helpers import FORMULA, HOSPITALS, MARKUP, build_awkward, chromium, show, watched

from vladdb.demo import WINTER
from vladdb.report import names, write_site, write_unit_file

pytestmark = pytest.mark.slow

SIGNALS = ".mark-symbol.role-mark path[aria-label*='Signal:']"
NAMES = {code: name for code, name, *_ in HOSPITALS}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with watched(browser) as page:
        yield page


@pytest.fixture(scope="module")
def awkward(browser, tmp_path_factory):
    """Alder Infirmary has 50,000 cases, and enough deaths to signal again and again."""
    hospitals = [(*row[:2], 50_000, 8) if row[0] == "ALDER" else row for row in HOSPITALS]
    return build_awkward(tmp_path_factory.mktemp("awkward"), hospitals)


@pytest.fixture(scope="module")
def site(awkward, tmp_path_factory):
    return write_site(awkward, tmp_path_factory.mktemp("site")).parent


def chart_of(site, unit):
    return site / "pages" / names.chart_page("deaths", unit)


def heights(page):
    labels = page.locator(".vlad .role-axis[aria-label^='Y-axis'] .role-axis-label text").all_text_contents()
    return sorted(float(label.replace("\N{MINUS SIGN}", "-").replace(",", "")) for label in labels)


def ticks(page):
    """The labels from left to right. After a zoom, that is not their order in the document."""
    labels = page.locator(".vlad .role-axis[aria-label^='X-axis'] .role-axis-label text")
    placed = labels.evaluate_all("labels => labels.map(label => [label.getCTM().e, label.textContent])")
    return [label for _, label in sorted(placed) if label]


def grid_units(page):
    """Each name, without the verdict below it."""
    return [text.splitlines()[0] for text in page.locator("#grid tbody tr:visible th").all_inner_texts()]


def test_the_first_screen_has_the_winter_and_tells_a_change_from_a_standing_difference(page, demo_site):
    show(page, demo_site / "index.html")
    assert page.locator("main h2").first.inner_text() == "Changes across all hospitals"
    expect(page.locator(".shared").first).to_contain_text(f"{WINTER.ends:%B %Y}")
    top = page.locator("#ranking-1 tbody tr:nth-child(-n + 5)")
    for unit, said in (("(H09)", "Got worse"), ("(H05)", "Its earlier results were also worse")):
        expect(top.filter(has_text=unit).get_by_text(said).first).to_be_in_viewport(ratio=1)
    expect(top.locator(".spark polyline")).to_have_count(5)


def test_one_click_from_the_ranking_finds_the_specialty_and_another_its_deaths(page, demo, demo_site):
    show(page, demo_site / "index.html")
    link = page.get_by_role("link", name="Specialty “surgery” stands out")
    expect(link).to_be_visible()
    link.click()
    expect(page.locator("h1")).to_contain_text("(H10)")
    expect(page.locator("figure[data-drawn] svg").first).to_contain_text("Baseline")
    with page.expect_download() as download:
        page.get_by_role("link", name="deaths as CSV").click()
    ((deaths,),) = rows(demo, "select observed from breakdowns where unit = 'H10' and level = 'surgery'")
    assert len(download.value.path().read_text().splitlines()) == 1 + deaths


def test_one_click_from_the_first_screen_finds_the_hospital_that_improved_after_its_review(page, demo, demo_site):
    show(page, demo_site / "index.html")
    link = page.locator("p", has_text="Since the review closed on 31").get_by_role("link").last
    expect(link).to_be_in_viewport()
    link.click()
    since = "from vlad where indicator = 'hospital_mortality/K56' and unit = 'H01' and discharged > '2006-03-31'"
    ((observed, expected),) = rows(demo, f"select sum(observed), sum(expected) {since}")
    assert observed < expected
    expect(page.locator(":target")).to_contain_text(f"2006, it has had {observed} deaths against {expected:.1f}")


def test_from_the_overview_to_an_alert_and_its_cases(page, demo, demo_site):
    show(page, demo_site / "index.html")
    assert page.locator("header .label").inner_text() == "Synthetic data"
    link = page.locator(".alerts tr", has_text="Worse").first.get_by_role("link", name="Alert")
    alert_id = int(link.inner_text().split()[1])
    link.click()
    page.wait_for_url(f"**#alert-{alert_id}")
    show(page)
    events = rows(
        demo,
        """select episode_id from alerts inner join vlad using (indicator, unit)
        where alert_id = ? and case_number between from_case and to_case and vlad.observed = 1
        order by vlad.expected, case_number limit 25""",
        [alert_id],
    )
    card = page.locator(f"#alert-{alert_id}")
    for part in (card.locator("a.unit"), card.locator(".subject"), card.locator(".window svg")):
        expect(part).to_be_in_viewport(ratio=1)
    assert card.locator(".cases tbody td:first-child").all_inner_texts() == [episode for (episode,) in events]
    assert "We also tested whether" in card.inner_text()
    assert "Secondary diagnoses per case" in card.inner_text()
    assert "Synthetic data" in page.locator(".vlad svg").text_content()
    sheet = demo_site / "pages" / card.get_by_role("link", name="as CSV").get_attribute("href")
    assert events[0][0] in sheet.read_text(encoding="utf-8-sig").splitlines()[1]


@pytest.mark.parametrize(
    "name",
    [
        "index.html",
        "pages/guide.html",
        "pages/quality.html",
        "pages/hospital.H04.html",
        "pages/indicator-stroke_mortality.html",
        "pages/indicator-heart_failure_30_day.html",
        "pages/vlad-stroke_mortality.H03.html",
    ],
)
def test_each_kind_of_page_fits_a_phone(page, demo_site, name):
    page.set_viewport_size({"width": 360, "height": 740})
    show(page, demo_site / name)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".chart svg").count() == page.locator("figure").count()
    clipped = """[...document.querySelectorAll('.chart text')].filter(text => {
        const own = text.getBoundingClientRect(), chart = text.closest('svg').getBoundingClientRect();
        return own.left < chart.left - 1 || own.right > chart.right + 1;
    }).map(text => text.textContent)"""
    assert page.evaluate(clipped) == []


def test_the_grid_sorts_by_what_it_shows_and_says_so(page, demo_site):
    show(page, demo_site / "index.html")
    page.locator("#grid thead button").last.click()
    assert page.locator("#order").inner_text().startswith("Sorted by Whole-hospital mortality: worse signals first")
    cells = page.locator("#grid tbody td:last-child").all_inner_texts()
    shares = [101 if "▼ Worse" in cell else int(re.search(r"(\d+)% to worse", cell)[1]) for cell in cells]
    assert shares == sorted(shares, reverse=True)
    assert (shares[0], len(set(shares)) > 10) == (101, True)
    page.locator("#grid thead button").last.click()
    assert "▼ Worse" in page.locator("#grid tbody td:last-child").last.inner_text()
    page.locator("#grid thead button").first.click()
    assert grid_units(page) == sorted(grid_units(page))


def test_the_search_takes_a_name_as_printed_or_any_part_of_it(page, site):
    show(page, site / "index.html")
    page.get_by_label("Find a hospital").fill(" Cedar Cottage (birch) ")
    assert grid_units(page) == ["Cedar Cottage (birch)"]
    page.get_by_label("Find a hospital").fill(f"Hospital {FORMULA}")
    assert grid_units(page) == [FORMULA]
    page.get_by_label("Find a hospital").fill("clinica")
    assert grid_units(page) == ["Clínica Birch (BIRCH)"]
    assert page.locator(".alerts tbody tr:visible").count() == 0
    page.get_by_label("Find a hospital").fill(FORMULA)
    assert page.locator(".alerts tbody tr:visible").count() == 1


def test_the_alerts_narrow_to_one_direction(page, demo, demo_site):
    show(page, demo_site / "index.html")
    page.locator("#way").select_option("worse")
    shown = page.locator(".alerts tbody tr:not([hidden]) td:first-child a").all_text_contents()
    worse = "from alerts where direction = 'worse' and alert_id = lead_alert_id and not check_data_first"
    worse = rows(demo, f"select alert_id {worse} order by all")
    assert sorted((int(link.split()[1]),) for link in shown) == worse
    assert page.locator("#grid tr[hidden]").count() == 0


def test_the_vlad_changes_style_and_axis(page, site):
    show(page, chart_of(site, FORMULA))
    signals = page.locator(SIGNALS).count()
    page.get_by_text("Level 1: odds").last.wait_for()
    page.locator("[name=style]").select_option("signals")
    page.locator("[name=along]").select_option("date")
    page.locator("svg").get_by_text("Date of discharge").wait_for()
    assert "Level 1: odds" not in page.locator(".vlad").text_content()
    assert page.locator(SIGNALS).count() == signals > 0
    assert all(re.fullmatch(r"\w{3} 202[01]", label) for label in ticks(page))


def test_the_vlad_zooms(page, site):
    show(page, chart_of(site, FORMULA))
    whole = ticks(page)
    page.get_by_role("button", name="Zoom in").click()
    assert 30 < int(ticks(page)[0]) < int(ticks(page)[-1]) < 120
    page.get_by_role("button", name="All cases").click()
    assert ticks(page) == whole


def test_a_zoom_fits_both_axes_and_outlasts_a_change_of_style_or_axis(page, site):
    show(page, chart_of(site, "ALDER"))
    whole = heights(page)
    for _ in range(6):
        page.get_by_role("button", name="Zoom in").click()
    assert heights(page)[-1] - heights(page)[0] < (whole[-1] - whole[0]) / 10
    zoomed = ticks(page)
    page.locator("[name=along]").select_option("date")
    page.locator("svg").get_by_text("Date of discharge").wait_for()
    assert ticks(page) == [*(f"{day} Jun 2020" for day in range(26, 31)), "Jul 2020"]
    page.locator("[name=style]").select_option("signals")
    page.locator("[name=along]").select_option("case")
    page.locator("svg").get_by_text("Case number, in order").wait_for()
    assert ticks(page) == zoomed


def test_dragging_stops_at_the_first_case(page, site):
    show(page, chart_of(site, FORMULA))
    page.get_by_role("button", name="Zoom in").click()
    box = page.locator(".vlad svg").bounding_box()
    for _ in range(3):
        page.mouse.move(box["x"] + 150, box["y"] + 150)
        page.mouse.down()
        page.mouse.move(box["x"] + 1000, box["y"] + 150, steps=4)
        page.mouse.up()
    page.wait_for_url(re.compile(r"cases=0-7\d$"))
    assert (ticks(page)[0], ticks(page)[-1]) == ("0", "75")


def test_a_hospital_is_picked_out_by_name_in_the_funnel_and_the_league_tables(page, demo_site):
    show(page, demo_site / "pages" / "hospital.H09.html")
    page.get_by_role("link", name="League table").first.click()
    page.wait_for_url("**#leagues")
    show(page)
    for figure in ("#funnel", "#league-1"):
        assert page.locator(f"{figure} .readout a").all_inner_texts() == ["Specimen Plains Hospital (H09)"]
        named = page.locator(f"{figure} text[font-weight=bold][aria-label]")
        assert named.all_text_contents() == ["Specimen Plains Hospital"]
        marks = page.locator(f"{figure} .mark-symbol.role-mark")
        place = marks.locator("path[aria-label*='Specimen Plains Hospital']").first.get_attribute("transform")
        assert marks.locator(f"path[transform='{place}']").count() == 2  # Its mark, and the ring around it.
    wards = page.locator("#league-2 .readout a").all_inner_texts()
    assert len(wards) > 1
    assert all("(H09/" in ward for ward in wards)
    page.locator("#funnel input").fill("nowhere")
    expect(page.locator("#funnel .readout")).to_have_text("Nothing in this chart matches.")
    page.reload()
    assert [page.input_value(f"{figure} input")[:8] for figure in ("#funnel", "#league-1")] == ["nowhere", "Specimen"]


def test_data_quality_is_searched_and_grouped_by_hospital(page, demo, demo_site):
    found = rows(demo, "select message from data_quality where unit = 'H04' and audience = 'reader'")
    show(page, demo_site / "pages" / "quality.html")
    page.get_by_label("Find a hospital").fill("h04")
    assert page.locator(".findings tbody tr:visible").count() == len(found) > 0
    page.get_by_label("Group by").select_option("hospital")
    row = page.locator(".findings tbody tr:visible")
    assert all(message in row.inner_text() for (message,) in found)
    row.get_by_role("link").click()
    page.wait_for_url("**/hospital.H04.html")
    assert all(message in page.locator("main").inner_text() for (message,) in found)


def test_pointing_at_a_case_gives_its_details(page, awkward, site):
    show(page, chart_of(site, "BIRCH"))
    page.locator(".vlad svg").hover()
    details = dict(row.split("\t") for row in page.locator("#vg-tooltip-element tr").all_inner_texts())
    details = {key: value.strip() for key, value in details.items()}
    [(episode, discharged)] = rows(
        awkward,
        "select episode_id, discharged::text from vlad where unit = 'BIRCH' and case_number = ?",
        [int(details["Case"])],
    )
    assert (details["Episode"], details["Discharged"]) == (episode, discharged)


def test_50000_cases_draw_with_every_signal(page, awkward, site):
    show(page, chart_of(site, "ALDER"))
    labels = page.locator(SIGNALS).evaluate_all("marks => marks.map(mark => mark.ariaLabel)")
    drawn = [
        tuple(int(re.search(rf"{key}: ([\d,]+)", text)[1].replace(",", "")) for key in ("Case", "Level"))
        for text in labels
    ]
    signals = rows(awkward, "select case_number, level from signals where unit = 'ALDER' order by all")
    assert sorted(drawn) == signals
    assert len(signals) > 3
    drawn = json.loads(page.locator("figure[data-layout] script").text_content())["tables"]["cases"]
    to_pull = page.locator(".cases tbody td:first-child").all_text_contents()
    assert len(to_pull) >= 25
    assert set(to_pull) <= {case[drawn[0].index("episode_id")] for case in drawn}
    assert "of the 50,000 cases are drawn" in page.locator("figure[data-layout] figcaption").inner_text()


@pytest.mark.parametrize("alone", [False, True], ids=["site", "unit's file"])
def test_zooming_in_brings_the_thinned_cases_back(page, awkward, site, tmp_path, alone):
    path = write_unit_file(awkward, "ALDER", tmp_path) if alone else chart_of(site, "ALDER")
    page.goto(f"{path.as_uri()}?{'cases2' if alone else 'cases'}=30001-30200")  # A letter opens with another chart.
    if alone:
        page.locator("#evidence > summary").click()
    show(page)
    marks = page.locator(".vlad .mark-symbol.role-mark path")
    drawn = marks.evaluate_all("marks => marks.map(mark => mark.__data__.datum).filter(row => row.details)")
    columns = "select case_number, episode_id, round(vlad::double, 2), round(max(limit_value)::double, 2)"
    cases = f"{columns} from vlad inner join vlad_limits using (indicator, unit, case_number)"
    cases += " where unit = 'ALDER' and case_number between 30001 and 30200 group by all order by all"
    in_view = sorted((row for row in drawn if 30001 <= row["case_number"] <= 30200), key=lambda row: row["case_number"])
    for row, (number, episode, vlad, highest) in zip(in_view, rows(awkward, cases), strict=True):
        assert (row["case_number"], row["episode_id"]) == (number, episode)
        assert (row["vlad"], max(row["better"])) == pytest.approx((vlad, highest), abs=0.011)


def test_names_stay_text(page, awkward, site, tmp_path):
    own_file = write_unit_file(awkward, MARKUP, tmp_path)
    for path in (site / "index.html", chart_of(site, MARKUP), own_file):
        show(page, path)
        assert NAMES[MARKUP] in page.locator("main").inner_text()
        assert "Deaths <b>in</b> hospital" in page.locator("main").inner_text()
        assert page.locator("img").count() == 0
    page.locator("#evidence > summary").click()
    show(page)
    assert NAMES[MARKUP] in page.locator(".chart svg").last.text_content()
    show(page, site / "pages" / names.indicator_page("deaths"))
    mark = page.locator(f".chart path[aria-label*='Name: {NAMES[MARKUP]}']")
    for across in (4, 5):  # Vega shows a tooltip once the pointer moves within a mark.
        mark.hover(force=True, position={"x": across, "y": 5})
    assert NAMES[MARKUP] in page.locator("#vg-tooltip-element").inner_text()
    assert page.locator("img").count() == 0


def test_a_unit_file_stands_alone_and_prints_on_a4(page, awkward, tmp_path):
    show(page, write_unit_file(awkward, FORMULA, tmp_path))
    expect(page.locator(".ask")).to_be_in_viewport(ratio=1)
    sizes = re.findall(rb"/MediaBox \[0 0 (\d+)\S* (\d+)", page.pdf(prefer_css_page_size=True))
    assert set(sizes) == {(b"594", b"841")}
    page.set_viewport_size({"width": 680, "height": 986})
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") == 680
    assert not page.get_by_role("button", name="Zoom in").is_visible()


def test_a_letter_s_comparisons_name_their_indicator_and_keep_wards_apart(page, tmp_path):
    episodes = ["episode_id,hospital,ward,discharged,died,risk"] + [
        f"{hospital}-{ward}-{case},{hospital},Ward {ward},2020-01-01,{case % (9 + place) == 0:d},0.1"
        for place, hospital in enumerate(["ALDER", "BIRCH", "CEDAR"])
        for ward in range(8)
        for case in range(60)
    ]
    toml = """
        inputs.episodes = "episodes.csv"
        [indicators.deaths]
        title = "Deaths by ward"
        outcome.kind = "in_hospital_death"
        risk.expected = "risk"
        monitor.unit = "ward"
    """
    show(page, write_unit_file(build_project(tmp_path, toml, episodes="\n".join(episodes)), "ALDER", tmp_path))
    page.locator("#evidence > summary").click()
    show(page)
    funnel = page.locator("figure", has_text="(funnel): Deaths by ward")
    boxes = funnel.locator(".mark-text text[aria-label]").evaluate_all(
        "names => names.map(name => name.getBoundingClientRect()).map(box => [box.top, box.bottom])"
    )
    assert len(boxes) == 8
    assert all(above[1] <= below[0] for above, below in pairwise(sorted(boxes)))
