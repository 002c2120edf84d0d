"""Writes a unit's workbook, and an alert's cases. Text is written as text, so 0098298 and =1+1 stay as they are."""

import io
from collections.abc import Sequence
from datetime import date

from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from vladdb.charts.words import counted, day, expected_from
from vladdb.responses import form
from vladdb.results.records import Row, unit_words

_TEXT: Row = {"num_format": "@", "text_wrap": True, "valign": "top"}
_HEADING: Row = _TEXT | {"bold": True, "bg_color": "#1c2530", "font_color": "white"}
_ANSWER: Row = _TEXT | {"locked": False, "bg_color": "#fff9e5", "border": 1, "border_color": "#c9d1da"}
_INSTRUCTIONS = (
    "An alert asks for a review, and is not a finding of poor care. The sheet Cases lists the patients whose notes to "
    "read, starting with the least expected. Fill in the yellow cells, working from step 1 towards step 5, and name no "
    "patient. Notes typed beside the cases are recorded too. You may leave a part blank and return to it later. "
    "Then save this file and send it back."
)


def cases_workbook(alert: Row) -> bytes:
    stream = io.BytesIO()
    with Workbook(stream, {"in_memory": True}) as book:
        book.set_properties({"created": date(2000, 1, 1)})  # So that the same cases give the same file.
        _cases(book, alert["window"])
    return stream.getvalue()


def unit_workbook(unit: Row, run: Row, requests: Sequence[Row], cases: list[Row]) -> bytes:
    """A request is a set of related alerts, which take one response."""
    stream = io.BytesIO()
    with Workbook(stream, {"in_memory": True}) as book:
        _response(book, unit, run, requests)
        if cases:
            _cases(book, [case | {"alert_id": None, "alert_ids": _listed(case["alert_ids"])} for case in cases])
        _about(book, unit["unit"], run, [alert_id for request in requests for alert_id in request["alert_ids"]])
    return stream.getvalue()


def _listed(alert_ids: list[int]) -> str:
    return ", ".join(map(str, sorted(alert_ids)))


def _response(book: Workbook, unit: Row, run: Row, requests: Sequence[Row]) -> None:
    sheet = book.add_worksheet(form.RESPONSE_SHEET)
    text, answer = book.add_format(_TEXT), book.add_format(_ANSWER)
    for column, width in enumerate((10, 56, 61)):
        sheet.set_column(column, column, width)
    title = f"Response from {unit_words(unit['unit'], unit['name'])}" + (f" ({run['label']})" if run["label"] else "")
    _banner(book, sheet, 0, title, {"bold": True, "font_size": 14})
    _banner(book, sheet, 1, _INSTRUCTIONS if requests else "There is no open alert.", {})
    sheet.write_row(2, 0, form.HEADER, book.add_format(_HEADING))
    row = 3
    for request in requests:
        _banner(book, sheet, row, _summary(request), {"bold": True, "bg_color": "#e3e8ee"})
        for question in form.QUESTIONS:
            row += 1
            sheet.set_row(row, 64 if question in (form.NOTE, form.ACTION) else 32)
            _write_text(sheet, row, 0, _listed(request["alert_ids"]), text)
            _write_text(sheet, row, 1, question.text, text)
            sheet.write_blank(row, 2, None, answer)
            if question.choices:
                sheet.data_validation(row, 2, row, 2, {"validate": "list", "source": list(question.choices)})
        row += 1
    sheet.protect(options={"format_rows": True, "format_columns": True})  # Against slips, so with no password.
    sheet.set_paper(9)  # A4
    sheet.fit_to_pages(1, 0)


