"""The funnel and the VLAD for readers who have met neither, in a board paper or a letter. Each shows one idea."""

from collections.abc import Collection

import altair as alt

from vladdb.charts import figure, labels
from vladdb.charts.comparison import funnel_axes
from vladdb.charts.figure import GREY, INK, WORSE, Figure, layered, once, source
from vladdb.charts.reading import NothingToDrawError, chart_rows
from vladdb.charts.words import counted, day, month, noun
from vladdb.results.records import ResultTables, Row, rows

_MOST_NAMES = 6
_LIMITS = "from funnel_limits where indicator = $indicator order by compared_with, point"


def funnel(results: ResultTables, indicator: Row, marked: Collection[str], key: str, is_named: bool) -> Figure:
    """The `marked` units stand out, and `key` is what the legend calls them. The only limits are those of chance.

    A letter's funnel is not `is_named`: it names no unit, and has only those that the marked one is compared with.
    """
    everyone = chart_rows(results, indicator, "funnel", "no funnel, as no unit has cases in the compared months.")
    kind, events = noun(indicator), indicator["event_name"]
    own_groups = {row["compared_with"] for row in everyone if is_named or row["unit"] in marked}
    everyone = [row for row in everyone if row["compared_with"] in own_groups]
    if not everyone:
        raise NothingToDrawError(f"The {kind} has no cases in the compared months.")
    units = [row for row in everyone if row["comparable"] or row["unit"] in marked] or everyone
    top = 1.12 * max([2, *(row["ratio"] for row in units if row["expected"] >= 5 or row["unit"] in marked)])
    keys = [key, f"Other {kind}s"]
    points = [
        {"expected": row["expected"], "height": min(row["ratio"], top), "key": keys[row["unit"] not in marked]}
        for row in sorted(units, key=lambda row: row["unit"] in marked)
    ]
    named = [row for row in units if row["unit"] in marked and is_named and len(marked) <= _MOST_NAMES]
    names = [{"name": row["name"], "expected": row["expected"], "height": row["ratio"]} for row in named]
    limits = [
        {"expected": row["expected"], "height": row[f"poisson_{side}"], "line": f"{side} {row['compared_with']}"}
        for row in rows(results, _LIMITS, indicator=indicator["indicator"])
        for side in ("lower", "upper")
        if row["compared_with"] in own_groups
    ]

    x, y = funnel_axes(units, indicator, top, f"Actual {events} ÷ expected {events}")
    legend = alt.Legend(title=None, direction="horizontal", values=sorted({row["key"] for row in points}))
    layout = layered(
        once().mark_rule(color=GREY).encode(y=alt.datum(1)),
        source("limits")
        .mark_line(color=INK, strokeDash=[4, 4], strokeWidth=1, clip=True)
        .encode(x, y, detail="line:N"),
        source("units")
        .mark_point(filled=True, opacity=0.85)
        .encode(
            x,
            y,
            shape=alt.Shape("key:N", scale=alt.Scale(domain=keys, range=["diamond", "circle"]), legend=legend),
            color=alt.Color(
                "key:N", scale=alt.Scale(domain=keys, range=[WORSE if is_named else INK, "#97a1ad"]), legend=legend
            ),
            size=alt.when(alt.datum.key == key)
            .then(alt.value(70 + 150 / max(len(marked), 1)))
            .otherwise(alt.value(30)),
        ),
        *labels.layers(source("labels").encode(x, y), "expected", "height"),
    )
    notes = [
        f"Each mark is one {kind}, from {month(units[0]['from_date'])} to {month(units[0]['to_date'])}.",
        f"At a height of 1 it had as many {events} as expected, and at 2 it had twice as many.",
        "The dashed lines are only a rough guide to how far chance alone could move it. We use a more exact test.",
    ]
    if len(own_groups) > 1:
        notes.append(f"Each is compared with its own group of {kind}s, and each group has its own lines.")
    if above := sum(row["ratio"] > top for row in units):
        notes.append(f"The top edge holds {counted(above, f'{kind}s')} with very few expected {events}, off the scale.")
    if left_out := len(everyone) - len(units):
        notes.append(f"The chart leaves out {counted(left_out, f'{kind}s')} that we could not compare.")
    datasets = {
        "units": points,
        "limits": [row for row in limits if row["height"] is not None and row["height"] < 100 * top],
        "labels": labels.placed(names, [1 - row["height"] / top for row in names]),
    }
    return Figure(indicator["title"], notes, layout, datasets)


def vlad(subject: str, events: str, cases: list[Row], alert: Row) -> Figure:
    """The curve by date, with the cases of this one alert shaded."""
    axis = alt.Axis(format="%b %Y", tickCount=alt.expr("width / 90"), labelOverlap="greedy", grid=False)
    x = alt.X("day:T", title="When the stay ended", scale=alt.Scale(type="utc", padding=14), axis=axis)
    title = [f"Expected {events} minus actual", f"{events} (running total)"]
    y = alt.Y("vlad:Q", title=title, scale=alt.Scale(padding=12, nice=False))
    layout = layered(
        source("window").mark_rect(color=GREY, opacity=0.15).encode(x, x2="end:T"),
        once().mark_rule(color=GREY).encode(y=alt.datum(0)),
        source("cases").mark_line(color=INK, strokeWidth=2).encode(x, y, detail="segment:N", order="case_number:Q"),
        source("window")
        .mark_text(text="The period described above", baseline="bottom", y=-4, fontWeight="bold")
        .encode(x=figure.beside_the_scale("(toDate(datum.day) + toDate(datum.end)) / 2")),
    )
    notes = [
        f"The line is a running total, patient by patient. It falls when there are more {events} than expected,"
        " and rises when there are fewer.",
        f"Its fall across the shaded period, from {day(alert['from_date'])} to {day(alert['to_date'])}, is the"
        f" difference between the {alert['observed']:,} {events} and the {alert['expected']:,.1f} expected.",
    ]
    if cases[-1]["segment"] > cases[0]["segment"]:
        notes.append("It starts again from zero at each break in the line.")
    drawn = ("case_number", "segment", "vlad")
    datasets = {
        "cases": [{"day": case["discharged"]} | {name: case[name] for name in drawn} for case in cases],
        "window": [{"day": str(alert["from_date"]), "end": str(alert["to_date"])}],
    }
    return Figure(subject, notes, layout, datasets)
