"""Fills the templates, and packs charts for the script that draws them."""

import base64
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import jinja2
from altair.utils.schemapi import debug_mode
from markupsafe import Markup

from vladdb.charts import curves, trends, words
from vladdb.charts.bundle import script_json
from vladdb.charts.figure import Figure, as_dict
from vladdb.report import formats, names, requests
from vladdb.report.sketch import trend_sketch
from vladdb.results.records import Row, unit_words
from vladdb.text import csv_file

STATIC = Path(__file__).with_name("static")


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(**values)


def shared_layouts(indicators: Iterable[Row]) -> str:
    """A script that holds the few layouts from which every VLAD and trend is drawn."""
    indicators = list(indicators)
    charts = [about | {"has_past": each} for about in indicators if about["monitored"] for each in (True, False)]
    kinds = sorted({(about["event_name"], words.compared_with(about)) for about in charts})
    events = sorted({about["event_name"] for about in indicators})
    # Altair would check each part against Vega-Lite's schema, which is slow. The tests do that.
    with debug_mode(False):
        layouts = {name: layout for kind in kinds for name, layout in _layouts(*kind).items()}
        layouts |= {f"{name} trend": _trend_layout(name) for name in events}
    return f"const layouts = {script_json(layouts)};"


@cache
def _layouts(events: str, against: str) -> Row:
    return {
        f"{events} {against}{' marked' * marked} {style} {along}": as_dict(
            curves.layout(events, against, style, along, marked)
        )
        for style in curves.STYLES
        for along in curves.AXES
        for marked in (False, True)
    }


@cache
def _trend_layout(events: str) -> Row:
    return as_dict(trends.layout(events))


def _packed(datasets: dict[str, list[Row]], figure: Figure | None = None) -> Markup:
    """Each dataset names its columns once, which leaves about a third of the bytes."""
    tables = {
        name: [list(rows[0] if rows else ()), *(list(row.values()) for row in rows)] for name, rows in datasets.items()
    }
    return Markup(script_json({"tables": tables, "layout": figure and as_dict(figure.layout)}))


def _csv_link(content: bytes) -> str:
    return "data:text/csv;base64," + base64.b64encode(content).decode()


def _css_text(text: str) -> Markup:
    """A CSS string in which every character is an escape, so that none can end it."""
    return Markup('"' + "".join(f"\\{ord(character):06x}" for character in text) + '"')


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("vladdb.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=jinja2.FileSystemBytecodeCache(),  # Compiling the templates would take a fifth of a review.
    )
    shown = (formats.number, formats.interval, formats.p_value, formats.frequency, formats.percentage, formats.place)
    worded = (
        formats.duration,
        formats.rise,
        formats.run_length,
        requests.problems,
        requests.merged_cases,
        words.noun,
        words.day,
        words.month,
        words.plain,
        words.counted,
        words.term_words,
        words.compared_with,
        words.expected_from,
        words.renewals,
        words.with_days,
    )
    environment.filters.update({function.__name__: function for function in (*shown, *worded)})
    environment.filters.update(packed=_packed, csv_file=csv_file, csv_link=_csv_link)
    environment.filters.update(css_text=_css_text)
    environment.globals.update(names=names, trend_sketch=trend_sketch, unit_words=unit_words)
    environment.globals.update(least_expected=curves.LEAST_EXPECTED)
    return environment
