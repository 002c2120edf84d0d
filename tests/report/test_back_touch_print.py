"""Going back, tapping and printing, in both Chromium and Firefox."""

import re
import shutil

import pytest
from browser_helpers import DRAWN, in_chromium, in_firefox
from helpers import rows

pytestmark = pytest.mark.slow

PLAINS = "Specimen Plains Hospital (H09)"
GRID = "#grid tbody th a"
READOUT = "document.querySelector('{} .readout').textContent"


@pytest.fixture(scope="module", params=[in_chromium, in_firefox], ids=["chromium", "firefox"])
def reader(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as reader:
        yield reader


def test_back_keeps_the_search_and_so_does_the_address(reader, demo_site):
    reader.open(demo_site / "index.html")
    reader.type("#search", PLAINS)
    assert reader.texts(GRID) == [PLAINS]
    alerts = reader.texts("#open tbody tr")
    reader.follow("#open tr:not([hidden]) a[href*='#alert-']")
    reader.back()
    for _ in ("after Back", "from a copied address"):
        reader.until(f"location.pathname.endsWith('index.html') && {DRAWN}")
        assert reader.read("document.getElementById('search').value") == PLAINS
        assert (reader.texts(GRID), reader.texts("#open tbody tr")) == ([PLAINS], alerts)
        reader.go(reader.read("location.href"), 1280)


def test_back_keeps_the_filter_the_sort_and_the_scroll(reader, demo_site, tmp_path):
    shutil.copytree(demo_site, tmp_path, dirs_exist_ok=True)
    # On a slow machine, the browser's own scrolling ends before the last script has run.
    with (tmp_path / "assets" / "lists.js").open("a") as script:
        script.write('dispatchEvent(new Event("scrollend"));')
    scrolled = "[scrollY, document.querySelector('.tall').scrollTop].map(Math.round)"
    reader.open(tmp_path / "index.html")
    unsorted = reader.texts(GRID)
    reader.click("#open .more")
    reader.click("#grid thead th:last-child")
    reader.read("document.querySelector('#grid tbody tr:nth-child(30)').scrollIntoView({block: 'center'})")
    before = (reader.texts(GRID), reader.texts("#open tbody tr"), reader.read(scrolled))
    assert before[0] != unsorted
    assert len(before[1]) > 12
    assert min(before[2]) > 0
    reader.follow("#grid tbody tr:nth-child(30) th a")
    reader.back()
    reader.until(f"location.pathname.endsWith('index.html') && {DRAWN}")
    assert (reader.texts(GRID), reader.texts("#open tbody tr"), reader.read(scrolled)) == before


def test_back_keeps_a_charts_zoom(reader, demo_site):
    axes = ".role-axis-label text"
    reader.open(demo_site / "pages" / "vlad-pneumonia_mortality.H09.html")
    whole = set(reader.texts(axes))
    reader.click("[data-zoom='0.5']")
    reader.click("[data-zoom='0.5']")
    reader.until("location.search.includes('cases=')")
    zoomed = set(reader.texts(axes))
    reader.follow("h1 a")
    reader.back()
    reader.until(f"location.pathname.includes('vlad-') && {DRAWN}")
    assert set(reader.texts(axes)) == zoomed != whole


def test_tapping_a_case_gives_its_details(reader, demo, demo_site):
    reader.open(demo_site / "pages" / "vlad-pneumonia_mortality.H09.html", width=500)
    reader.tap(".mark-symbol.role-mark path:nth-child(40)")
    case, episode = re.match(r"Case: (\d+) · Episode: (\S+)", reader.until(READOUT.format("figure"))).groups()
    # At this width, a finger's pixel is a few cases.
    assert int(case) == pytest.approx(40, abs=5)
    drawn = "select episode_id from vlad where indicator = 'pneumonia_mortality' and unit = 'H09' and case_number = ?"
    assert [(episode,)] == rows(demo, drawn, [int(case)])
    assert reader.read("document.querySelector('.readout').getBoundingClientRect().bottom <= innerHeight")


def test_tapping_near_a_funnels_mark_names_its_hospital(reader, demo, demo_site):
    [(unit, name, observed)] = rows(
        demo,
        """select unit, name, observed from funnel inner join units using (indicator, unit)
        where indicator = 'stroke_mortality' order by expected desc limit 1""",
    )
    reader.open(demo_site / "pages" / "indicator-stroke_mortality.html", width=500)
    reader.tap(f"#funnel path[aria-label*='{name}']", beside=8)
    assert reader.until(READOUT.format("#funnel")).startswith(f"{name} ({unit}): {observed} deaths against")
    reader.until("document.querySelector('#funnel svg')")
    reader.follow("#funnel .readout a")
    assert reader.texts("h1") == [f"{name} ({unit})"]


def test_the_printed_grid_has_every_column_and_its_headings_on_each_page(reader, demo_site):
    reader.open(demo_site / "index.html")
    headings = ["".join(heading.split()) for heading in reader.texts("#grid thead th")[1:]]
    cells = sum("to worse limit" in cell for cell in reader.texts("#grid td"))
    pages = [page for page in reader.printed() if "%toworselimit" in page]
    assert len(pages) > 1
    assert all("".join(headings) in page for page in pages)
    assert sum(page.count("%toworselimit") for page in pages) == cells


def test_closed_sections_print_open_and_close_again(reader, demo_site):
    reader.open(demo_site / "pages" / "indicator-stroke_mortality.html")
    hidden = "".join(reader.read("document.querySelector('#model ~ details tbody tr').textContent").split())
    assert reader.texts("#model ~ details tbody tr") == []
    assert hidden in "".join(reader.printed())
    reader.until("!document.querySelector('#model ~ details[open]')")
