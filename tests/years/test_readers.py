"""What someone wrote reaches only the readers whom it is for. All data is synthetic."""

import json
import shutil

import openpyxl
import pytest
from helpers import attempt, build_project, rows, run
from report_helpers import everything, words
from synthetic import as_csv
from years_helpers import hospitals, records, settings

import vladdb

LONG_NOTE = "In 9 deaths care was as it should be. " * 8 + "In the other 5 the delay probably contributed."


def build(folder, **mergers):
    build_project(folder, settings(), episodes=as_csv(records(count=2400)), hospitals=hospitals(**mergers)).close()


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    build(folder := tmp_path_factory.mktemp("readers"))
    return folder


@pytest.fixture
def project(built, tmp_path):
    return shutil.copytree(built, tmp_path / "project")


def query(folder, sql):
    with vladdb.open(folder) as results:
        return rows(results, sql)


def alert_of(folder, unit):
    return str(query(folder, f"select alert_id from priorities where unit = '{unit}'")[0][0])


def letter(folder, unit):
    run("report", folder, "--unit", unit)
    return everything(folder / "build" / "unit-reports" / f"unit-{unit}.html")


def paper(folder, *options):
    return words(folder / run("report", folder, "--board", *options).stdout.splitlines()[0].removeprefix("Wrote "))


def answer(folder, unit, note, status="Finished"):
    run("report", folder, "--unit", unit)
    book = openpyxl.load_workbook(path := folder / "build" / "unit-reports" / f"unit-{unit}.xlsx")
    for cell, value in {"C8": "Yes", "C10": note, "C11": "Rota changed", "C12": status, "C13": "Lead"}.items():
        book["Response"][cell] = value
    if status == "Finished":
        book["Cases"]["P2"] = "Beside a case"
    book.save(path)
    run("import-reviews", path, folder)


def test_a_letter_quotes_its_own_workbook_and_nothing_else(project):
    run(
        "review",
        alert_of(project, "B"),
        project,
        "--note",
        "As at 서울병원, episode 1-000001",
        "--owner",
        "The Infirmary",
    )
    answer(project, "B", "Our own words")
    page = letter(project, "B")
    assert [text for text in ("서울병원", "The Infirmary", "Our own words") if text in page] == ["Our own words"]


def test_a_retracted_review_is_in_no_letter_or_paper(project):
    answer(project, "B", "Words for another hospital")
    for review_id, alert_id in query(project, "select review_id, alert_id from reviews"):
        run("review", str(alert_id), project, "--retract", str(review_id))
    for page in (letter(project, "B"), paper(project, "--with-notes")):
        assert "Words for another hospital" not in page and "Rota changed" not in page


def test_a_response_stays_with_the_hospital_that_gave_it_when_a_merger_is_undone(project):
    build(project, B="C")
    answer(project, "C", "Words of the successor")
    answered = "from alerts semi join reviews using (alert_id)"
    assert set(query(project, f"select unit, review_status {answered}")) == {("C", "closed")}
    build(project)
    assert set(query(project, f"select review_status, note {answered} where unit = 'B'")) == {("unreviewed", None)}
    assert "Words of the successor" not in letter(project, "B")
    assert "Beside a case" not in letter(project, "C") + paper(project, "--with-notes")


def test_a_review_of_a_surgeon_stays_with_the_hospital_when_the_surgeon_moves(tmp_path):
    def build_with_surgeons(**moved):
        found = [row | {"surgeon": f"s{row['hospital']}"} for row in records(count=2400)]
        found = [row | {"hospital": moved.get(row["hospital"], row["hospital"])} for row in found]
        build_project(
            tmp_path, settings(more='monitor.unit = "surgeon"'), episodes=as_csv(found), hospitals=hospitals()
        ).close()

    build_with_surgeons()
    run("review", alert_of(tmp_path, "sB"), tmp_path, "--status", "investigating", "--note", "Private")
    seen = "select hospital from reviews union all select hospital from alerts where note is not null"
    assert query(tmp_path, seen) == [("B",), ("B",)]
    build_with_surgeons(B="A")
    assert query(tmp_path, seen) == [(None,)]


def test_acknowledged_changes_keep_their_hospital(project):
    before = query(project, "select change_id, hospital from changes")
    run("changes", project, "--acknowledge")
    assert query(project, "select change_id, hospital from changes") == before != []


def test_an_unfinished_workbook_is_not_what_a_closed_review_found(project):
    answer(project, "B", "First thoughts", "Still investigating")
    answered = ",".join(str(alert_id) for (alert_id,) in query(project, "select alert_id from reviews"))
    run("review", answered, project, "--status", "closed", "--finding", "none")
    page = paper(project, "--with-notes")
    assert "found no cause" in page
    assert [text for text in ("First thoughts", "Rota changed", "process: yes") if text in page] == []


@pytest.mark.slow
def test_a_chain_of_mergers_is_undone_with_its_alerts_reviews_and_history(project):
    answer(project, "A", "Our own words")
    active = "select alert_id, unit, review_status from alerts where state = 'active' order by 1"
    before = query(project, active)
    for mergers in ({"A": "B"}, {"A": "B", "B": "C"}, {}):
        build(project, **mergers)
    assert query(project, active) == before
    runs = json.loads(run("history", project, "--unit", "A", "--format", "json").stdout)
    deaths = runs[0]["observed"]
    assert [(each["run_id"], each["definition_observed"]) for each in runs] == [(1, 0), (2, -deaths), (4, deaths)]


def test_the_board_reads_notes_only_when_asked_and_then_in_full(project):
    answer(project, "B", LONG_NOTE)
    plain = paper(project)
    assert "Rota changed" in plain and "In 9 deaths" not in plain
    assert LONG_NOTE in paper(project, "--with-notes")


def test_a_suspicion_is_not_what_a_closed_review_found(project):
    alert = alert_of(project, "B")
    run("review", alert, project, "--status", "investigating", "--finding", "staff", "--note", "A doctor is suspected")
    run("review", alert, project, "--status", "closed")
    assert query(project, f"select finding, note from alerts where alert_id = {alert}") == [(None, None)]
    assert "suspected" not in paper(project, "--with-notes")


@pytest.mark.parametrize(
    ("option", "day", "cause"),
    [
        ("--notified", "2962-01-01", "is in the future"),
        ("--notified", "2012-01-01", "before the first case"),
        ("--due", "2962-01-01", "over ten years away"),
    ],
)
def test_a_date_with_a_slip_in_its_year_is_refused(built, option, day, cause):
    assert cause in attempt("review", "1", built, option, day).stderr
    assert query(built, "from reviews") == []
