"""A unit's workbook, out and back. openpyxl stands in for the hospital's spreadsheet, and all data is synthetic."""

import io
import re
import shutil
import subprocess
import zipfile
from datetime import UTC, date, datetime, timedelta

import openpyxl
import pytest
from helpers import attempt, rows, run, write_project
from python_calamine import CalamineWorkbook
from report_helpers import words

import vladdb
from vladdb.responses import form
from vladdb.responses.importing import import_reviews
from vladdb.responses.reading import read
from vladdb.responses.writing import cases_workbook

TOML = """
inputs.episodes = "episodes.csv"
monitor.limits = [{ odds_ratio = 2, h = 3 }, { odds_ratio = 1.5, h = 3 }]
[indicators.deaths]
outcome.kind = "in_hospital_death"
risk.expected = "risk"
cohort.where = { ward = ["first"] }
[indicators.later]
outcome.kind = "in_hospital_death"
risk.expected = "risk"
cohort.where = { ward = ["second"] }
"""
# x is a death and a dot a survivor. Alerts 1 and 3 are A's, in two indicators, and 2 is B's.
CHARTS = {"A": "xxxxxx" + "." * 50 + "xxxxxx", "B": "...xxxxxx"}
NOTE = "=1+1 <b>São</b> 0098298 '; --\nSecond line"
# Alert 1's answers are in C5 to C13, and alert 3's in C15 to C23.
FINISHED = {
    "C5": "No",
    "C6": "Partly",
    "C8": "Yes",
    "C10": NOTE,
    "C11": "+ 1/2 a post",
    "C12": "Finished",
    "C13": "007",
}
RECORDED = (1, "closed", "process", "data: no, case mix: partly, process: yes", NOTE, "+ 1/2 a post", "007", 1)
REVIEWS = "select alert_id, status, finding, answers, note, action, reviewed_by, seen_run_id from reviews"


def build(folder, charts=CHARTS):
    lines = [
        f"{'0' if unit == 'A' else '='}{case:06},{unit},{date(2020, 1, 1) + timedelta(case)},{mark == 'x':d},0.1,"
        + ("first" if case < 50 else "second")
        for unit, picture in charts.items()
        for case, mark in enumerate(picture)
    ]
    write_project(folder, TOML, episodes="\n".join(["episode_id,hospital,discharged,died,risk,ward", *lines]))
    vladdb.build(folder, threads=1).close()
    return folder


@pytest.fixture(scope="module")
def sent(tmp_path_factory):
    folder = build(tmp_path_factory.mktemp("sent"))
    run("report", folder, "--alerted-units", "--out", folder / "outbox")
    return folder


@pytest.fixture
def project(sent, tmp_path):
    return shutil.copytree(sent, tmp_path / "project")


