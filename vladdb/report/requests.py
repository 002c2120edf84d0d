"""Alerts that share a lead alert are one problem, which is shown once and takes one response."""

from datetime import date
from math import inf

from vladdb.results.records import Row


def problems(alerts: list[Row]) -> list[list[Row]]:
    """Each problem's alerts, with its lead alert first. Those that ended in different ways are kept apart."""
    related: dict[object, list[Row]] = {}
    for alert in alerts:
        ending = None if alert["is_open"] else (alert["state"], alert["reason"], alert["finding"])
        related.setdefault((alert["lead_alert_id"], ending), []).append(alert)
    return [sorted(each, key=lambda alert: alert["alert_id"] != alert["lead_alert_id"]) for each in related.values()]


def merged_cases(alerts: list[Row]) -> Row:
    """The first of a chart's related alerts, with the cases of them all."""
    merged = {
        name: _least_expected_first([case for alert in alerts for case in alert[name]], alerts[0]["direction"])
        for name in ("window", "to_review")
    }
    return alerts[0] | merged | {"telling": sum(alert["telling"] for alert in alerts)}


def _least_expected_first(cases: list[Row], direction: str) -> list[Row]:
    return sorted(cases, key=lambda case: (case["expected"] - case["observed"]) * (1 if direction == "worse" else -1))


def requests(alerts: list[Row], due_on: date, behind_verdicts: list[int]) -> list[Row]:
    """Those behind the unit's verdicts come first. `due_on` is for those whose alerts have no date yet."""

    def gravest_first(request: Row) -> tuple[object, ...]:
        lead = request["alerts"][0]
        gap = max(abs(alert["observed"] - alert["expected"]) for alert in request["alerts"])
        return (
            min((behind_verdicts.index(one) for one in request["alert_ids"] if one in behind_verdicts), default=inf),
            lead["direction"] != "worse",
            not lead["is_current"],
            -gap,
        )

    asked = sorted((_request(related, due_on) for related in problems(alerts)), key=gravest_first)
    leading = set(behind_verdicts[:1])
    return [request | {"is_behind_verdict": not leading.isdisjoint(request["alert_ids"])} for request in asked]


def cases_to_review(asked: list[Row]) -> list[Row]:
    """Each episode once, with all the alerts that list it. Events come first, and the least expected at the top."""
    cases: dict[str, Row] = {}
    for alert in (alert for request in asked for alert in request["alerts"]):
        for case in alert.get("to_review", []):
            listed = cases.setdefault(case["episode_id"], case | {"title": alert["about"]["title"], "alert_ids": []})
            listed["alert_ids"].append(alert["alert_id"])
    return sorted(cases.values(), key=lambda case: (-case["observed"], -abs(case["observed"] - case["expected"])))


def _request(alerts: list[Row], due_on: date) -> Row:
    # A flaw in the records is no reason to call in the executive.
    highest = max(alerts, key=lambda alert: (not alert["check_data_first"], alert["level"]))
    return {
        "alerts": alerts,
        "alert_ids": sorted(alert["alert_id"] for alert in alerts),
        "questions": list(dict.fromkeys(alert["question"] for alert in alerts if alert["question"])),
        "to_review": len({case["episode_id"] for alert in alerts for case in alert.get("to_review", [])}),
        "response": highest["response"],
        "due_on": min((alert["due_on"] for alert in alerts if alert["due_on"]), default=due_on),
    }
