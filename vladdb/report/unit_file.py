"""One self-contained file for a unit and its wards, which holds nothing that names another unit."""

from __future__ import annotations

import logging
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from vladdb.charts import comparison
from vladdb.charts.bundle import vega_script
from vladdb.charts.files import write_file
from vladdb.charts.reading import QUERIES as CHART_QUERIES
from vladdb.errors import check_unit
from vladdb.records import Row, grouped, rows
from vladdb.report import names
from vladdb.report.contents import QUERIES, Contents
from vladdb.report.rendering import STATIC, render, vlad_layouts

if TYPE_CHECKING:
    from vladdb.results import Results

# As in "hospital 2", "wards 1 and 2", "#2", or a risk term such as "sent_from=2".
_BEFORE_A_NUMBER = r"(?:\b(?:hospital|unit|ward|site|team|surgeon|no\.)s?\s*(?:\d+(?:,|\s+and|\s+or)\s+)*|[#=])"


def write_unit_file(results: Results, unit: str, folder: str | os.PathLike[str]) -> Path:
    """Write the unit's file into `folder`, and return its path."""
    contents = Contents(results)
    everyone = rows(results, "select distinct unit, name from units")
    check_unit(unit, {row["unit"]: row["name"] for row in everyone})
    own = rows(results, QUERIES / "own_units.sql", unit=unit)
    itself = next(row for row in own if row["unit"] == unit)
    # A ward's name and findings hold its hospital's.
    family = {row["unit"] for row in own} | {itself["parent_unit"]}
    naming = _naming({row[column] for row in everyone if row["unit"] not in family for column in ("unit", "name")})
    # A finding can quote a value that is a unit's name. Its first letter is skipped, as "A" opens a sentence there.
    contents.findings = [
        row for row in contents.findings if row["kind"] != "similar_names" and not naming.search(row["message"], 1)
    ]

    sections = [_section(contents, key, units) for key, units in grouped(own, "indicator").items()]
    sections.sort(key=lambda section: section["about"]["title"])
    vlads = [vlad for section in sections for vlad in section["vlads"]]
    charted = {(row["indicator"], row["unit"]) for row in own}
    codes = {row["unit"] for row in own}
    # A past alert's indicator may be gone from the results.
    alerts = [
        row
        for row in contents.alerts
        if (row["indicator"], row["unit"]) in charted or (row["state"] != "active" and row["unit"] in codes)
    ]
    _withhold_reviews(contents, [alert["alert_id"] for alert in alerts], naming)
    places = charted | {(row["indicator"], None) for row in own}
    places.add((None, unit if itself["unit_type"] == "hospital" else itself["parent_unit"]))
    page = render(
        "unit.html",
        report=contents,
        alone=True,
        unit=itself,
        sections=sections,
        vlads=vlads,
        alerts=[row for row in alerts if row["state"] == "active"],
        past_alerts=[row for row in alerts if row["state"] != "active"],
        findings=[row for row in contents.findings if (row["indicator"], row["unit"]) in places | {(None, None)}],
        style=(STATIC / "report.css").read_text(encoding="utf-8"),
        scripts=[
            vega_script(),
            vlad_layouts(section["about"] for section in sections),
            (STATIC / "charts.js").read_text(encoding="utf-8"),
        ],
    )
    return write_file(Path(folder) / f"unit-{names.unit_stem(unit)}.html", page.encode())


def _naming(words: set[str]) -> re.Pattern[str]:
    """Finds these identifiers and names. A small number is a count unless it follows a word for a unit."""
    numbers = {word for word in words if re.fullmatch("[0-9]{1,3}", word)}
    # A single letter keeps its case, or a unit called A would be found in every "a".
    forms = [f"(?-i:{re.escape(word)})" if len(word) == 1 else re.escape(word) for word in words - numbers]
    patterns = [rf"(?<!\w){form}" for form in forms]
    if numbers:
        patterns.append(rf"{_BEFORE_A_NUMBER}(?:{'|'.join(numbers)})")
    return re.compile(rf"(?:{'|'.join(patterns) or '(?!)'})(?!\w)", re.IGNORECASE)


def _withhold_reviews(contents: Contents, alert_ids: list[int], naming: re.Pattern[str]) -> None:
    for alert_id in alert_ids:
        for review in contents.reviews.get(alert_id, []):
            for column, what in (("note", "note"), ("reviewed_by", "reviewer's name")):
                if found := naming.search(review[column] or ""):
                    review[column] = "(withheld, as it may name another unit)"
                    logging.getLogger(__name__).warning(
                        'A %s on alert %d is withheld, as "%s" may name another unit.', what, alert_id, found[0]
                    )


def _section(contents: Contents, key: str, units: list[Row]) -> Row:
    about, codes = contents.indicators[key], [row["unit"] for row in units]
    charted = [code for code in codes if (key, code) in contents.charts]
    in_funnel = rows(contents.results, "select unit from funnel where indicator = $key and expected > 0", key=key)
    marked = sorted({row["unit"] for row in in_funnel}.intersection(codes))
    league = rows(contents.results, CHART_QUERIES / "league.sql", indicator=key)
    own = {(row["unit_type"], row["unit"]) for row in units}
    ranked = grouped((row for row in league if (row["unit_type"], row["unit"]) in own), "unit_type")
    readings = rows(contents.results, "from profile_reading where indicator = $key order by depth", key=key)
    return {
        "about": about,
        "vlads": [vlad for code in charted for vlad in contents.vlads(about, code)],
        "funnel": contents.figure(comparison.funnel, about, marked[0], marked) if marked else None,
        "leagues": [
            (reading, contents.figure(comparison.league, about, kind, codes), ranked[kind])
            for reading in readings
            if (kind := reading["unit_type"]) in ranked
        ],
    }
