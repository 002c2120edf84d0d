"""One self-contained file for a unit and its wards, which quotes only what that unit itself wrote or recorded."""

import copy
import os
from datetime import timedelta
from functools import cache
from pathlib import Path

from vladdb.charts import comparison, plain
from vladdb.charts.bundle import vega_script
from vladdb.charts.files import write_file
from vladdb.charts.reading import QUERIES as CHART_QUERIES
from vladdb.charts.words import expected_from, noun
from vladdb.definitions.project import load
from vladdb.definitions.schema import Responses
from vladdb.errors import check_unit
from vladdb.report import names
from vladdb.report.contents import QUERIES, Contents
from vladdb.report.rendering import STATIC, render, shared_layouts
from vladdb.report.requests import cases_to_review, requests
from vladdb.responses.writing import unit_workbook
from vladdb.results import Results
from vladdb.results.records import Row, grouped, rows
from vladdb.store import written

_NOTHING_BEHIND: Row = dict.fromkeys(["about", "source", "alert", "chart", "patients"])


def write_unit_file(results: Results, unit: str, folder: str | os.PathLike[str]) -> Path:
    """Write the unit's file and its workbook into `folder`, and return the file's path."""
    return UnitFiles(results).write(unit, Path(folder))[0]


class UnitFiles:
    """Writes the files of any number of units, and reads what they have in common once."""

    def __init__(self, results: Results) -> None:
        self._contents = Contents(results)
        self._units = rows(results, "from units where chart_group is null")
        known = {row["unit"] for row in self._units}
        self._of_lost_units = [row for row in self._contents.alerts if row["unit"] not in known]
        self._in_funnel = grouped(rows(results, "from funnel where expected > 0"), "indicator", "unit")
        self._readings = grouped(rows(results, "from profile_reading order by depth"), "indicator")
        is_project = results.folder is not None and (results.folder / "vladdb.toml").exists()
        responses = load(results.folder or Path()).settings.responses if is_project else Responses()
        self._time_to_answer = timedelta(responses.due_days)
        self._league = cache(lambda key: rows(results, CHART_QUERIES / "league.sql", indicator=key))

    def check(self, unit: str) -> None:
        check_unit(unit, {row["unit"]: row["name"] for row in self._units})

    def alerted(self, with_better: bool) -> list[str]:
        """The units with an open worse alert, or with any. A ward's alert goes to its hospital."""
        homes = {row["unit"]: row["parent_unit"] or row["unit"] for row in self._units}
        in_indicator = {(row["indicator"], row["unit"]): row["parent_unit"] or row["unit"] for row in self._units}
        waiting = [row for row in self._contents.alerts if row["is_open"] and row["unit"] in homes]
        waiting = [row for row in waiting if with_better or row["direction"] == "worse"]
        return sorted({in_indicator.get((row["base_indicator"], row["unit"]), homes[row["unit"]]) for row in waiting})

    def write(self, unit: str, folder: Path) -> tuple[Path, list[Row]]:
        """Returns the letter's path, and what it asks."""
        self.check(unit)
        own = rows(self._contents.results, QUERIES / "own_units.sql", unit=unit)
        itself = next(row for row in own if row["unit"] == unit)
        contents = self._seen_by(itself, own)
        codes = {(row["indicator"], row["unit"]) for row in own}
        unit_codes = sorted({code for _, code in codes})
        drawn = contents.vlads(unit_codes)
        charts = grouped((vlad for vlad in drawn if (vlad["indicator"], vlad["unit"]) in codes), "indicator")
        sections = [
            self._section(contents, key, units, charts.get(key, [])) for key, units in grouped(own, "indicator").items()
        ]
        vlads = [vlad for section in sections for vlad in section["vlads"]]
        due_on = contents.today + self._time_to_answer
        kinds = dict.fromkeys((row["unit_type"], row["unit"]) for row in (itself, *own))
        verdicts = [row for kind in kinds for row in contents.verdicts.get(kind, [])]
        # Page one leads with the gravest verdict. Those of its wards are given only if they have alerts.
        verdicts = sorted((row for row in verdicts if row["unit"] == unit or row["open_alerts"]), key=_gravest_first)
        investigated = [alert for vlad in vlads for alert in vlad["alerts"]] + contents.excess_alerts(unit_codes)
        asked = requests(_open_alerts(contents, investigated), due_on, [row["alert_id"] for row in verdicts])
        first = [alert["indicator"] for request in asked for alert in request["alerts"]]
        order = {key: place for place, key in enumerate(dict.fromkeys(first))}
        sections.sort(key=lambda one: (order.get(one["about"]["indicator"], len(order)), one["about"]["title"]))
        workbook = folder / f"unit-{names.unit_stem(unit)}.xlsx"
        page = render(
            "unit.html",
            report=contents,
            alone=True,
            unit=itself,
            sections=sections,
            leading=_behind(verdicts[0], contents, vlads) if verdicts else _NOTHING_BEHIND,
            asked=asked,
            verdicts=verdicts,
            workbook=workbook.name,
            style=(STATIC / "report.css").read_text(encoding="utf-8"),
            scripts=[
                vega_script(),
                shared_layouts(section["about"] for section in sections),
                *((STATIC / name).read_text(encoding="utf-8") for name in ("page.js", "charts.js")),
            ],
        )
        form = unit_workbook(itself, contents.run, asked, cases_to_review(asked))
        files = {workbook: form, workbook.with_suffix(".html"): page.encode()}
        written.set_aside(folder, files)  # Someone may have filled the workbook in where it lay.
        written.record(folder, [write_file(path, content) for path, content in files.items()])
        return workbook.with_suffix(".html"), asked

    def _seen_by(self, itself: Row, own: list[Row]) -> Contents:
        """The contents, with only the alerts, reviews and findings that this unit may read."""
        whole, seen = self._contents, copy.copy(self._contents)
        charts, codes = {(row["indicator"], row["unit"]) for row in own}, {row["unit"] for row in own}
        hospital = itself["unit"] if itself["unit_type"] == "hospital" else itself["parent_unit"]
        # A past alert's indicator, or its ward, may be gone from the results.
        codes |= {
            row["unit"]
            for row in self._of_lost_units
            if row["unit"].startswith(f"{itself['unit']}/") and row["name"].startswith(f"{itself['name']}/")
        }
        alerts = [
            row
            for row in whole.alerts
            if (row["indicator"], row["unit"]) in charts or (not row["is_current"] and row["unit"] in codes)
        ]
        # The owner, and any review but the unit's own workbook, are other people's words.
        seen.alerts = [row | dict.fromkeys(["owner", "note", "action", "answers"]) for row in alerts]
        seen.reviews = {
            row["alert_id"]: [
                review | {"case_notes": None}  # Once a merger is undone, these may be about another's patients.
                for review in whole.reviews.get(row["alert_id"], [])
                if review["stands"] and (review["answered_at"] or review["answers"]) and review["recorded_for"] in codes
            ]
            for row in alerts
        }
        # A finding about all units can quote a value or an episode from any of them.
        places = {(key, place) for key, unit in charts for place in (unit, hospital)} | {(None, hospital)}
        seen.findings = [
            row
            for row in whole.findings
            if row["kind"] == "shared_change"
            or (row["unit"] and (row["indicator"], row["unit"]) in places and row["kind"] != "similar_names")
        ]
        return seen

    def _section(self, contents: Contents, key: str, units: list[Row], vlads: list[Row]) -> Row:
        about, codes = contents.indicators[key], [row["unit"] for row in units]
        marked = sorted(code for code in codes if (key, code) in self._in_funnel)
        own = {(row["unit_type"], row["unit"]) for row in units}
        ranked = grouped((row for row in self._league(key) if (row["unit_type"], row["unit"]) in own), "unit_type")
        return {
            "about": about,
            "vlads": sorted(vlads, key=lambda vlad: codes.index(vlad["unit"])),
            "patients": [(row, contents.patients_of(about, row["unit"])) for row in units if row["unit"] in marked],
            "funnel": contents.figure(comparison.funnel, about, marked[0], marked) if marked else None,
            "leagues": [
                (reading, contents.figure(comparison.league, about, kind, codes), ranked[kind])
                for reading in self._readings.get(key, [])
                if (kind := reading["unit_type"]) in ranked
            ],
        }


