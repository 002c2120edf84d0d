"""One self-contained file for a unit and its wards, which holds nothing that names another unit."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from vladdb.charts import comparison
from vladdb.charts.bundle import vega_script
from vladdb.charts.files import write_file
from vladdb.charts.reading import QUERIES as CHART_QUERIES
from vladdb.charts.reading import Row, check_unit, grouped, rows
from vladdb.report import names
from vladdb.report.contents import QUERIES, Contents
from vladdb.report.rendering import STATIC, render, vlad_layouts

if TYPE_CHECKING:
    from vladdb.results import Results


def write_unit_file(results: Results, unit: str, folder: str | os.PathLike[str]) -> Path:
    """Write the unit's file into `folder`, and return its path."""
    contents = Contents(results)
    everyone = rows(results, "select distinct unit, name from units")
    check_unit(unit, {row["unit"]: row["name"] for row in everyone})
    own = rows(results, QUERIES / "own_units.sql", unit=unit)
    itself = next(row for row in own if row["unit"] == unit)
    # A ward's name and findings hold its hospital's.
    family = {row["unit"] for row in own} | {itself["parent_unit"]}
    _withhold(contents, [row for row in everyone if row["unit"] not in family])

    sections = [_section(contents, key, units) for key, units in grouped(own, "indicator").items()]
    sections.sort(key=lambda section: section["about"]["title"])
    vlads = [vlad for section in sections for vlad in section["vlads"]]
    places = {(row["indicator"], row["unit"]) for row in own} | {(row["indicator"], None) for row in own}
    places.add((None, unit if itself["unit_type"] == "hospital" else itself["parent_unit"]))
    page = render(
        "unit.html",
        report=contents,
        alone=True,
        unit=itself,
        sections=sections,
        vlads=vlads,
        alerts=[
            row for row in contents.alerts if row["state"] == "active" and (row["indicator"], row["unit"]) in places
        ],
        findings=[row for row in contents.findings if (row["indicator"], row["unit"]) in places | {(None, None)}],
        style=(STATIC / "report.css").read_text(encoding="utf-8"),
        scripts=[
            vega_script(),
            vlad_layouts(section["about"] for section in sections),
            (STATIC / "charts.js").read_text(encoding="utf-8"),
        ],
    )
    return write_file(Path(folder) / f"unit-{names.unit_stem(unit)}.html", page.encode())


def _withhold(contents: Contents, others: list[Row]) -> None:
    """Take out the two kinds of text that can name other units: findings of similar names, and reviewers' notes."""
    contents.findings = [row for row in contents.findings if row["kind"] != "similar_names"]
    words = {re.escape(row[column]) for row in others for column in ("unit", "name")}
    naming = re.compile(rf"(?<!\w)({'|'.join(words)})(?!\w)", re.IGNORECASE)
    for reviews in contents.reviews.values():
        for review in reviews:
            for column in ("note", "reviewed_by"):
                if others and naming.search(review[column] or ""):
                    review[column] = "(withheld, as it may name another unit)"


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
