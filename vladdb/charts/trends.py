"""A unit's observed over expected events over time."""

from dataclasses import replace
from datetime import timedelta
from functools import cache

import altair as alt

from vladdb.charts import figure
from vladdb.charts.figure import BETTER, GREY, INK, WORSE, Figure, layered, once, source, tooltips
from vladdb.charts.reading import QUERIES, chart_rows, doubts
from vladdb.charts.words import counted, day, renewals
from vladdb.errors import check_unit
from vladdb.results.records import ResultTables, Row, grouped, rows

_MARKS = {
    "latest": ("The latest figure", "diamond", INK),
    "quarter": ("Three months alone", "circle", GREY),
    "not_comparable": ("Three months with too few to compare", "cross", GREY),
    "worse": ("Alert of worse results", "triangle-down", WORSE),
    "better": ("Alert of better results", "triangle-up", BETTER),
    "review": ("Review", "square", INK),
    "renewal": ("New baseline", "triangle-right", INK),
}
_LINES = {
    "ratio": "Its results over the previous 12 months",
    "all_units": "Everyone, against the baseline",
}
_LATEST_MARK = timedelta(366)  # After the last discharge. A later one would squeeze the line.


def trend(results: ResultTables, indicator: Row, unit: str) -> Figure:
    drawn = trends(results, indicator)
    check_unit(unit, {row["unit"]: row["name"] for row in rows(results, "from units") if row["unit"] in drawn})
    return replace(drawn[unit], notes=doubts(results, indicator, unit) + drawn[unit].notes)


def trends(results: ResultTables, indicator: Row) -> dict[str, Figure]:
    """Each unit's."""
    spans = chart_rows(results, indicator, "trend", "no trend, as it is a diagnosis group or no unit has cases.")
    marks = grouped(rows(results, QUERIES / "trend_marks.sql", indicator=indicator["indicator"]), "unit")
    return {unit: _figure(indicator, own, marks.get(unit, [])) for unit, own in grouped(spans, "unit").items()}


def _figure(indicator: Row, spans: list[Row], marks: list[Row]) -> Figure:
    events, spans = indicator["event_name"], [row for row in spans if row["ratio"] is not None]
    years, quarters = ([row for row in spans if row["span"] == span] for span in ("year", "quarter"))
    # One event among a few cases gives a huge ratio, which would flatten the rest.
    top = 1.3 * max([1.6, *(row["ratio"] for row in spans if row["expected"] >= 5 or [row] == years[-1:])])
    marks = marks + [{"day": on, "mark": "renewal", "what": "Baseline renewed"} for on in renewals(indicator)]
    shown = [row for row in marks if row["day"] <= indicator["monitor_to"] + _LATEST_MARK]

    def heights(row: Row, **columns: str) -> Row:
        return {name: round(min(row[column], top), 3) for name, column in columns.items()}

    datasets = {
        "years": [
            {"day": str(row["day"]), "stretch": row["stretch"]}
            | heights(row, ratio="ratio", lower="ratio_lower", upper="ratio_upper", all_units="all_units_ratio")
            for row in years
        ],
        "quarters": [
            {
                "day": str(row["day"]),
                "mark": "quarter" if row["comparable"] else "not_comparable",
                "what": _in_words(row, events),
            }
            | heights(row, ratio="ratio")
            for row in quarters
        ],
        "latest": [
            {"day": str(row["day"]), "mark": "latest", "what": _in_words(row, events)}
            | heights(row, ratio="ratio", lower="ratio_lower", upper="ratio_upper")
            for row in years[-1:]
        ],
        "marks": [{"day": str(row["day"]), "mark": row["mark"], "what": row["what"]} for row in shown],
        "baseline": [{"day": str(indicator["baseline_from"]), "end": str(indicator["baseline_to"])}]
        * (indicator["baseline_from"] < indicator["monitor_from"]),
    }
    used = {row["mark"] for name in ("latest", "quarters", "marks") for row in datasets[name]}
    datasets["keys"] = [{"mark": mark} for mark in _MARKS if mark in used]
    days = [row["day"] for name in ("quarters", "marks", "baseline") for row in datasets[name]]
    datasets["ends"] = [{"day": end(days)} for end in (min, max) if days]
    latest = (years or quarters)[-1:]
    notes = [
        f"{_in_words(row, events)}{'' if row['comparable'] else ', which is too few to compare'}." for row in latest
    ]
    notes = notes or ["None was expected."]
    notes.append(f"At a height of 1 there were as many {events} as expected, and at 2 there were twice as many.")
    notes.append("The grey band shows how uncertain the solid line is. The diamond is the figure that is given above.")
    if len({row["stretch"] for row in years}) > 1:
        notes.append("A break in the line is a time with no patients in the records.")
    if any(row["months"] < 12 for row in years):
        notes.append("In places, such as at its start and after a gap, the line rests on fewer than twelve months.")
    if any(row["ratio"] > top for row in quarters) or any(row["ratio_upper"] > top for row in years):
        notes.append(f"Values above {top:.1f} are drawn at that height.")
    if later := len(marks) - len(shown):
        notes.append(f"Not marked: {counted(later, 'reviews')} from over a year after the last discharge.")
    name = spans[0]["name"] if spans else ""
    title = f"{events} compared with expected, over time"
    return Figure(f"{name}: {title}", notes, layout(events), datasets, anonymous_title=title.capitalize())


