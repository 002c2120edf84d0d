"""Reads the responses in a returned workbook. Each fault is named with its file and cell."""

import re
import zipfile
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from python_calamine import CalamineWorkbook
from xlsxwriter.utility import xl_rowcol_to_cell

from vladdb.errors import VladdbError
from vladdb.inputs.files.workbook import opened
from vladdb.responses import form
from vladdb.results.records import Row

MAX_MEGABYTES = 50
_AFRESH = "Copy the answers into the workbook as it was sent."


@dataclass(frozen=True)
class Cell:
    place: str
    value: object
    column: int

    @property
    def text(self) -> str:
        whole = isinstance(self.value, float) and self.value.is_integer()
        return str(self.value).removesuffix(".0" if whole else "").replace("\r\n", "\n").strip()

    def fault(self, words: str) -> str:
        return f"{self.place}: {words}"


@dataclass(frozen=True)
class Returned:
    unit: str
    run_id: int
    project_key: Cell
    saved_at: datetime
    reviews: list[Row]
    """One for each alert that has any answer."""
    unread: list[str]
    """A message for each part of the workbook that may hold someone's words, and that is not read."""


def read(path: Path) -> Returned:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1e6:
            raise VladdbError(f"{path}: is over the limit of {MAX_MEGABYTES} MB. Delete its sheets of cases.")
        with opened(path, str(path), "Save it again as xlsx, without a password.") as book:
            about, response = (_cells(book, path, name) for name in (form.ABOUT_SHEET, form.RESPONSE_SHEET))
            cases = _cells(book, path, form.CASES_SHEET) if form.CASES_SHEET in book.sheet_names else []
            unread = _unread(book, path)
        saved_at = _saved_at(path)
    except OSError as error:
        raise VladdbError(f"{path}: cannot be read: {error.strerror}.") from None
    unit, run, listed, project, key = (row[1] for row in about[: len(form.ABOUT)])
    alert_ids = [int(number) for number in re.findall("[0-9]{1,9}", listed.text)]
    if key.text != form.workbook_key(project.text, unit.text, alert_ids):
        raise VladdbError(key.fault(f"does not match the cells above it, so this sheet has been changed. {_AFRESH}"))
    if not re.fullmatch("[0-9]{1,9}", run.text):
        raise VladdbError(run.fault(f'"{run.text}" is not the number of a run. {_AFRESH}'))
    faults: list[str] = []
    answers = _answers(response, unit.text, alert_ids, faults)
    if faults:
        raise VladdbError(*faults)
    reviews = [
        {"alert_id": alert_id, **_review(cells, faults)}
        for alert_id, cells in answers.items()
        if any(cell.text for cell in cells.values())
    ]
    _add_notes_on_cases(cases, reviews, faults)
    if faults:
        raise VladdbError(*dict.fromkeys(faults))  # One cell can answer several alerts.
    return Returned(unit.text, int(run.text), project, saved_at, reviews, unread)


def _add_notes_on_cases(rows: list[list[Cell]], reviews: list[Row], faults: list[str]) -> None:
    """Whatever is typed beside a case, in a column that was not sent, is kept with the answer to its alerts."""
    for review in reviews:
        review["case_notes"] = None
    headings = {cell.column: cell.text for cell in rows[0]} if rows else {}
    sent = {column: text for column, text in headings.items() if text in form.SENT_HEADINGS}
    for row in rows[1:]:
        case = {sent[cell.column]: cell.text for cell in row if cell.column in sent}
        episode, listed = (case.get(form.CASE_HEADINGS[name], "") for name in ("episode_id", "alert_ids"))
        answered = [review for review in reviews if str(review["alert_id"]) in re.findall("[0-9]+", listed)]
        for cell in (cell for cell in row if cell.text and not (episode and cell.column in sent)):
            if not (episode and answered):
                advice = "Put it beside a case whose alert is answered on the sheet Response, or delete it."
                faults.append(cell.fault(f'"{cell.text[:40]}" belongs to no answer, and would be lost. {advice}'))
            line = ": ".join(filter(None, [f"Episode {episode}", headings.get(cell.column), cell.text]))
            for review in answered:
                review["case_notes"] = "\n".join(filter(None, [review["case_notes"], line]))


def _unread(book: CalamineWorkbook, path: Path) -> list[str]:
    added = [name for name in book.sheet_names if name not in (form.ABOUT_SHEET, form.RESPONSE_SHEET, form.CASES_SHEET)]
    parts = [f'the sheet "{name}"' for name in added]
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if any("comment" in name.lower() for name in archive.namelist()):
            parts.append("the comments on its cells")
    return [f"{path}: vladdb does not record {part}. Read that in the file, and keep the file." for part in parts]


