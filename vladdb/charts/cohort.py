"""The cohort flow chart."""

import textwrap

import altair as alt

from vladdb.charts.figure import INK, PALE, Figure, layered, source, tooltips
from vladdb.charts.reading import chart_rows
from vladdb.results.records import ResultTables, Row

_LINE = 56  # The characters that fit across a phone.


def flow(results: ResultTables, indicator: Row) -> Figure:
    steps = chart_rows(results, indicator, "flow", "no cohort.")
    for step in steps:
        step["lines"] = textwrap.wrap(step["words"], _LINE)
    tallest = max(len(step["lines"]) for step in steps)
    each = source("steps").encode(y=alt.Y("step:O", axis=None))
    sized = each.encode(
        x=alt.X("remaining:Q", axis=None, scale=alt.Scale(nice=False, rangeMax=alt.expr("width - 120"))),
        tooltip=tooltips(words="Step", remaining=("Remaining", ",")),
    )
    layout = layered(
        each.mark_text(align="left", x=0, dy=alt.expr("5 - 14 * length(datum.lines)")).encode(text="lines:N"),
        sized.mark_bar(height=12, yOffset=7).encode(
            color=alt.when("datum.last").then(alt.value(INK)).otherwise(alt.value(PALE))
        ),
        sized.transform_calculate(count="format(datum.remaining, ',') + (datum.last ? ' cases' : ' left')")
        .mark_text(align="left", dx=5, dy=8, fontWeight="bold")
        .encode(text="count:N"),
        width=560,
        height=(26 + 14 * tallest) * len(steps),
    )
    notes = ["Each bar is the episodes left after a rule. An episode leaves at the first rule that it fails."]
    return Figure("From the extract to the cases", notes, layout, {"steps": steps})