def saved_at(path, time):
    """As if the unit had saved it then."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["docProps/core.xml"] = re.sub(
        rb"[-\dT:]{19}Z", f"{time:%Y-%m-%dT%H:%M:%SZ}".encode(), parts["docProps/core.xml"]
    )
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def answered(project, cells, target, unit="A"):
    book = openpyxl.load_workbook(project / "outbox" / f"unit-{unit}.xlsx")
    for place, value in cells.items():
        sheet, _, name = place.rpartition("!")
        cell = book[sheet or "Response"][name]
        cell.value = value
        if cell.data_type == "f":  # As when typed into a cell that is formatted as text.
            cell.data_type = "s"
    target.parent.mkdir(exist_ok=True)
    book.save(target)
    return target


def reviews(project):
    with vladdb.open(project) as results:
        return rows(results, REVIEWS)


def test_identifiers_are_text_and_answers_have_their_lists(sent):
    book = openpyxl.load_workbook(sent / "outbox" / "unit-A.xlsx")
    assert book.sheetnames == ["Response", "Cases", "About"]
    lists = {str(rule.sqref): rule.formula1 for rule in book["Response"].data_validations.dataValidation}
    assert (lists["C5"], lists["C22"]) == ('"Yes,Partly,No"', '"Still investigating,Finished"')
    open_cells = [cell for cell in book["Response"]["C"] if not cell.protection.locked]
    assert [cell.number_format for cell in open_cells] == ["@"] * 2 * len(form.QUESTIONS)
    other = openpyxl.load_workbook(sent / "outbox" / "unit-B.xlsx")
    for sheet, first in ((book["Cases"], "0000000"), (other["Cases"], "=000003")):
        (ids,) = (column for column in sheet.columns if column[0].value == "Episode")
        assert (ids[1].value, {cell.data_type for cell in ids}) == (first, {"s"})


def test_no_identifier_is_taken_for_a_formula_a_link_or_markup():
    awkward = ["=1+1", "{=A1}", "http://localhost/", "<r>&</r>", "_x000D_", "1E5", "a\x01b"]
    written = cases_workbook({"alert_id": 1, "window": [{"episode_id": text} for text in awkward]})
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(written)).get_sheet_by_index(0)
    assert [text for (text,) in sheet.to_python()[1:]] == awkward


def test_a_response_reaches_the_report_and_is_recorded_once(project, tmp_path):
    run("report", project)
    cases = openpyxl.load_workbook(project / "build" / "report" / "pages" / "alert-1-cases.xlsx")
    assert "0000000" in next(cases.active.iter_rows(min_row=2, values_only=True))
    returned = answered(project, FINISHED, tmp_path / "renamed.xlsx")
    assert "recorded closed for alert 1" in run("import-reviews", returned, project).stdout
    page = words(project / "build" / "report" / "pages" / "vlad-deaths.A.html")
    assert all(
        text in page for text in (" ".join(NOTE.split()), "Closed: explained by the way", "Action: + 1/2 a post")
    )
    assert "already recorded" in run("import-reviews", returned, project).stdout
    assert reviews(project) == [RECORDED]


def test_two_files_that_answer_one_alert_differently_are_not_guessed_between(project, tmp_path):
    for name, cells in {"one": FINISHED, "other": FINISHED | {"C8": "No"}}.items():
        saved_at(answered(project, cells, tmp_path / "returned" / f"{name}.xlsx"), date(2000, 1, 1))
    outcome = import_reviews(tmp_path / "returned", project)
    assert (outcome.recorded, ["answer alert 1 differently" in fault for fault in outcome.faults]) == (0, [True])


@pytest.mark.parametrize("later_by", ["time", "run"])
def test_the_later_answer_wins_in_whatever_order_they_are_imported(project, tmp_path, later_by):
    now = datetime.now(UTC)
    draft = answered(project, FINISHED | {"C12": "Still investigating", "C8": "No"}, tmp_path / "draft.xlsx")
    if later_by == "run":
        run("report", build(project), "--alerted-units", "--out", project / "outbox")
    final = answered(project, FINISHED, tmp_path / "final.xlsx")
    saved_at(final if later_by == "run" else draft, now - timedelta(hours=1))
    run("import-reviews", final, project)
    assert "so the alert stays closed" in run("import-reviews", draft, project).stdout
    with vladdb.open(project) as results:
        assert rows(results, "select review_status, finding from alerts where alert_id = 1") == [("closed", "process")]
        assert rows(results, "select status, stands from reviews") == [("closed", True), ("investigating", False)]


def test_a_sparse_workbook_is_named_and_the_rest_are_recorded(project, tmp_path):
    answered(project, FINISHED, tmp_path / "inbox" / "good.xlsx")
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    far = f'<table:table-row><table:table-cell table:number-columns-repeated="16000"/>{cell}</table:table-row>'
    gap = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>'
    with zipfile.ZipFile(tmp_path / "inbox" / "far.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        sheet = f'<table:table table:name="About"><table:table-row>{cell}</table:table-row>{gap}{far}</table:table>'
        archive.writestr("content.xml", sheet)
    outcome = import_reviews(tmp_path / "inbox", project)
    assert (outcome.recorded, "far.ods: a sheet reaches to cell WQK1000002" in outcome.faults[0]) == (1, True)


def test_a_folder_is_recorded_file_by_file_and_each_file_whole_or_not_at_all(project, tmp_path):
    inbox = tmp_path / "inbox"
    answered(project, FINISHED | {"C15": "Perhaps", "C22": "Finished", "C23": "QA"}, inbox / "A.xlsx")
    chance = {f"C{row}": "no " for row in range(5, 10)} | {"C12": "Finished", "C13": "QA"}
    shutil.copy(answered(project, chance, inbox / "B.xlsx", "B"), inbox / "B again.XLSX")
    (inbox / "~$B.xlsx").write_text("Excel's lock")
    done = attempt("import-reviews", inbox, project)
    assert (done.returncode, "A.xlsx, Response!C15" in done.stderr, "~$" in done.stderr) == (1, True, False)
    assert [review[:3] for review in reviews(project)] == [(2, "closed", "none")]


@pytest.mark.parametrize(
    ("cells", "told"),
    [
        ({f"A{row}": 2 for row in range(5, 14)}, "Response!A5: alert 2 is not one of the alerts that unit A was sent"),
        ({"A5": "3"}, "Response!B15: alert 3 has this question twice"),
        ({"About!B3": "1, 2, 3"}, "About!B5: does not match"),
        ({"About!B2": "one"}, "About!B2: "),
        ({"B10": "Our findings"}, 'Response!B10: "Our findings" is neither'),
        ({"A7": None, "B7": None}, 'Response!B13: alert 1 lacks the row "3. Resources'),
        ({"E10": "More"}, 'Response!E10: "More" is neither'),
        ({"C12": None}, "Response!C12: .* needs an answer"),
        ({"C6": "No", "C8": None}, "Response!C7: is empty"),
        ({"C11": date(2021, 2, 1)}, "Response!C11: the spreadsheet has made 2021-02-01"),
        ({"C10": "#NAME?"}, "Response!C10: the spreadsheet has made #NAME"),
        ({"XFD1048576": "x"}, "past the limit"),
    ],
)
def test_a_damaged_sheet_is_named_with_its_file_and_cell(sent, tmp_path, cells, told):
    with pytest.raises(vladdb.VladdbError, match=rf"back\.xlsx.*{told}"):
        read(answered(sent, FINISHED | cells, tmp_path / "back.xlsx"))


def test_other_files_are_refused(sent, tmp_path):
    openpyxl.Workbook().save(tmp_path / "other.xlsx")
    (tmp_path / "cut.xlsx").write_bytes((sent / "outbox" / "unit-A.xlsx").read_bytes()[:3000])
    for name, told in {"other": 'no sheet "About"', "cut": "cannot be read as a workbook", "gone": "No such"}.items():
        with pytest.raises(vladdb.VladdbError, match=rf"{name}\.xlsx.*{told}"):
            read(tmp_path / f"{name}.xlsx")


def test_a_workbook_of_another_project_with_the_same_alerts_is_refused(sent, tmp_path):
    twin = build(tmp_path / "twin")
    outcome = import_reviews(answered(sent, FINISHED, tmp_path / "back.xlsx"), twin)
    assert "back.xlsx, About!B4: the workbook is from another project" in outcome.faults[0]
    assert reviews(twin) == []


def test_a_response_does_not_close_an_alert_that_has_since_grown(project, tmp_path):
    build(project, CHARTS | {"A": CHARTS["A"] + "xxxxxx", "B": CHARTS["B"] + "."})
    both = FINISHED | {"C15": "Yes", "C22": "Finished", "C23": "QA"}
    said = run("import-reviews", answered(project, both, tmp_path / "back.xlsx"), project).stdout
    assert [statement.count("does not close it") for statement in said.split("alert 3")] == [0, 1]
    statuses = "select review_status from alerts order by alert_id"
    assert rows(vladdb.open(project), statuses) == [("closed",), ("unreviewed",), ("reopened",)]
    assert rows(vladdb.build(project), statuses) == [("closed",), ("unreviewed",), ("reopened",)]
    assert [(review[0], review[-1]) for review in reviews(project)] == [(1, 1), (3, 1)]


def test_a_workbook_that_was_filled_in_where_it_lay_is_not_written_over(project):
    answered(project, FINISHED, project / "outbox" / "unit-A.xlsx")
    run("report", project, "--alerted-units", "--out", project / "outbox")
    found = {path.parts[-2:]: len(read(path).reviews) for path in project.glob("outbox/**/*.xlsx")}
    assert found == {("outbox", "unit-A.xlsx"): 0, ("kept", "unit-A.xlsx"): 1, ("outbox", "unit-B.xlsx"): 0}


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    """LibreOffice spends most of its first run on making a user's profile."""
    return f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs Debian's LibreOffice: apt-get install libreoffice-calc")
