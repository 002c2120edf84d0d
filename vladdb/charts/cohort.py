"""The cohort flow chart."""

from __future__ import annotations

from typing import TYPE_CHECKING

import altair as alt

from vladdb.charts.figure import INK, PALE, Figure, layered, source, tooltips
from vladdb.charts.reading import Row, chart_rows

if TYPE_CHECKING:
    from vladdb.results import Results


def flow(results: Results, indicator: Row) -> Figure:
    steps = chart_rows(results, indicator, "flow", "no cohort.")
    each = source("steps").encode(y=alt.Y("step:O", axis=None))
    sized = each.encode(
        x=alt.X("remaining:Q", axis=None, scale=alt.Scale(nice=False, rangeMax=alt.expr("width - 120"))),
        tooltip=tooltips(words="Step", remaining=("Remaining", ",")),
    )
    layout = layered(
        each.mark_text(align="left", x=0, dy=-9, limit=alt.expr("width")).encode(text="words:N"),
        sized.mark_bar(height=12, yOffset=7).encode(
            color=alt.when("datum.last").then(alt.value(INK)).otherwise(alt.value(PALE))
        ),
        sized.transform_calculate(count="format(datum.remaining, ',') + (datum.last ? ' cases' : ' left')")
        .mark_text(align="left", dx=5, dy=8, fontWeight="bold")
        .encode(text="count:N"),
        width=560,
        height=40 * len(steps),
    )
    notes = ["Each bar is the episodes left after a rule. An episode leaves at the first rule that it fails."]
    return Figure("From the extract to the cases", notes, layout, {"steps": steps})
