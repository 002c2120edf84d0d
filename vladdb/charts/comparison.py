"""Charts that set units side by side: the funnel and the league table."""

import json
from collections.abc import Collection
from itertools import pairwise
from typing import Any

import altair as alt

from vladdb.charts import figure, labels
from vladdb.charts.figure import BETTER, GREY, INK, WORSE, Figure, layered, once, source, tooltips
from vladdb.charts.reading import chart_rows
from vladdb.charts.words import NO_PROFILE, counted, day, noun
from vladdb.definitions.schema import Funnel
from vladdb.errors import check_choice, check_unit
from vladdb.results.records import ResultTables, Row, grouped

_MOST_LABELS = 6
_MOST_NAMED_ROWS = 50
_DASH = "M-1.2,-0.3H1.2V0.3H-1.2Z"
# No triangles: on a VLAD, one that points up means better, and here up is worse.
_MARKS = {
    "higher": ("Above the usual spread", "diamond", WORSE),
    "lower": ("Below the usual spread", "square", BETTER),
    "as_expected": ("Within the usual spread", "circle", GREY),
    "not_comparable": ("Not comparable", "M-0.3,-1.2H0.3V1.2H-0.3Z", INK),
    "unsure": ("Outside, but too few cases to tell", "cross", "#97a1ad"),
}
_ANONYMOUS = "Its own marks are ringed, and the others are not named."
_ENDS = ("odds_ratio_lower", "odds_ratio_upper")
_LIMITS = {"overdispersed": "allowing for usual variation", "poisson": "chance alone"}

_FLAGGED = "A question mark before a name means that its records could explain its result."


def funnel(results: ResultTables, indicator: Row, unit: str | None = None, also: Collection[str] = ()) -> Figure:
    """Given a `unit`, only its peers are drawn, and all but it and those in `also` are anonymous."""
    units = chart_rows(results, indicator, "funnel", "no funnel, as no unit has cases in the compared months.")
    if unit is not None:
        check_unit(unit, {row["unit"]: row["name"] for row in units}, " in the funnel")
        peer_group = next(row["peer_group"] for row in units if row["unit"] == unit)
        if peer_group is not None:
            units = [row for row in units if row["peer_group"] == peer_group]
    return funnel_of(units, indicator, unit, also)


def _lie_on_a_curve(units: list[Row]) -> bool:
    """For a common outcome, limits depend on each unit's risks too, and a line through them would zigzag."""
    limits = [row["overdispersed_lower"] or 0 for row in sorted(units, key=lambda row: row["expected"])]
    return all(later > earlier - 1e-9 for earlier, later in pairwise(limits))


def _limits(names: list[str], is_smooth: bool) -> Any:
    limits = source("limits").transform_calculate(height="datum.ratio")
    if not is_smooth:
        strength = alt.Opacity("limit:O", scale=alt.Scale(domain=names, range=[1, 0.3]), title="Limits")
        return limits.mark_point(shape=_DASH, size=50, filled=True, color=INK, clip=True, aria=False).encode(strength)
    dashes = alt.Scale(domain=names, range=[[1, 0], [2, 4]])
    return limits.mark_line(color=INK, strokeWidth=1.2, clip=True, aria=False).encode(
        detail="line:N", strokeDash=alt.StrokeDash("limit:N", scale=dashes, legend=figure.line_legend("Limits"))
    )


def funnel_axes(units: list[Row], indicator: Row, top: float, height_title: str) -> tuple[alt.X, alt.Y]:
    widest = 1.04 * max(row["expected"] for row in units)
    ticks = [step * 10**power for power in range(8) for step in (1, 2, 5)]
    x = alt.X(
        "expected:Q",
        title=f"Expected {indicator['event_name']} (larger {noun(indicator)}s to the right)",
        scale=alt.Scale(type="sqrt", domain=[0, widest], nice=False),
        axis=alt.Axis(values=[0, *(tick for tick in ticks if widest / 120 < tick < widest)], format=",d", grid=False),
    )
    return x, alt.Y("height:Q", title=height_title, scale=alt.Scale(domain=[0, top], nice=False))