@pytest.mark.parametrize("extension", ["xlsx", "ods", "xls"])
def test_a_workbook_saved_by_libreoffice_comes_back_into_the_report(project, profile, tmp_path, extension):
    typed = answered(project, FINISHED, tmp_path / "typed.xlsx")
    line = ["soffice", profile, "--headless", "--convert-to", extension, "--outdir", tmp_path / "inbox", typed]
    subprocess.run(line, check=True, capture_output=True)
    run("import-reviews", tmp_path / "inbox", project)
    assert "already recorded" in run("import-reviews", typed, project).stdout
    assert reviews(project) == [RECORDED]
    run("report", project, "--unit", "A")
    assert " ".join(NOTE.split()) in words(project / "build" / "unit-reports" / "unit-A.html")


def responded(project, tmp_path, *workbooks):
    """Alert 1 after each of these workbooks, of which each is saved later than the one before."""
    for number, cells in enumerate(workbooks):
        run("import-reviews", answered(project, cells, tmp_path / f"{number}.xlsx"), project)
    with vladdb.open(project) as results:
        said = "finding, explained_by, note, action, check_data_first"
        return rows(results, f"select {said} from alerts where alert_id = 1")[0]


def test_partly_explains_nothing_and_flags_nothing(project, tmp_path):
    partly = {"C5": "Partly", "C12": "Still investigating", "C13": "QA"}
    assert responded(project, tmp_path, partly) == (None, None, None, None, False)


