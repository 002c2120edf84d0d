"""Names beside a chart's marks. Each has a line of its own, so that none prints over another."""

from collections.abc import Sequence

import altair as alt

from vladdb.charts.figure import GREY
from vladdb.results.records import Row

MOST = 12
# A line of text, as a share of the height of the lowest chart: a funnel on paper.
_LINE = 1 / 15


def placed(marks: Sequence[Row], depths: Sequence[float]) -> list[Row]:
    """Gives each mark a `label`, and its `drop` from the mark. Depths and drops are shares of the chart's height."""
    order = sorted(range(len(marks)), key=depths.__getitem__)
    lines: list[float] = []
    for mark in order:
        lines.append(max(depths[mark] - _LINE / 2, lines[-1] + _LINE if lines else _LINE / 2))
    lines = [min(line, 1 - _LINE * (len(lines) - place - 0.5)) for place, line in enumerate(lines)]
    # Several wards of one hospital need not each repeat its name.
    hospitals = {mark["name"].rpartition("/")[0] for mark in marks}
    shared = f"{hospitals.pop()}/" if len(hospitals) == 1 and len(marks) > 1 else ""
    return [
        marks[mark] | {"label": marks[mark]["name"].removeprefix(shared), "drop": line - depths[mark]}
        for mark, line in zip(order, lines, strict=True)
    ]


def layers(chart: alt.Chart, x: str, y: str) -> list[alt.Chart]:
    """A thin line leads from each mark towards the middle of the chart, to its name on a white edge."""
    on_the_right = f"scale('x', datum.{x}) > width / 2"
    across, down = alt.expr(f"{on_the_right} ? -24 : 24"), alt.expr("datum.drop * height")
    look: Row = {
        "align": alt.expr(f"{on_the_right} ? 'right' : 'left'"),
        "dx": alt.expr(f"{on_the_right} ? -26 : 26"),
        "dy": down,
        "limit": alt.expr("width / 2 - 26"),
        "fontWeight": "bold",
    }
    named = chart.encode(text="label:N")
    return [
        chart.mark_rule(color=GREY, x2Offset=across, y2Offset=down, aria=False).encode(x2=x, y2=y),
        named.mark_text(**look, stroke="white", strokeWidth=4, aria=False),
        named.mark_text(**look),
    ]
