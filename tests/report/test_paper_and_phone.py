"""The report in Chromium: on paper, on a phone and with a keyboard."""

import io
import math

import pytest
from helpers import copy_project, rows, run
from pypdf import PdfReader
from report_helpers import chromium, show, watched

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def page():
    with chromium() as browser, watched(browser) as page:
        yield page


def printed(page, path=None):
    """Each page's text without its spaces, and the size of the smallest, in points."""
    show(page, path)
    sizes = []

    def measure(text, on_page, of_text, _font, size):
        if text.strip():
            sizes.append(size * math.hypot(*on_page[:2]) * math.hypot(*of_text[:2]))

    pages = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    return ["".join(each.extract_text(visitor_text=measure).split()) for each in pages], min(sizes)


@pytest.mark.parametrize("source", ["demo", "sao_paulo"])
def test_each_document_keeps_to_its_pages_and_can_be_read(page, request, source, tmp_path):
    results = request.getfixturevalue(source)
    folder = copy_project(results.folder, tmp_path / "project")
    [(unit,)] = rows(results, "select unit from priorities where open_alerts > 0 order by rank, event_name limit 1")
    run("report", folder, "--board", "--unit", unit, "--out", tmp_path)
    site = request.getfixturevalue("demo_site") if source == "demo" else folder / "build" / "report"
    if not site.exists():
        run("report", folder)
    for path, most in ((next(tmp_path.glob("board-*.html")), 4), (site / "index.html", 12)):
        pages, smallest = printed(page, path)
        assert len(pages) <= most
        assert pages[-1] != f"Page{len(pages)}of{len(pages)}"
        assert smallest >= 7
    pages, smallest = printed(page, tmp_path / f"unit-{unit}.html")
    assert all(words in pages[0] for words in ("expected.", "respondby")) and "Howtorespond" in pages[-1]
    assert len(pages) <= 4
    assert smallest >= 7


def test_charts_side_by_side_print_at_a_size_that_can_be_read(page, demo_site):
    assert printed(page, demo_site / "pages" / "indicator-stroke_mortality.html")[1] >= 7


def test_overdue_alerts_can_be_picked_out_and_the_print_says_so(page, demo_site):
    show(page, demo_site / "index.html")
    page.select_option("#way", "overdue")
    assert page.locator("#open tbody tr:visible a.unit").all_inner_texts() == ["Fictional Creek Hospital (H02)"]
    assert "Thislistisfiltered:overdueonly" in "".join(printed(page)[0]).replace("\N{LATIN SMALL LIGATURE FI}", "fi")


def test_the_focus_moves_to_what_a_button_shows(page, demo_site):
    show(page, demo_site / "index.html")
    page.locator("#open .more").press("Enter")
    assert page.evaluate("document.activeElement.sectionRowIndex") == 12
    show(page, demo_site / "pages" / "vlad-stroke_mortality.H05.html")
    page.get_by_role("button", name="Show on the full chart").first.press("Enter")
    assert page.evaluate("document.activeElement.textContent") == "Zoom in"


def test_higher_units_are_listed_apart_from_lower_ones(page, demo_site):
    show(page, demo_site / "pages" / "indicator-hospital_mortality.html")
    assert page.locator("details[open] summary", has_text="Above the usual spread").count() == 1
    assert page.locator("details:has(summary:text('Above the')) tr", has_text="Below").count() == 0


def test_stacked_cells_keep_their_headings_on_a_phone(page, demo_site):
    page.set_viewport_size({"width": 380, "height": 800})
    show(page, demo_site / "index.html")
    cells = page.locator("#open tbody tr").first.locator("td")
    shown = cells.evaluate_all("cells => cells.map(cell => getComputedStyle(cell, '::before').content)")
    assert shown[2:] == ['"Signal"', '"Cases to review"', '"Review"']
    assert page.locator(".priorities caption").first.bounding_box()["width"] > 300


def test_a_tile_filters_the_list_to_its_own_count(page, demo_site):
    show(page, demo_site / "index.html")
    counts = [int(text) for text in page.locator(".tiles strong").all_inner_texts()]
    assert sum(counts) == page.locator("#open tbody tr").count()
    for place, count in enumerate(counts):
        page.locator(".tiles a").nth(place).click()
        page.wait_for_load_state()
        assert page.locator("#open tbody tr:not([hidden])").count() == count


def test_by_keyboard_there_is_a_skip_link_and_back_returns_to_the_row(page, demo_site):
    show(page, demo_site / "index.html")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.id") == "main"
    link = page.locator("#ranking-1 a.unit").nth(2)
    name = link.inner_text()
    link.press("Enter")
    page.wait_for_url("**/hospital.*")
    page.go_back()
    show(page)
    assert page.evaluate("document.activeElement.textContent") == name


def test_the_models_can_be_searched(page, demo_site):
    show(page, demo_site / "pages" / "models-hospital_mortality.html")
    page.fill("#search", "sepsis")
    assert [text.split()[0] for text in page.locator("summary:visible").all_inner_texts()] == ["A41"]


def test_a_hospital_picked_in_the_funnel_shows_its_band_and_limits(page, demo, demo_site):
    limits = "select overdispersed_lower, overdispersed_upper from funnel where indicator = ? and unit = 'H04'"
    [(lower, upper)] = rows(demo, limits, ["hospital_mortality"])
    show(page, demo_site / "pages" / "indicator-hospital_mortality.html")
    page.fill("#funnel input", "H04")
    assert f"above its limits of {lower:.2f} to {upper:.2f}" in page.locator("#funnel .readout span").inner_text()
