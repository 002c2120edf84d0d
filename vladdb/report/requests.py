"""What a letter asks: one response for each set of a unit's related alerts."""

from datetime import date

from vladdb.report.questions import questions
from vladdb.report.verdicts import leading_first, verdict
from vladdb.results.records import Row


def requests(alerts: list[Row], due_on: date) -> list[Row]:
    """The worst first. `due_on` is for those whose alerts have no date yet."""
    return sorted((_request(leading_first(related), due_on) for related in _related(alerts)), key=_gravest_first)


def cases_to_review(asked: list[Row]) -> list[Row]:
    """Each episode once, with all the alerts that list it."""
    cases: dict[str, Row] = {}
    for alert in (alert for request in asked for alert in request["alerts"]):
        for case in alert.get("to_review", []):
            listed = cases.setdefault(case["episode_id"], case | {"title": alert["about"]["title"], "alert_ids": []})
            listed["alert_ids"].append(alert["alert_id"])
    return list(cases.values())


def _related(alerts: list[Row]) -> list[list[Row]]:
    """Alerts in one direction are related if they are on one chart, or share a case to review."""
    sets: list[tuple[list[Row], set[object]]] = []
    for alert in alerts:
        links = [(alert["indicator"], alert["unit"]), *(case["episode_id"] for case in alert.get("to_review", []))]
        members = [alert]
        shared: set[object] = {(alert["direction"], alert["about"]["event_name"], link) for link in links}
        for earlier in [each for each in sets if not shared.isdisjoint(each[1])]:
            sets.remove(earlier)
            members += earlier[0]
            shared |= earlier[1]
        sets.append((members, shared))
    return [members for members, _ in sets]


def _gravest_first(request: Row) -> tuple[object, ...]:
    leading, gap = request["alerts"][0], max(abs(alert["observed"] - alert["expected"]) for alert in request["alerts"])
    return leading["direction"] != "worse", not leading["is_charted"], verdict(leading) != "changed", -gap


def _request(alerts: list[Row], due_on: date) -> Row:
    # A flaw in the records is no reason to call in the executive.
    highest = max(alerts, key=lambda alert: (not alert["check_data_first"], alert["level"]))
    return {
        "alerts": alerts,
        "alert_ids": sorted(alert["alert_id"] for alert in alerts),
        "questions": questions(doubt for alert in alerts for doubt in alert.get("marking", [])),
        "to_review": len({case["episode_id"] for alert in alerts for case in alert.get("to_review", [])}),
        "response": highest["response"],
        "due_on": min((alert["due_on"] for alert in alerts if alert["due_on"]), default=due_on),
    }