def _summary(request: Row) -> str:
    alert, *related = request["alerts"]
    about = alert["about"]
    lines = [
        f"Alert {alert['alert_id']}: {about['title']}, {unit_words(alert['unit'], alert['name'])}",
        " ".join(["There is a possible data problem."] * alert["check_data_first"] + request["questions"]),
        _one_problem(request["alerts"])
        if related
        else f"{alert['direction'].capitalize()} than expected: "
        f"{counted(alert['observed'], about['event_name'])} where {alert['expected']:,.1f} were expected from "
        f"{expected_from(alert)}, in "
        f"{counted(alert['cases'], 'cases')} from {day(alert['from_date'])} to {day(alert['to_date'])}.",
        alert["reason"],
        _what_is_listed(request["alerts"], request["to_review"]),
        request["response"],
        f"Please respond by {day(request['due_on'])}.",
    ]
    return "\n".join(filter(None, lines))


def _one_problem(alerts: list[Row]) -> str:
    first, last = min(alert["from_date"] for alert in alerts), max(alert["to_date"] for alert in alerts)
    return (
        f"Results were {alerts[0]['direction']} than expected at times from {day(first)} to {day(last)}. "
        f"One response covers all of these alerts: {_listed([alert['alert_id'] for alert in alerts])}."
    )


def _what_is_listed(alerts: list[Row], cases: int) -> str | None:
    charted = [alert for alert in alerts if "to_review" in alert]
    if not charted:
        return None
    if alerts[0]["direction"] == "worse":
        events = alerts[0]["about"]["event_name"]
        return f"The sheet Cases lists all the {events} of those times, which may not be the months in the letter."
    is_whole = all(len(alert["to_review"]) == alert["telling"] for alert in charted)
    chosen = "all" if is_whole else "those with the highest expected risk among"
    return f"The sheet Cases lists {counted(cases, 'cases')}: {chosen} the ones that went well."


def _banner(book: Workbook, sheet: Worksheet, row: int, words: str, look: Row) -> None:
    """Text across the sheet. No spreadsheet fits a merged cell's height to its text, so that is estimated."""
    style, size = book.add_format(_TEXT | look), look.get("font_size", 11)
    sheet.merge_range(row, 0, row, len(form.HEADER) - 1, "", style)
    _write_text(sheet, row, 0, words, style)
    sheet.set_row(row, 6 + 1.4 * size * sum(1 + len(line) * size // 1300 for line in words.splitlines()))


def _cases(book: Workbook, cases: list[Row]) -> None:
    sheet = book.add_worksheet(form.CASES_SHEET)
    names = [name for name in form.CASE_HEADINGS if any(case.get(name) is not None for case in cases)]
    text, dated, risk = (book.add_format({"num_format": shown}) for shown in ("@", "yyyy-mm-dd", "0.0%"))
    sheet.write_row(0, 0, [form.CASE_HEADINGS[name] for name in names], book.add_format(_HEADING))
    for row, case in enumerate(cases, 1):
        for column, value in enumerate(map(case.get, names)):
            if isinstance(value, str):
                _write_text(sheet, row, column, value, text)
            elif isinstance(value, date):
                sheet.write_datetime(row, column, value, dated)
            elif value is not None:
                sheet.write_number(row, column, value, risk if isinstance(value, float) else None)
    for column, name in enumerate(names):
        sheet.set_column(column, column, min(50, 4 + max(len(form.CASE_HEADINGS[name]), len(str(cases[0].get(name))))))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(cases), len(names) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})  # Or Excel offers to drop the leading zeros.


def _about(book: Workbook, unit: str, run: Row, alert_ids: list[int]) -> None:
    sheet, text = book.add_worksheet(form.ABOUT_SHEET), book.add_format(_TEXT)
    project = form.project_key(run)
    values = (unit, str(run["run_id"]), _listed(alert_ids), project, form.workbook_key(project, unit, alert_ids))
    for row, (name, value) in enumerate(zip(form.ABOUT, values, strict=True)):
        _write_text(sheet, row, 0, name, text)
        _write_text(sheet, row, 1, value, text)
    _write_text(
        sheet, len(values) + 1, 0, "This sheet ties your answers to their alerts. Please leave it as it is.", text
    )
    sheet.set_column(0, 1, 30)
    sheet.protect()


def _write_text(sheet: Worksheet, row: int, column: int, text: str, style: Format) -> None:
    if text.startswith("<r>"):  # XlsxWriter would take it for rich text that is already XML.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)
