"""Writes a unit's workbook, and an alert's cases. Text is written as text, so 0098298 and =1+1 stay as they are."""

import io
from collections.abc import Sequence
from datetime import date

from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from vladdb.charts.words import counted, day, expected_from, unit_words
from vladdb.responses import form
from vladdb.results.records import Row

_TEXT: Row = {"num_format": "@", "text_wrap": True, "valign": "top"}
_HEADING: Row = _TEXT | {"bold": True, "bg_color": "#1c2530", "font_color": "white"}
_ANSWER: Row = _TEXT | {"locked": False, "bg_color": "#fff9e5", "border": 1, "border_color": "#c9d1da"}
_INSTRUCTIONS = (
    "An alert is a prompt to review, never a verdict. Each has a sheet of its cases, least expected first. Answer in "
    "the yellow cells, working from step 1 towards step 5, and name no patient. Leave an alert blank to answer it "
    "later. Then save this file and send it back."
)


def cases_workbook(alert: Row) -> bytes:
    stream = io.BytesIO()
    with Workbook(stream, {"in_memory": True}) as book:
        _cases(book, alert)
    return stream.getvalue()


def unit_workbook(unit: Row, run: Row, alerts: Sequence[Row]) -> bytes:
    """Each alert has its indicator's row as `about`, and its cases as `window` if it is still charted."""
    stream = io.BytesIO()
    with Workbook(stream, {"in_memory": True}) as book:
        _response(book, unit, run, alerts)
        for alert in alerts:
            if "window" in alert:
                _cases(book, alert)
        _about(book, unit["unit"], run, [alert["alert_id"] for alert in alerts])
    return stream.getvalue()


def _response(book: Workbook, unit: Row, run: Row, alerts: Sequence[Row]) -> None:
    sheet = book.add_worksheet(form.RESPONSE_SHEET)
    text, answer = book.add_format(_TEXT), book.add_format(_ANSWER)
    for column, width in enumerate((7, 56, 64)):
        sheet.set_column(column, column, width)
    title = f"Response from {unit_words(unit['unit'], unit['name'])}" + (f" ({run['label']})" if run["label"] else "")
    _banner(book, sheet, 0, title, {"bold": True, "font_size": 14})
    _banner(book, sheet, 1, _INSTRUCTIONS if alerts else "This unit has no active alert.", {})
    sheet.write_row(2, 0, form.HEADER, book.add_format(_HEADING))
    row = 3
    for alert in alerts:
        _banner(book, sheet, row, _summary(alert), {"bold": True, "bg_color": "#e3e8ee"})
        for question in form.QUESTIONS:
            row += 1
            sheet.set_row(row, 64 if question in (form.NOTE, form.ACTION) else 32)
            _write_text(sheet, row, 0, str(alert["alert_id"]), text)
            _write_text(sheet, row, 1, question.text, text)
            sheet.write_blank(row, 2, None, answer)
            if question.choices:
                sheet.data_validation(row, 2, row, 2, {"validate": "list", "source": list(question.choices)})
        row += 1
    sheet.protect(options={"format_rows": True, "format_columns": True})  # Against slips, so with no password.
    sheet.set_paper(9)  # A4
    sheet.fit_to_pages(1, 0)


def _summary(alert: Row) -> str:
    about = alert["about"]
    lines = [
        f"Alert {alert['alert_id']}: {about['title']}, {unit_words(alert['unit'], alert['name'])}",
        f"{alert['direction'].capitalize()} than expected, level {alert['level']}: "
        f"{counted(alert['observed'], about['event_name'])} where {alert['expected']:,.1f} were expected from "
        f"{expected_from(alert)}, in "
        f"{counted(alert['cases'], 'cases')} from {day(alert['from_date'])} to {day(alert['to_date'])}.",
        "Check the data first: how episodes were recorded could explain it." if alert["check_data_first"] else "",
        alert["reason"] or "",
    ]
    if alert["review_status"] == "closed":
        lines.append("It is closed, and needs no answer.")
    else:
        lines += [alert["response"], f"Please answer by {day(alert['due_on'])}." if alert["due_on"] else ""]
    return "\n".join(filter(None, lines))


def _banner(book: Workbook, sheet: Worksheet, row: int, words: str, look: Row) -> None:
    """Text across the sheet. No spreadsheet fits a merged cell's height to its text, so that is estimated."""
    style, size = book.add_format(_TEXT | look), look.get("font_size", 11)
    sheet.merge_range(row, 0, row, len(form.HEADER) - 1, "", style)
    _write_text(sheet, row, 0, words, style)
    sheet.set_row(row, 6 + 1.4 * size * sum(1 + len(line) * size // 1300 for line in words.splitlines()))


def _cases(book: Workbook, alert: Row) -> None:
    sheet, cases = book.add_worksheet(f"Alert {alert['alert_id']} cases"), alert["window"]
    text, dated, risk = (book.add_format({"num_format": shown}) for shown in ("@", "yyyy-mm-dd", "0.0%"))
    sheet.write_row(0, 0, list(cases[0]), book.add_format(_HEADING))
    for row, case in enumerate(cases, 1):
        for column, value in enumerate(case.values()):
            if isinstance(value, str):
                _write_text(sheet, row, column, value, text)
            elif isinstance(value, date):
                sheet.write_datetime(row, column, value, dated)
            elif value is not None:
                sheet.write_number(row, column, value, risk if isinstance(value, float) else None)
    for column, (name, value) in enumerate(cases[0].items()):
        sheet.set_column(column, column, min(50, 4 + max(len(name), len(str(value)))))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(cases), len(cases[0]) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})  # Or Excel offers to drop the leading zeros.


def _about(book: Workbook, unit: str, run: Row, alert_ids: list[int]) -> None:
    sheet, text = book.add_worksheet(form.ABOUT_SHEET), book.add_format(_TEXT)
    project = form.project_key(run)
    listed = ", ".join(map(str, sorted(alert_ids)))
    values = (unit, str(run["run_id"]), listed, project, form.workbook_key(project, unit, alert_ids))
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
