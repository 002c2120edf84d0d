"""What the front page says: what all share, what changed, whom to look at first, and then the rest."""

from vladdb.commands.changes import said_once
from vladdb.paths import SQL
from vladdb.report.contents import QUERIES, Contents
from vladdb.report.shared import shared_values
from vladdb.results.records import Row, grouped, rows


def overview_values(contents: Contents) -> Row:
    charts = [chart for (key, _), chart in contents.charts.items() if not contents.indicators[key]["parent_indicator"]]
    by_unit = grouped(charts, "unit_type", "unit")
    by_name = sorted(by_unit, key=lambda unit: (unit[0], by_unit[unit][0]["name"].lower(), unit[1]))
    return _changes(contents) | {
        "shared": shared_values(contents),
        "priorities": _to_look_at(contents),
        "detection": rows(contents.results, QUERIES / "detection.sql"),
        "not_comparable": [row for row in contents.priorities if not row["comparable"]],
        "charts": charts,
        "by_unit": by_unit,
        "by_name": {unit: place for place, unit in enumerate(by_name)},
        "limits": rows(contents.results, QUERIES / "limits.sql"),
    }


def _to_look_at(contents: Contents) -> dict[tuple[str, str], list[Row]]:
    """By kind of event and of unit, those with an open worse alert or an excess that would not be printed as none."""
    listed = (
        row for row in contents.priorities if row["open_alerts"] or (row["comparable"] and (row["excess"] or 0) >= 0.05)
    )
    return grouped(listed, "event_name", "unit_type")


def _changes(contents: Contents) -> Row:
    """All is new in a first run, so its changes are only counted. An overdue response is shown until it comes."""
    [first] = rows(contents.results, "select min(run_id) as run_id from runs")
    waiting = contents.placed(SQL / "queries" / "unacknowledged.sql", today=contents.today)
    worse = [row for row in contents.alerts if row["is_charted"] and row["direction"] == "worse"]
    followed_up = [
        (row, after) for row in worse if (after := contents.since_closed.get(row["alert_id"], {})).get("cases")
    ]
    return {
        "is_first_run": contents.run["run_id"] == first["run_id"],
        "first_changes": [row for row in waiting if row["run_id"] == first["run_id"]],
        "changes": said_once(row for row in waiting if row["kind"] != "fell_due" and row["run_id"] != first["run_id"]),
        "followed_up": sorted(followed_up, key=lambda pair: pair[1]["closed_on"], reverse=True),
        "alerts_by_id": {row["alert_id"]: row for row in contents.alerts},
    }