def funnel_of(units: list[Row], indicator: Row, unit: str | None = None, also: Collection[str] = ()) -> Figure:
    units, events = [dict(row) for row in units], indicator["event_name"]
    kind = noun(indicator)
    flagged = [row for row in units if row["band"] in ("higher", "lower")]
    if unit is None:
        labelled = flagged if len(flagged) <= _MOST_LABELS else []
    else:
        labelled = [row for row in units if row["unit"] == unit or row["unit"] in also]
    # One event at a tiny unit gives a huge ratio, which would flatten the rest.
    ratios = [row["ratio"] for row in units if row["expected"] >= 5 or row in flagged + labelled]
    # The limit that decides is in view for the larger half of the units, and for those that are named.
    larger = sorted(units, key=lambda row: row["expected"])[len(units) // 2 :]
    deciding = [row["overdispersed_upper"] or 0 for row in larger + labelled if row["expected"] >= 1]
    top = 1.12 * max([2, *ratios, *deciding])
    for row in units:
        row["height"] = min(row["ratio"], top)
    _mark_flagged(units)
    levels = Funnel(**json.loads(indicator["definition"])["monitor"].get("funnel", {}))
    legend = {name: f"{100 * getattr(levels, name):g}%, {words}" for name, words in _LIMITS.items()}
    by_peers = grouped(units, "compared_with")
    limits = [
        {"expected": row["expected"], "ratio": row[f"{name}_{side}"], "limit": words, "line": f"{side} {number}"}
        for name, words in legend.items()
        for side in ("lower", "upper")
        for number, peers in enumerate(by_peers.values())
        for row in peers
    ]
    for limit in limits:
        # Renderers lose a line that runs to astronomic heights.
        limit["ratio"] = None if limit["ratio"] is None else min(limit["ratio"], 100 * top)

    x, y = funnel_axes(units, indicator, top, f"Observed ÷ expected {events}")
    details = tooltips(
        name="Name", cases=("Cases", ","), observed=("Observed", ","), expected=("Expected", ",.1f"),
        ratio=("Observed ÷ expected", ".2f"),
    )  # fmt: skip
    # Where there is no room for every name, those outside the limits come first.
    named_marks = sorted(labelled, key=lambda row: row not in flagged)[: labels.MOST]
    is_smooth = all(_lie_on_a_curve(peers) for peers in by_peers.values())
    layout = layered(
        once().mark_rule(color=GREY).encode(y=alt.datum(1)),
        _limits(list(legend.values()), is_smooth).encode(x=x, y=y),
        # A ring above its mark would take the pointer, and hide the tooltip.
        source("rings").mark_point(size=260, color=INK, strokeWidth=1.2, opacity=1).encode(x=x, y=y),
        _banded(source("units"), units, 60).encode(x=x, y=y, tooltip=details if unit is None else details[3:]),
        *labels.layers(source("labels").encode(x=x, y=y), "expected", "height"),
    )
    against = next(iter(by_peers)) if len(by_peers) == 1 else "its own peer group, which has its own lines"
    notes = [
        f"Each mark is one {kind}, from {day(units[0]['from_date'])} to {day(units[0]['to_date'])}, compared with"
        f" {against}. At a height of 1 it had as many {events} as expected, and at 2 it had twice as many."
        f" Beyond the {'dotted lines' if is_smooth else 'pale ticks'}, a difference is too large to be chance."
        f" Beyond the {'solid lines' if is_smooth else 'dark ticks'}, it is unusual among {kind}s."
    ]
    if any(not row["comparable"] for row in units):
        notes.append(f"An upright bar marks one that recorded so few {events} that it cannot be compared.")
    if any(row["band"] == "unsure" for row in units):
        notes.append("A cross marks one that looks unusual, but has so few cases that this could be chance.")
    if above := sum(row["ratio"] > top for row in units):
        notes.append(f"The top edge holds {counted(above, f'small {kind}s')} whose results are off the scale.")
    if unit is None and any(row["check_data_first"] for row in named_marks):
        notes.append(_FLAGGED)
    if unit is not None:
        notes.append(_ANONYMOUS)
    named = ("unit", "name", "cases", "observed") if unit is None else ()
    datasets = {
        "units": _only(units, "expected", "ratio", "height", "band", *named),
        "rings": _only(labelled, "expected", "height"),
        "labels": labels.placed(
            _only(named_marks, "name", "expected", "height"), [1 - row["height"] / top for row in named_marks]
        ),
        "limits": limits,
    }
    return Figure(f"Each {kind} against what was expected (funnel)", notes, layout, datasets)


def league(results: ResultTables, indicator: Row, unit_type: str | None, own: Collection[str] | None = None) -> Figure:
    """Given `own`, all other units are anonymous."""
    by_type = grouped(chart_rows(results, indicator, "league", NO_PROFILE), "unit_type")
    unit_type = unit_type or next(iter(by_type))
    check_choice("unit type", unit_type, by_type)
    units, kind, events = by_type[unit_type], unit_type.replace("_", " "), indicator["event_name"]
    for place, row in enumerate(reversed(units)):
        row["place"] = place
    has_flagged = _mark_flagged(units)
    listed = own is None and len(units) <= _MOST_NAMED_ROWS
    labelled = [row for row in units if row["unit"] in (own or ())]

    scale, axis = figure.ratio_axis(row[end] for row in units for end in _ENDS)
    against = units[0]["against"]
    x = alt.X("odds_ratio:Q", scale=scale, axis=axis, title=["Odds ratio against", against])
    padding = 0.7 if listed else len(units) / 40
    y = alt.Y("place:O", axis=None, scale=alt.Scale(type="point", padding=padding))
    details = tooltips(
        name="Name", rank="Rank", odds_ratio=("Odds ratio", ".2f"), odds_ratio_lower=("From", ".2f"),
        odds_ratio_upper=("To", ".2f"),
    )  # fmt: skip
    each = source("units").encode(y=y, tooltip=details if own is None else details[2:])
    rings = source("rings").encode(y=y)
    span: Row = {"x": "odds_ratio_lower:Q", "x2": "odds_ratio_upper:Q"}
    layers = [
        once().mark_rule(color=INK, strokeDash=[4, 3]).encode(x=alt.datum(1)),
        each.mark_rule(color=GREY if listed else figure.PALE).encode(**span),
        _banded(each, units, 60 if listed else 28).encode(x=x),
    ]
    if listed:
        room = alt.expr("width < 380 ? 120 : 230")
        layers.append(each.mark_text(align="right", x=0, dx=-8, limit=room).encode(text="name:N"))
    layers.append(rings.mark_rule(color=INK, strokeWidth=2).encode(**span))
    layers.append(rings.mark_point(size=220, color=INK, strokeWidth=1.2, opacity=1).encode(x=x))
    layers += labels.layers(source("labels").encode(x=x, y=y), "odds_ratio", "place")
    named_marks = sorted(labelled, key=lambda row: row["band"] == "as_expected")[: labels.MOST]
    depths = [(row["place"] + padding) / max(1, len(units) - 1 + 2 * padding) for row in named_marks]
    first = min(indicator["baseline_from"], indicator["monitor_from"])
    notes = [
        f"Each line is one {kind}'s 95% interval, in order of rank, with the most {events} for its patients at the"
        f" top. One that crosses 1 cannot be told from {against}, whatever its rank.",
        f"Small {kind}s are drawn towards 1.",
        f"It covers every case from {day(first)} to {day(indicator['monitor_to'])}, any baseline included, so it can"
        " differ from the funnel.",
    ]
    if has_flagged and own is None:
        notes.append(_FLAGGED)
    if own is not None:
        notes.append(_ANONYMOUS)
    named = ("unit", "name", "rank") if own is None else ()
    drawn = ("place", "odds_ratio", *_ENDS)
    datasets = {
        "units": _only(units, *drawn, "band", *named),
        "rings": _only(labelled, *drawn),
        "labels": labels.placed(_only(named_marks, *drawn, "name"), depths),
    }
    layout = layered(*layers, width=520, height=17 * len(units) + 10 if listed else 380)
    icc, lower, upper = (units[0][name] for name in ("icc", "icc_lower", "icc_upper"))
    interval = "" if lower is None or upper is None else f" ({lower:.1%} to {upper:.1%})"
    return Figure(f"League table by {kind}", notes, layout, datasets, "" if icc is None else f"ICC {icc:.1%}{interval}")


def _mark_flagged(units: list[Row]) -> bool:
    """Put a mark before each flagged unit's name, where no shortening cuts it off. Returns whether there are any."""
    flagged = [row for row in units if row["check_data_first"]]
    for row in flagged:
        row["name"] = f"(?) {row['name']}"
    return bool(flagged)


def _banded(chart: alt.Chart, units: list[Row], size: int) -> alt.Chart:
    """A shape and a colour for each band that occurs."""
    bands = [band for band in _MARKS if any(row["band"] == band for row in units)]
    words, shapes, colours = zip(*(_MARKS[band] for band in bands), strict=True)
    legend = alt.Legend(title=None, labelExpr=f"{list(words)}[indexof({bands}, datum.value)]", symbolSize=90)
    # At one size, a diamond covers half the area of a square.
    flagged = alt.when("datum.band == 'higher'").then(alt.value(size * 2.2)).when("datum.band == 'lower'")
    marks: alt.Chart = chart.mark_point(filled=True, opacity=0.85).encode(
        shape=alt.Shape("band:N", scale=alt.Scale(domain=bands, range=list(shapes)), legend=legend),
        color=alt.Color("band:N", scale=alt.Scale(domain=bands, range=list(colours)), legend=legend),
        size=flagged.then(alt.value(size * 1.1)).otherwise(alt.value(size * 0.7)),
    )
    return marks


def _only(found: list[Row], *columns: str) -> list[Row]:
    return [{column: row[column] for column in columns} for row in found]