def test_every_yes_is_shown_and_a_cause_in_care_is_not_hidden_by_one_in_the_data(project, tmp_path):
    both = {"C5": "Yes", "C8": "Yes", "C12": "Finished", "C13": "QA"}
    assert responded(project, tmp_path, both) == ("data", "data, process", None, None, False)
    run("report", project)
    page = words(project / "build" / "report" / "pages" / "hospital.A.html")
    assert "Closed: explained by the data and by the way that care was given" in page


def test_a_corrected_workbook_replaces_the_finding_note_and_action_even_with_blanks(project, tmp_path):
    first = {"C5": "Yes", "C10": "Miscoded.", "C11": "Recode.", "C12": "Still investigating", "C13": "QA"}
    corrected = {"C12": "Still investigating", "C13": "QA"}
    assert responded(project, tmp_path, first) == ("data", "data", "Miscoded.", "Recode.", True)
    assert responded(project, tmp_path, corrected) == (None, None, None, None, False)


def test_a_unit_may_take_back_that_it_has_finished(project):
    for seconds, status in enumerate(["Still investigating", "Finished", "Still investigating"], 1):
        path = answered(project, FINISHED | {"C12": status}, project / "inbox" / f"{seconds}.xlsx")
        with vladdb.open(project) as results:
            ((built_at,),) = rows(results, "select started_at from runs")
        saved_at(path, min(built_at + timedelta(seconds=seconds), datetime.now(UTC).replace(tzinfo=None)))
        run("import-reviews", path, project)
    run("import-reviews", project / "inbox", project)
    assert [review[1] for review in reviews(project)] == ["investigating", "closed", "investigating"]


def test_a_note_beside_a_case_is_recorded_or_refused(project):
    beside = {"Cases!P1": "Our view", "Cases!P2": "Expected death"}
    unanswered = attempt("import-reviews", answered(project, beside, project / "inbox" / "a.xlsx"), project)
    assert '"Expected death" belongs to no answer' in unanswered.stderr
    run("import-reviews", answered(project, FINISHED | beside, project / "inbox" / "a.xlsx"), project)
    with vladdb.open(project) as results:
        assert rows(results, "select note, case_notes from reviews") == [
            (NOTE, "Episode 0000000: Our view: Expected death")
        ]


def test_a_workbook_with_an_earlier_release_s_headings_is_read(project):
    book = openpyxl.load_workbook(answered(project, FINISHED, path := project / "inbox" / "a.xlsx"))
    [heading] = (cell for cell in book["Cases"][1] if cell.value == "Treated by")
    heading.value = book["About"]["A1"].value = "Unit"
    book.save(path)
    run("import-reviews", path, project)
    with vladdb.open(project) as results:
        assert rows(results, "select note, case_notes from reviews") == [(NOTE, None)]
