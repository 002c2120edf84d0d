"""What the site and a unit's file both say: the run, the indicators, and each VLAD with its alerts."""

from __future__ import annotations

import io
import json
from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from vladdb.charts import curves
from vladdb.charts.figure import Figure
from vladdb.charts.reading import NothingToDrawError
from vladdb.errors import VladdbError
from vladdb.records import Row, batches, from_project, grouped, rows
from vladdb.report.homes import Homes
from vladdb.report.sketch import window_sketch
from vladdb.text import write_csv

if TYPE_CHECKING:
    from vladdb.results import Results

QUERIES = Path(__file__).with_name("queries")


class Contents:
    """The small result tables, read once and arranged for look-up."""

    def __init__(self, results: Results) -> None:
        if not from_project(results):
            raise VladdbError("The results of vladdb.monitor have no report. For one, build a project.")
        self.results = results
        [self.run] = rows(results, "from runs order by run_id desc limit 1")
        self.indicators = {
            row["indicator"]: row | {"settings": json.loads(row["definition"])}
            for row in rows(results, "from indicators order by title, indicator")
        }
        self.homes = Homes(results)
        self.charts = {(row["indicator"], row["unit"]): row for row in self.placed(QUERIES / "charts.sql")}
        self.effects = {(row["indicator"], row["unit"]): row for row in rows(results, "from unit_effects")}
        self.priorities = self.placed(QUERIES / "priorities.sql")
        self.today = date.today()
        self.alerts = self.placed(QUERIES / "alerts.sql", today=self.today)
        by_audience = grouped(self.placed("from data_quality order by unit is not null, finding_id"), "audience")
        self.findings, self.analyst_notes = by_audience.get("reader", []), by_audience.get("analyst", [])
        self.unit_doubts = grouped(self.placed("from unit_doubts order by all"), "indicator", "unit")
        self.alert_doubts = grouped(rows(results, "from alert_doubts order by doubt"), "alert_id")
        self.reviews = grouped(rows(results, "from reviews order by review_id"), "alert_id")
        self._context = grouped(rows(results, QUERIES / "context.sql"), "alert_id")
        self._history = grouped(rows(results, "from alert_history order by run_id, change"), "alert_id")
        self._limits = grouped(rows(results, "from unit_limits order by direction desc, level"), "indicator", "unit")
        self._sensitivity = grouped(
            rows(results, "from sensitivity order by variation"), "indicator", "unit", "direction"
        )

    def placed(self, query: str | Path, **parameters: object) -> list[Row]:
        """The rows of a query about units, each with its unit's name and page."""
        return self.homes.placed(rows(self.results, query, **parameters))

    def title(self, indicator: str) -> str:
        """A past alert's indicator may be gone."""
        return str(self.indicators.get(indicator, {}).get("title", indicator))

    def vlads(self, indicator: Row, unit: str | None = None) -> Iterator[Row]:
        """All that is said about one unit's VLAD, or about each unit's in turn."""
        key = indicator["indicator"]
        findings, by_chart = grouped(self.findings, "indicator", "unit"), grouped(self.alerts, "indicator", "unit")
        cases = dict(batches(self.results, QUERIES / "review_cases.sql", "alert_id", indicator=key, unit=unit))
        for code, datasets in curves.series(self.results, key, unit):
            chart, alerts = self.charts[key, code], by_chart.get((key, code), [])
            concerned = dict.fromkeys([(key, code), (key, chart["hospital"]), (None, chart["hospital"])])
            yield chart | {
                "about": indicator,
                "datasets": datasets,
                "effect": self.effects.get((key, code)),
                "notes": curves.reading(indicator, datasets),
                "doubts": self.unit_doubts.get((key, code), []),
                "limits": self._limits.get((key, code), []),
                "findings": [found for place in concerned if place[1] for found in findings.get(place, [])],
                "alerts": [
                    self._investigated(row, cases[row["alert_id"]]) | {"sketch": window_sketch(datasets["cases"], row)}
                    for row in alerts
                    if row["is_charted"]
                ],
                "past_alerts": [row for row in alerts if not row["is_charted"]],
            }

    def _investigated(self, alert: Row, cases: list[Row]) -> Row:
        telling = [case for case in cases if case["observed"] == (alert["direction"] == "worse")]
        sheet = io.StringIO()
        write_csv(sheet, list(cases[0]), (list(case.values()) for case in cases))
        return alert | {
            "context": self._context.get(alert["alert_id"], []),
            "doubts": self.alert_doubts.get(alert["alert_id"], []),
            "history": self._history.get(alert["alert_id"], []),
            "sensitivity": self._sensitivity.get((alert["indicator"], alert["unit"], alert["direction"]), []),
            "window": cases,
            "telling": len(telling),
            "listed": telling[: curves.LEAST_EXPECTED],
            # Without the byte order mark, Excel garbles accents.
            "csv": sheet.getvalue().encode("utf-8-sig"),
        }

    def figure(self, draw: Callable[..., Figure], indicator: Row, *choices: object) -> Figure | None:
        try:
            return draw(self.results, indicator, *choices)
        except NothingToDrawError:
            return None
