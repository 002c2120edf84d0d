"""What the site and a unit's file both say: the run, the indicators, and each VLAD with its alerts."""

import json
from collections.abc import Callable, Iterator
from datetime import date
from functools import cache
from pathlib import Path

from vladdb.charts import curves, trends
from vladdb.charts.figure import Figure
from vladdb.charts.reading import NothingToDrawError
from vladdb.charts.words import noun, title_words
from vladdb.errors import VladdbError
from vladdb.report.all_cases import packed_cases
from vladdb.report.homes import Homes
from vladdb.report.patients import Patients, factor_words
from vladdb.report.requests import problems
from vladdb.report.sketch import window_sketch
from vladdb.results import Results
from vladdb.results.records import Row, base_indicator, batches, from_project, grouped, rows

QUERIES = Path(__file__).with_name("queries")
MOST_SURVIVORS_OF_ALL_DIAGNOSES = 100  # A better alert on all diagnoses can hold thousands of cases with no event.


class Contents:
    """The small result tables, read once and arranged for look-up."""

    def __init__(self, results: Results) -> None:
        if not from_project(results):
            raise VladdbError("The results of vladdb.monitor have no report. For one, build a project.")
        self.results = results
        [self.run] = rows(results, "from runs order by run_id desc limit 1")
        self.indicators = {
            row["indicator"]: row | {"settings": json.loads(row["definition"]), "title": title_words(row)}
            for row in rows(results, "from indicators order by title, indicator")
        }
        self.defined = [about for about in self.indicators.values() if not about["parent_indicator"]]
        """The indicators of vladdb.toml, without their diagnosis groups."""
        nouns = sorted({noun(about) for about in self.defined}, key=lambda word: (word != "hospital", word))
        self.kind, self.kinds = " or ".join(nouns), " and ".join(f"{word}s" for word in nouns)
        """What is monitored, as in "hospital or ward" and "hospitals and wards"."""
        self.homes = Homes(results)
        self.patients = Patients(results)
        self.charts = {(row["indicator"], row["unit"]): row for row in self.placed(QUERIES / "charts.sql")}
        signalled = (row for row in self.charts.values() if row["status"] in ("worse", "better"))
        self.group_charts = grouped(
            (row | {"whole": self.indicators[row["indicator"]]["parent_indicator"]} for row in signalled),
            "whole",
            "unit",
        )
        """The charts by diagnosis group that have signalled, under the key of their unit's whole chart."""
        self.effects = {(row["indicator"], row["unit"]): row for row in rows(results, "from unit_effects")}
        self.priorities = self.placed(QUERIES / "priorities.sql")
        self.verdicts = grouped(self.priorities, "unit_type", "unit")
        self.checks = grouped(rows(results, "from unit_checks"), "indicator", "unit")
        self.today = date.today()
        self.alerts = self.placed(QUERIES / "alerts/alerts.sql", today=self.today)
        by_audience = grouped(self.placed("from data_quality order by unit is not null, finding_id"), "audience")
        self.findings, self.analyst_notes = by_audience.get("reader", []), by_audience.get("analyst", [])
        self.unit_caveats = grouped(self.placed("from unit_doubts order by all"), "indicator", "unit")
        self.alert_caveats = grouped(rows(results, "from alert_doubts order by doubt"), "alert_id")
        self.reviews = grouped(rows(results, "from reviews order by review_id"), "alert_id")
        self.since_closed = {row["alert_id"]: row for row in rows(results, QUERIES / "alerts/since_closed.sql")}
        self._trends = cache(lambda key: trends.trends(results, self.indicators[key]))
        self._context = grouped(rows(results, QUERIES / "alerts/context.sql"), "alert_id")
        self._history = grouped(rows(results, "from alert_history order by run_id, change"), "alert_id")
        self._limits = grouped(rows(results, QUERIES / "unit_limits.sql"), "indicator", "unit")
        self._sensitivity = grouped(
            rows(results, "from sensitivity order by variation"), "indicator", "unit", "direction"
        )

    def placed(self, query: str | Path, **parameters: object) -> list[Row]:
        """The rows of a query about units, each with its unit's name and page."""
        return self.homes.placed(rows(self.results, query, **parameters))

    def title(self, indicator: str) -> str:
        """A past alert's indicator may be gone."""
        return str(self.indicators.get(indicator, {}).get("title", indicator))

    def group_title(self, indicator: str) -> str:
        return self.title(indicator).removeprefix(self.title(base_indicator(indicator))).lstrip(":, ")

    def subject(self, indicator: str) -> str:
        """What an indicator is about, for a reader who does not know that its diagnosis groups have charts."""
        is_group = self.indicators.get(indicator, {}).get("parent_indicator")
        return f"Patients with the diagnosis “{self.group_title(indicator)}”" if is_group else self.title(indicator)

    def group_chart(self, group: Row, unit: str) -> Row | None:
        """A diagnosis group has a chart in the report once it has had an alert."""
        return self.charts.get((f"{group['indicator']}/{group['diagnosis_group']}", unit))

    def events(self, indicator: str) -> str:
        return str(self.indicators.get(indicator, {}).get("event_name", "events"))

    def caveats(self) -> list[Row]:
        """Every possible data problem that explains an alert or a comparison. Those of worse alerts come first."""
        flagged = (alert for alert in self.alerts if alert["is_current"] and alert["check_data_first"])
        of_alerts = [alert | {"message": alert["check_data_reason"]} for alert in flagged]
        of_alerts.sort(key=lambda alert: alert["direction"] != "worse")
        return of_alerts + [caveat | {"alert_id": None} for own in self.unit_caveats.values() for caveat in own]

    def trend(self, indicator: str, unit: str) -> Figure | None:
        """A unit has one if it has a figure. A diagnosis group has neither."""
        return self._trends(indicator).get(unit) if (indicator, unit) in self.effects else None

    def patients_of(self, about: Row, unit: str) -> Row:
        return self.patients.of(about, unit)

    def vlads(self, units: list[str] | None = None) -> Iterator[Row]:
        """All that is said about each VLAD of these units, or of all."""
        cases = self._review_cases("signal", units)
        for key, charts in grouped(self.charts.values(), "indicator").items():
            if codes := [chart["unit"] for chart in charts if units is None or chart["unit"] in units]:
                yield from self._vlads(self.indicators[key], codes, cases)

    def excess_alerts(self, units: list[str] | None = None) -> list[Row]:
        """The current alerts for an excess at these units, or at all, each with its cases to review."""
        cases = self._review_cases("excess", units)
        return [self._investigated(row, cases[row["alert_id"]]) for row in self.alerts if row["alert_id"] in cases]

    def _review_cases(self, kind: str, units: list[str] | None) -> dict[int, list[Row]]:
        capped = [key for key, about in self.indicators.items() if about["settings"]["risk"].get("by_diagnosis")]
        chosen = {"kind": kind, "units": units, "capped": capped, "most": MOST_SURVIVORS_OF_ALL_DIAGNOSES}
        return dict(batches(self.results, QUERIES / "alerts/review_cases.sql", "alert_id", **chosen))

    def _vlads(self, indicator: Row, units: list[str], cases: dict[int, list[Row]]) -> Iterator[Row]:
        key, parent = indicator["indicator"], indicator["parent_indicator"] or indicator["indicator"]
        findings, by_chart = grouped(self.findings, "indicator", "unit"), grouped(self.alerts, "indicator", "unit")
        all_cases = packed_cases(self.results, indicator, units)
        for code, datasets in curves.series(self.results, indicator, units):
            chart, alerts = self.charts[key, code], by_chart.get((key, code), [])
            concerned = dict.fromkeys([(parent, code), (parent, chart["hospital"]), (None, chart["hospital"])])
            about = curves.of_chart(indicator, chart)
            current = [self._investigated(row, cases.get(row["alert_id"], [])) for row in alerts if row["is_charted"]]
            yield chart | {
                "about": about,
                "datasets": datasets,
                "all_cases": all_cases.get(code),
                "trend": self.trend(key, code),
                "notes": curves.reading(about, datasets),
                "caveats": self.unit_caveats.get((key, code), []),
                "limits": self._limits.get((key, code), []),
                "findings": [found for place in concerned if place[1] for found in findings.get(place, [])],
                "alerts": current,
                "problems": [
                    [first | {"sketch": window_sketch(datasets["cases"], first)}, *rest]
                    for first, *rest in problems(current)
                ],
                "past_alerts": [row for row in alerts if not row["is_current"] and row["kind"] == "signal"],
            }

    def _investigated(self, alert: Row, cases: list[Row]) -> Row:
        about, is_worse = self.indicators[alert["indicator"]], alert["direction"] == "worse"
        cases = [case | {"risk_factors": factor_words(case["risk_factors"], about)} for case in cases]
        if not about["settings"]["risk"].get("by_diagnosis"):
            cases = [{name: value for name, value in case.items() if name != "diagnosis_group"} for case in cases]
        return alert | {
            "context": self._context.get(alert["alert_id"], []),
            "caveats": self.alert_caveats.get(alert["alert_id"], []),
            "since_closed": self.since_closed.get(alert["alert_id"]),
            "history": self._history.get(alert["alert_id"], []),
            "sensitivity": self._sensitivity.get((alert["indicator"], alert["unit"], alert["direction"]), []),
            "window": cases,
            "is_explained": "expected" not in about["settings"]["risk"],
            "groups": self.patients.alert_groups.get(alert["alert_id"], []),
            "telling": alert["observed"] if is_worse else alert["cases"] - alert["observed"],
            "to_review": [case for case in cases if case["observed"] == is_worse],
        }

    def figure(self, draw: Callable[..., Figure], indicator: Row, *choices: object) -> Figure | None:
        try:
            return draw(self.results, indicator, *choices)
        except NothingToDrawError:
            return None