def _gravest_first(verdict: Row) -> tuple[object, ...]:
    return not verdict["open_alerts"], verdict["gravity"], verdict["event_name"] != "deaths"


def _behind(verdict: Row, contents: Contents, vlads: list[Row]) -> Row:
    """What page one shows with a verdict: the alert whose figures it quotes, or else the comparison with others."""
    for vlad in vlads if verdict["quotes_alert"] else []:
        for alert in vlad["alerts"]:
            if alert["alert_id"] == verdict["alert_id"]:
                return _NOTHING_BEHIND | {
                    "about": vlad["about"],
                    "source": expected_from(alert),
                    "alert": alert,
                    "chart": plain.vlad(
                        contents.subject(vlad["indicator"]),
                        vlad["about"]["event_name"],
                        vlad["datasets"]["cases"],
                        alert,
                    ),
                }
    about = contents.indicators[verdict["indicator"]]
    return _NOTHING_BEHIND | {
        "about": about,
        "source": verdict["compared_with"],
        "chart": contents.figure(plain.funnel, about, [verdict["unit"]], f"This {noun(verdict)}", False),
        "patients": contents.patients_of(about, verdict["unit"]),
    }


def _open_alerts(contents: Contents, investigated: list[Row]) -> list[Row]:
    """Each with its indicator's words as `about`, and with its cases if it still stands."""
    charted = {alert["alert_id"]: alert for alert in investigated}
    return [
        charted.get(row["alert_id"], row)
        | {"about": {"title": contents.title(row["indicator"]), "event_name": contents.events(row["indicator"])}}
        for row in contents.alerts
        if row["is_open"]
    ]
