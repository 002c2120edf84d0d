"""A chart in parts, so that the report can draw thousands from one layout, and the look that all charts share."""

import math
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, replace

import altair as alt

from vladdb.results.records import Row

INK, GREY, PALE = "#1c2530", "#5b6673", "#c9d1da"
# Orange and blue stay apart for colour-blind readers. Shape, dash or position always says the same as the colour.
WORSE, BETTER = "#b3430b", "#1463a5"
DASHES = [[1, 0], [8, 4], [2, 3], [10, 3, 2, 3], [14, 4], [4, 7]]
_THEME: Row = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "background": "white",
    "view": {"stroke": None},
    "title": {"anchor": "start", "frame": "bounds", "fontSize": 16, "color": INK, "offset": 12}
    | {"subtitleFontSize": 12, "subtitleColor": GREY, "subtitlePadding": 6, "subtitleLineHeight": 16},
    "axis": {"labelFontSize": 12, "titleFontSize": 12, "labelColor": INK, "titleColor": INK, "titlePadding": 8}
    | {"gridColor": "#edf0f3", "domainColor": PALE, "tickColor": PALE, "labelSeparation": 6},
    "legend": {"orient": "bottom", "direction": "vertical", "labelFontSize": 12, "labelLimit": 320, "offset": 6}
    | {"padding": 7, "titleFontSize": 12, "titleLimit": 320, "labelColor": INK, "titleColor": INK, "clipHeight": 15},
    "text": {"fontSize": 12, "color": INK},
}


@dataclass(frozen=True)
class Figure:
    title: str
    notes: list[str]
    """How to read it, in sentences."""
    layout: alt.LayerChart
    """Marks and encodings over named datasets. It holds no rows."""
    datasets: dict[str, list[Row]]
    statistics: str = ""
    """Figures that a manuscript needs, which stay when the notes are left out."""
    anonymous_title: str | None = None
    """For a chart whose title names a hospital."""

    def chart(self, subject: str | None, label: str | None, with_notes: bool = True) -> alt.LayerChart:
        """The chart standing alone, with its rows and its words."""
        characters = int(self.layout["width"]) // 6 + 8
        subtitle = textwrap.wrap(". ".join(filter(None, [label, subject, self.statistics])), characters)
        subtitle += textwrap.wrap(" ".join(self.notes), characters) * with_notes
        whole = self.layout.copy(deep=False)
        whole.title = alt.TitleParams(text=textwrap.wrap(self.title, characters * 2 // 3), subtitle=subtitle)
        whole.datasets = self.datasets
        return whole

    def anonymous(self) -> "Figure":
        """The same chart with no name or identifier, even in the data that a saved file carries."""
        datasets = {
            name: [row | dict.fromkeys(row.keys() & {"unit", "name", "episode_id"}, "") for row in rows]
            for name, rows in self.datasets.items()
        }
        datasets |= {name: [] for name in datasets.keys() & {"labels"}}
        return replace(self, title=self.anonymous_title or self.title, datasets=datasets)


def as_dict(chart: alt.LayerChart) -> Row:
    """Unchecked against Vega-Lite's schema, which is slow. The tests check it."""
    return chart.to_dict(validate=False)


def source(name: str) -> alt.Chart:
    return alt.Chart(alt.NamedData(name))


def once() -> alt.Chart:
    """For a mark that is drawn once, whatever the rows."""
    return alt.Chart(alt.sequence(0, 1))


def layered(*layers: alt.Chart, width: int = 720, height: int = 340) -> alt.LayerChart:
    return alt.LayerChart(layer=list(layers), width=width, height=height, config=alt.Config(**_THEME))


def beside_the_scale(expression: str) -> Row:
    """A place along x that takes no part in sizing the scale, for a layer that may have no rows: Vega would warn."""
    return {"value": {"expr": f"scale('x', {expression})"}}


def line_legend(title: str | None = None) -> alt.Legend:
    return alt.Legend(title=title, symbolType="stroke", symbolSize=900, symbolStrokeColor=INK, symbolStrokeWidth=1.5)


def tooltips(**fields: str | tuple[str, str]) -> list[alt.Tooltip]:
    """Each field's title, or its title and number format."""
    return [
        alt.Tooltip(f"{field}:N", title=shown)
        if isinstance(shown, str)
        else alt.Tooltip(f"{field}:Q", title=shown[0], format=shown[1])
        for field, shown in fields.items()
    ]


def ratio_axis(values: Iterable[float | None]) -> tuple[alt.Scale, alt.Axis]:
    """A logarithmic scale that takes in 1, with round ticks. Values beyond a thousandfold stop at its edge."""
    known = [min(max(value, 1e-3), 1e3) for value in values if value is not None]
    low, high = min([*known, 0.9]) / 1.05, max([*known, 1.1]) * 1.05
    span = math.log10(high / low)
    steps = (1,) if span > 3 else (1, 2, 5) if span > 0.9 else (1, 1.25, 1.5, 2, 3, 4, 5, 6.5, 8)
    ticks = [step * 10.0**power for power in range(-3, 4) for step in steps]
    return (
        alt.Scale(type="log", domain=[low, high], nice=False, clamp=True),
        alt.Axis(values=[tick for tick in ticks if low <= tick <= high], format="~g", labelOverlap="greedy"),
    )