def _in_words(row: Row, events: str) -> str:
    return (
        f"From {day(row['from_date'])} to {day(row['to_date'])} it had {counted(row['observed'], events)} against"
        f" {row['expected']:,.1f} expected, which is {row['ratio']:.2f} times as many"
        f" ({row['ratio_lower']:.2f} to {row['ratio_upper']:.2f})"
    )


@cache
def layout(events: str) -> alt.LayerChart:
    """It holds nothing of one unit's, so that the report needs only one."""
    axis = alt.Axis(format="%b %Y", tickCount=alt.expr("width / 110"), labelOverlap="greedy", grid=False)
    x = alt.X("day:T", title=None, scale=alt.Scale(type="utc", padding=10), axis=axis)
    y = alt.Y("ratio:Q", title=f"Observed ÷ expected {events}", scale=alt.Scale(zero=False, padding=22, nice=False))
    words, shapes, colours = zip(*_MARKS.values(), strict=True)
    label = f"{list(words)}[indexof({list(_MARKS)}, datum.value)]"
    legend = alt.Legend(title=None, labelExpr=label, columns=2, values=alt.ExprRef("pluck(data('keys'), 'mark')"))
    marked: Row = {
        "shape": alt.Shape("mark:N", scale=alt.Scale(domain=list(_MARKS), range=list(shapes)), legend=legend),
        "color": alt.Color("mark:N", scale=alt.Scale(domain=list(_MARKS), range=list(colours)), legend=legend),
        "tooltip": tooltips(what="What"),
    }
    dashes = alt.StrokeDash("line:N", scale=alt.Scale(domain=list(_LINES.values()), range=[[1, 0], [5, 4]]))
    on_day = figure.beside_the_scale("toDate(datum.day)")
    years, baseline = source("years").encode(x=x, detail="stretch:N"), source("baseline").encode(x=on_day)
    lines = (
        years.transform_calculate(line=repr(name), ratio=f"datum.{column}")
        .mark_line(color=INK, strokeWidth=2.2 if column == "ratio" else 1.2)
        .encode(y=y, strokeDash=dashes.legend(figure.line_legend()))
        for column, name in _LINES.items()
    )
    return layered(
        source("keys").mark_rule(aria=False).encode(opacity=alt.value(0)),  # This only carries the legend's keys.
        source("ends").mark_rule(opacity=0, aria=False).encode(x=x),
        baseline.mark_rect(color="#edf0f3", aria=False).encode(x2=figure.beside_the_scale("toDate(datum.end)")),
        baseline.mark_text(text="Baseline", align="left", dx=4, y=alt.expr("height - 9"), color=GREY),
        once().mark_rule(color=GREY).encode(y=alt.datum(1)),
        years.transform_calculate(ratio="datum.lower").mark_area(color=GREY, opacity=0.22).encode(y=y, y2="upper:Q"),
        *lines,
        source("quarters").mark_point(filled=True, opacity=0.9, size=45).encode(x=x, y=y, **marked),
        source("latest").transform_calculate(ratio="datum.lower").mark_rule(color=INK).encode(x=x, y=y, y2="upper:Q"),
        source("latest").mark_point(filled=True, opacity=1, size=110).encode(x=x, y=y, **marked),
        source("marks").mark_point(filled=True, opacity=1, size=110, y=7).encode(x=on_day, **marked),
        height=230,
    )