def _saved_at(path: Path) -> datetime:
    """In UTC. An xlsx file says so itself, which survives e-mail and copying. For others, it is the file's time."""
    with suppress(zipfile.BadZipFile, KeyError, ValueError), zipfile.ZipFile(path) as archive:
        if stated := re.search(rb"modified[^<>]*>([-\dT:]{19})[.\d]*Z", archive.read("docProps/core.xml")):
            return datetime.fromisoformat(stated[1].decode())
    return datetime.fromtimestamp(int(path.stat().st_mtime), UTC).replace(tzinfo=None)


def _cells(book: CalamineWorkbook, path: Path, sheet: str) -> list[list[Cell]]:
    """The sheet from A1, with blank cells added to make up the least that the form has."""
    if sheet not in book.sheet_names:
        raise VladdbError(
            f'{path}: has no sheet "{sheet}", so it is not a workbook that vladdb wrote, or not all of one.'
        )
    rows = book.get_sheet_by_name(sheet).to_python(skip_empty_area=False)
    return [
        [
            Cell(f"{path}, {sheet}!{xl_rowcol_to_cell(row, column)}", value, column)
            for column, value in enumerate([*values, *[""] * len(form.HEADER)])
            if column < len(form.HEADER) or value != ""
        ]
        for row, values in enumerate([*rows, *[[]] * len(form.ABOUT)])
    ]


def _answers(
    rows: list[list[Cell]], unit: str, alert_ids: list[int], faults: list[str]
) -> dict[int, dict[form.Question, Cell]]:
    """Each row names its alerts and its question, so rows may be added or moved."""
    questions = {question.text: question for question in form.QUESTIONS}
    own = {str(alert_id): alert_id for alert_id in alert_ids}
    sent = ", ".join(own)
    answers: dict[int, dict[form.Question, Cell]] = defaultdict(dict)
    last_seen: dict[int, Cell] = {}
    for alert, asked, answer, *beyond in rows:
        stray = beyond
        if question := questions.get(asked.text):
            for number in map(str.strip, alert.text.split(",")):
                if number not in own:
                    named = f"alert {number} is not" if number.isdigit() else f'"{number}" is not'
                    faults.append(alert.fault(f"{named} one of the alerts that unit {unit} was sent: {sent}."))
                elif question in answers[own[number]]:
                    faults.append(asked.fault(f"alert {number} has this question twice. Delete one of the rows."))
                else:
                    answers[own[number]][question], last_seen[own[number]] = answer, asked
        elif (alert.text, asked.text, answer.text) != form.HEADER:
            stray = [asked, answer, *beyond]
        faults += [
            cell.fault(f'"{cell.text[:40]}" is neither a question nor the answer to one, and would be lost. {_AFRESH}')
            for cell in stray
            if cell.text
        ]
    # An alert whose rows are all deleted is unanswered. One that lacks only some is damaged.
    for alert_id, cells in answers.items():
        for question in form.QUESTIONS:
            if question not in cells:
                faults.append(last_seen[alert_id].fault(f'alert {alert_id} lacks the row "{question.text}" {_AFRESH}'))
    if alert_ids and not answers and not faults:
        faults.append(rows[0][0].fault(f"the sheet has lost its questions. {_AFRESH}"))
    return answers


def _review(cells: dict[form.Question, Cell], faults: list[str]) -> Row:
    said = {question: _said(question, cell, faults) for question, cell in cells.items()}
    for question in (form.STATUS, form.AUTHOR):
        if not cells[question].text:
            faults.append(cells[question].fault(f'"{question.text}" needs an answer, as this alert has others.'))
    steps = {finding: answer for finding, question in form.PYRAMID.items() if (answer := said[question])}
    explaining = [finding for finding, answer in steps.items() if answer == form.YES]
    is_all_no = list(steps.values()) == [form.NO] * len(form.PYRAMID)
    finding = explaining[0] if explaining else "none" if is_all_no else None
    status = form.STATUSES.get(said[form.STATUS] or "")
    blank = [cells[question] for question in form.PYRAMID.values() if not cells[question].text]
    if status == "closed" and blank and not {form.YES, form.PARTLY} & set(steps.values()):
        faults.append(blank[0].fault("is empty. A finished review answers each step until one explains the alert."))
    return {
        "status": status,
        "finding": finding,
        "answers": ", ".join(f"{step.replace('_', ' ')}: {answer.lower()}" for step, answer in steps.items()) or None,
        "note": said[form.NOTE],
        "action": said[form.ACTION],
        "reviewed_by": said[form.AUTHOR],
    }


def _said(question: form.Question, cell: Cell, faults: list[str]) -> str | None:
    if not cell.text:
        return None
    if question.choices:
        chosen = [choice for choice in question.choices if choice.casefold() == cell.text.casefold()]
        if not chosen:
            faults.append(cell.fault(f'"{cell.text[:40]}" is not one of: {", ".join(question.choices)}.'))
        return chosen[0] if chosen else None
    if not isinstance(cell.value, str) or re.fullmatch(r"#(N/A|[A-Z/0]+[!?])", cell.text):
        faults.append(cell.fault(f"the spreadsheet has made {cell.text} of what was typed. Type it again, as text."))
    return cell.text
