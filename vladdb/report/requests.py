"""What a letter asks: one response for each set of a unit's alerts that share a lead alert."""

from datetime import date

from vladdb.results.records import Row, grouped


def requests(alerts: list[Row], due_on: date, behind_verdicts: set[int]) -> list[Row]:
    """Those behind the unit's verdicts come first. `due_on` is for those whose alerts have no date yet."""

    def gravest_first(request: Row) -> tuple[object, ...]:
        lead = request["alerts"][0]
        gap = max(abs(alert["observed"] - alert["expected"]) for alert in request["alerts"])
        return (
            behind_verdicts.isdisjoint(request["alert_ids"]),
            lead["direction"] != "worse",
            not lead["is_current"],
            -gap,
        )

    return sorted(
        (_request(related, due_on) for related in grouped(alerts, "lead_alert_id").values()), key=gravest_first
    )


def cases_to_review(asked: list[Row]) -> list[Row]:
    """Each episode once, with all the alerts that list it."""
    cases: dict[str, Row] = {}
    for alert in (alert for request in asked for alert in request["alerts"]):
        for case in alert.get("to_review", []):
            listed = cases.setdefault(case["episode_id"], case | {"title": alert["about"]["title"], "alert_ids": []})
            listed["alert_ids"].append(alert["alert_id"])
    return list(cases.values())


def _request(related: list[Row], due_on: date) -> Row:
    alerts = sorted(related, key=lambda alert: alert["alert_id"] != alert["lead_alert_id"])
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
