"""What the report's files hold. test_browser.py has how they behave."""

import csv
import io
import re
import stat

import pyarrow as pa
import pytest
from helpers import attempt, copy_project, review, rows, run
from report_helpers import FORMULA, HOSPITALS, MARKUP, build_awkward, episode_id, everything, words

import vladdb
from vladdb.report import formats, names, write_site, write_unit_file


@pytest.fixture(scope="module")
def awkward(with_wards):
    return with_wards


@pytest.fixture(scope="module")
def site(awkward, tmp_path_factory):
    return write_site(awkward, tmp_path_factory.mktemp("site")).parent


def alert_of(results, unit):
    [(alert_id,)] = rows(results, "select alert_id from alerts where indicator = 'deaths' and unit = ?", [unit])
    return alert_id


def sheet(site, alert_id):
    text = (site / "pages" / names.cases_file(alert_id)).read_text(encoding="utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_an_alert_says_what_happened_and_what_to_do(awkward, site):
    [(first, last, observed, expected)] = rows(
        awkward,
        "select from_case, to_case, observed, expected from alerts where alert_id = ?",
        [alert_of(awkward, MARKUP)],
    )
    text = words(site / "pages" / names.chart_page("deaths", MARKUP))
    assert f"Over cases {first} to {last}, discharged from" in text
    assert f"{observed} deaths where {expected:.1f} were expected" in text
    assert "What it calls forCall the <b>director</b>." in text
    assert "charts like this one would give such a signal" in text
    assert "Not yet reviewed" in text


def test_a_tiny_unit_is_not_called_safe(site):
    assert "Too few cases to tell" in words(site / "pages" / names.chart_page("deaths", "birch"))
    assert "Too few cases to tell" not in words(site / "pages" / names.chart_page("deaths", "BIRCH"))


def test_cases_come_least_expected_first(awkward, site):
    worse = [(-int(case["observed"]), float(case["expected"])) for case in sheet(site, alert_of(awkward, MARKUP))]
    better = [(int(case["observed"]), -float(case["expected"])) for case in sheet(site, alert_of(awkward, "ALDER"))]
    assert (worse[0], better[0]) == ((-1, 0.05), (0, -0.15))
    assert (worse, better) == (sorted(worse), sorted(better))
    assert [(len(worse),)] == rows(awkward, "select cases from alerts where alert_id = ?", [alert_of(awkward, MARKUP)])


def test_a_spreadsheet_runs_no_name(awkward, site):
    cases = sheet(site, alert_of(awkward, FORMULA))
    assert {(case["unit"], case["name"], case["episode_id"][:4]) for case in cases} == {("'=1+1", "'=1+1", "'@EP")}


def test_each_chart_has_a_plainly_named_file_of_its_own(awkward, site):
    files = [path.name for path in site.rglob("[!.]*")]
    assert all(re.fullmatch(r"\w[\w.-]*", name, re.ASCII) for name in files)
    pages = {name.lower() for name in files if name.startswith("vlad-")}
    assert [(len(pages),)] == rows(awkward, "select count(*) from unit_status")


def test_every_link_leads_to_a_file_and_a_place_in_it(site):
    links = [
        (page.parent / target if target else page, place)
        for page in site.rglob("*.html")
        for target, place in re.findall('(?:href|src)="(?!data:)([^"#?]*)[^"#]*#?([^"]*)"', page.read_text("utf-8"))
    ]
    assert len(links) > 100
    for target, place in links:
        assert target.is_file()
        assert not place or f'id="{place}"' in target.read_text(encoding="utf-8")


def test_every_page_carries_the_label(site):
    assert {"Synthetic </style><b> data" in words(page) for page in site.rglob("*.html")} == {True}


def test_the_site_replaces_itself_and_nothing_else(awkward, site, tmp_path):
    (site / "pages" / "stale.html").touch()
    write_site(awkward, site)
    assert not (site / "pages" / "stale.html").exists()
    (tmp_path / "minutes.txt").touch()
    with pytest.raises(vladdb.VladdbError, match="holds other files"):
        write_site(awkward, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["minutes.txt"]


def test_a_unit_file_holds_its_wards_and_no_other_unit(awkward, tmp_path):
    path = write_unit_file(awkward, FORMULA, tmp_path)
    held = everything(path)
    assert episode_id(FORMULA, 4) in held
    assert f"{FORMULA}/W1" in held
    assert "League table by ward" in held
    [(rank,)] = rows(awkward, "select rank from league_table where unit = ?", [f"{FORMULA}/W1"])
    assert re.search(rf"{re.escape(FORMULA)}/W1\)?( <span[^/]*/span>)?</td><td>[^<]*</td><td>{rank}<", held)
    for code, name, *_ in HOSPITALS:
        if code != FORMULA:
            assert name not in held
            assert code not in held
            assert episode_id(code, 0)[:5] not in held


def test_a_ward_file_holds_no_other_ward(awkward, tmp_path):
    held = everything(write_unit_file(awkward, "ALDER/W1", tmp_path))
    assert episode_id("ALDER", 1) in held
    assert episode_id("ALDER", 2) not in held
    assert "ALDER/W0" not in held


def test_a_unit_file_asks_until_each_alert_is_closed(awkward, tmp_path):
    folder = copy_project(awkward.folder, tmp_path / "project")
    alerts = rows(awkward, "select alert_id from alerts where starts_with(unit, ?)", [FORMULA])
    notes = ["Same coder as alder infirmary.", *["Notes <b>pulled</b>."] * (len(alerts) - 1)]
    assert len(alerts) > 1
    for (alert_id,), note in zip(alerts, notes, strict=True):
        with vladdb.open(folder) as results:
            assert "and respond by" in words(write_unit_file(results, FORMULA, tmp_path))
        review(folder, alert_id, "closed", "data", note, "A. Reviewer")
    path = write_unit_file(vladdb.open(folder), FORMULA, tmp_path)
    assert "and respond by" not in words(path)
    assert "Closed: explained by the data" in words(path)
    assert "alder infirmary" not in everything(path) and "pulled</b>" not in everything(path)


def test_a_withdrawn_alert_and_its_notes_stay_in_sight(awkward, tmp_path):
    folder = copy_project(awkward.folder, tmp_path / "project")
    [(on_ward,)] = rows(awkward, "select min(alert_id) from alerts where starts_with(unit, ?)", [f"{FORMULA}/"])
    review(folder, alert_of(awkward, FORMULA), "investigating", None, "Notes pulled.", "QA")
    review(folder, alert_of(awkward, FORMULA), "closed", None, "As at Alder Infirmary.", "QA")
    review(folder, on_ward, "closed", None, "Its indicator is gone.", "QA")
    mended = [(code, name, cases, 10 if code == FORMULA else gap) for code, name, cases, gap in HOSPITALS]
    results = build_awkward(folder, mended)
    index = write_site(results, tmp_path / "site")
    assert "withdrawn, because its cases no longer signal after a correction of its cases" in words(index)
    assert "Its indicator is gone." in words(index)
    page = words(index.parent / "pages" / names.chart_page("deaths", FORMULA))
    assert f"no active alert. Earlier alert {alert_of(awkward, FORMULA)}" in page
    assert "Notes pulled." in page
    own = words(write_unit_file(results, FORMULA, tmp_path))
    assert ("withdrawn, because its cases" in own, "Notes pulled." in own, "Alder" in own) == (True, False, False)


def test_the_site_inherits_from_its_folder_and_leaves_it_as_it_was(awkward, tmp_path):
    folder = tmp_path / "site"
    folder.mkdir()
    folder.chmod(0o2750)
    write_site(awkward, folder)
    assert stat.S_IMODE(folder.stat().st_mode) == 0o2750
    assert (folder / "pages").stat().st_mode & stat.S_ISGID


def test_the_command_names_the_file_or_the_unit_that_was_meant(awkward):
    written = run("report", awkward.folder, "--unit", "ALDER")
    assert written.stdout.splitlines()[1].endswith("unit-ALDER.html")
    refused = attempt("report", awkward.folder, "--unit", "Cedar Cottage")
    assert refused.returncode == 1
    assert 'Did you mean "birch"?' in refused.stderr


def test_alerted_units_get_their_files_where_no_build_deletes_them(awkward, tmp_path):
    folder = copy_project(awkward.folder, tmp_path / "project")
    run(
        "report",
        folder,
        "--alerted-units",
        "--with-better",
        "--unit",
        "birch",
        "--unit",
        "ALDER",
        "--out",
        tmp_path / "out",
    )
    expected = {f"unit-{names.unit_stem(unit)}.html" for unit in (MARKUP, FORMULA, "ALDER", "birch")}
    alerted = {unit for (unit,) in rows(awkward, "select regexp_replace(unit, '/W.$', '') from alerts")}
    expected |= {f"unit-{names.unit_stem(unit)}.html" for unit in alerted}
    assert {path.name for path in tmp_path.glob("out/*.html")} == expected
    alone = write_unit_file(awkward, FORMULA, tmp_path)
    assert words(tmp_path / "out" / alone.name) == words(alone)
    assert "League table by ward: By ward" in words(alone)
    with pytest.raises(vladdb.VladdbError, match="next build would delete"):
        run("report", folder, "--alerted-units", "--out", folder / "build" / "report" / "May")


def test_monitor_results_have_no_report(tmp_path):
    results = vladdb.monitor(pa.table({"n": [1], "y": [0], "p": [0.1]}), order="n", observed="y", expected="p")
    with pytest.raises(vladdb.VladdbError, match="build a project"):
        write_site(results, tmp_path)


@pytest.mark.slow
def test_sao_paulo_fits_in_40_mb_and_doubts_the_data_where_it_should(sao_paulo, tmp_path):
    site = write_site(sao_paulo, tmp_path).parent
    assert len(list(site.glob("pages/vlad-*"))) == 1133
    assert sum(path.stat().st_size for path in site.rglob("*")) < 40e6
    found = rows(sao_paulo, "select indicator, unit, bool_or(check_data_first) from alerts group by indicator, unit")
    for indicator, unit, is_flagged in found:
        assert ("could explain this alert" in words(site / "pages" / names.chart_page(indicator, unit))) == is_flagged
    assert {is_flagged for *_, is_flagged in found} == {True, False}


@pytest.mark.parametrize(
    ("probability", "said"),
    [(0.0004, "under 1 in 1,000"), (0.0062, "about 6 in 1,000"), (0.25, "about 25 in 100"), (0.999, "over 99 in 100")],
)
def test_probabilities_are_natural_frequencies(probability, said):
    assert formats.frequency(probability) == said
