"""What the writer and the reader of a workbook agree on. Workbooks stay out for months, so reword no question."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from vladdb.results.records import Row

RESPONSE_SHEET, CASES_SHEET, ABOUT_SHEET = "Response", "Cases", "About"
HEADER = ("Alert", "Question", "Answer")
ABOUT = ("Sent to", "Run", "Alerts", "Project key", "Workbook key")
CASE_HEADINGS = {
    "alert_id": "Alert",
    "alert_ids": "Alerts",
    "episode_id": "Episode",
    "discharged": "Discharged",
    "name": "Treated by",
    "title": "Indicator",
    "case_number": "Case on its chart",
    "observed": "Had the event (1) or not (0)",
    "expected": "Expected risk",
    "diagnosis_group": "Diagnosis group",
    "risk_factors": "Main risk factors",
}
SENT_HEADINGS = {*CASE_HEADINGS.values(), "Unit"}
"""Any other column holds the hospital's own notes. Workbooks from release 1.2.0 and before have the heading Unit."""


@dataclass(frozen=True)
class Question:
    text: str
    choices: tuple[str, ...] = ()
    """Its drop-down list. With none, it takes any text."""


YES, PARTLY, NO = "Yes", "Partly", "No"
# The pyramid of investigation from its base up, by the finding that each step gives.
PYRAMID = {
    finding: Question(text, (YES, PARTLY, NO))
    for finding, text in {
        "data": "1. Data: is the alert explained by how episodes were recorded or coded?",
        "case_mix": "2. Case mix: is it explained by patients who differ in a way that the risk model cannot see?",
        "resources": "3. Resources: is it explained by beds, staffing or equipment?",
        "process": "4. Process of care: is it explained by how patients were assessed or treated?",
        "staff": "5. Staff: is it explained by the practice of particular people?",
    }.items()
}
STATUSES = {"Still investigating": "investigating", "Finished": "closed"}
NOTE = Question("What did you find?")
ACTION = Question("What action will be taken, by whom and by when?")
STATUS = Question("Is your review finished?", tuple(STATUSES))
AUTHOR = Question("Your name and role")
QUESTIONS = (*PYRAMID.values(), NOTE, ACTION, STATUS, AUTHOR)


def project_key(run: Row) -> str:
    """No two builds start together and take the same time, so a run's record tells its project from any other."""
    return _key(run["run_id"], run["started_at"], run["seconds"], run["definitions_hash"])


def workbook_key(project: str, unit: str, alert_ids: Iterable[int]) -> str:
    """Shows a slip in the About sheet. It is no signature: anyone could work it out."""
    return _key(project, unit.strip(), *sorted(alert_ids))


def _key(*parts: object) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return "K" + hashlib.sha256("|".join(map(str, parts)).encode()).hexdigest()[:16]
