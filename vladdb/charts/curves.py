"""The VLAD chart: the curve, its limits, its signals and their review windows."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import altair as alt

from vladdb.charts import figure
from vladdb.charts.figure import BETTER, GREY, INK, WORSE, Figure, once, source, tooltips
from vladdb.charts.reading import QUERIES, doubts
from vladdb.charts.words import compared_with, expected_from, noun, renewals, risk_settings
from vladdb.errors import VladdbError, check_choice, check_unit
from vladdb.results.records import ResultTables, Row, batches, from_project, rows, unit_words

STYLES = ("limits", "signals")
AXES = ("case", "date")
MOST_CASES = 2400
MOST_CASES_OF_ALL_DIAGNOSES = 400  # Nearly every hospital's chart is long, and a report has them all.
LEAST_EXPECTED = 25
"""How many of a review window's cases the report lists, and so a thinned chart keeps."""
_DIRECTIONS = ["worse", "better"]
_MONTH, _DAY = "%b %Y", "%-d %b %Y"


def vlad(results: ResultTables, indicator: Row, unit: str, style: str, along: str) -> Figure:
    check_choice("style", style, STYLES)
    check_choice("x", along, AXES)
    key = indicator["indicator"]
    if from_project(results):
        charted = "select unit, name, has_past, expected_from from unit_status where indicator = $indicator"
    else:
        charted = "select distinct unit, unit as name from vlad where indicator = $indicator"
    charts = {row["unit"]: row for row in rows(results, charted, indicator=key)}
    names = {code: row["name"] or code for code, row in charts.items()}
    if not names:
        raise VladdbError(f'The indicator "{key}" has no VLADs: its monitoring is off, or no case is in the period.')
    check_unit(unit, names, f' with a VLAD for "{key}"')
    indicator = of_chart(indicator, charts[unit])
    [(_, datasets)] = series(results, indicator, [unit])
    if along == "date" and any(case["discharged"] is None for case in datasets["cases"]):
        raise VladdbError('These cases have no dates to draw them by. Use x="case".')
    drawn = layout(indicator["event_name"], compared_with(indicator), style, along, bool(datasets["signals"]))
    notes = doubts(results, indicator, unit) + reading(indicator, datasets)
    return Figure(unit_words(unit, names[unit]), notes, drawn, datasets, anonymous_title="VLAD")


def of_chart(indicator: Row, chart: Row) -> Row:
    """The indicator's row, with what this unit's chart is compared with."""
    return indicator | {name: chart[name] for name in ("has_past", "expected_from") if name in chart}


def most_cases(about: Row) -> int:
    """A longer chart is thinned."""
    return MOST_CASES_OF_ALL_DIAGNOSES if risk_settings(about).get("by_diagnosis") else MOST_CASES


def series(
    results: ResultTables, about: Row, units: list[str] | None = None
) -> Iterator[tuple[str, dict[str, list[Row]]]]:
    """Each of these units, or of all, with the datasets of its chart."""
    indicator = about["indicator"]
    signals = dict(batches(results, QUERIES / "signals.sql", "unit", indicator=indicator, units=units))
    windows = dict(batches(results, QUERIES / "windows.sql", "unit", indicator=indicator, units=units))
    levels = rows(results, QUERIES / "levels.sql", indicator=indicator)
    in_groups = rows(results, QUERIES / "group_alerts.sql", indicator=indicator) if from_project(results) else []
    renewed = list(map(str, renewals(about)))
    thinning = {
        "most": most_cases(about),
        "least_expected": LEAST_EXPECTED,
        "windows": [window | {"unit": code} for code, own in windows.items() for window in own],
    }
    for code, cases in batches(results, QUERIES / "cases.sql", "unit", indicator=indicator, units=units, **thinning):
        marks = {"signals": signals.get(code, []), "windows": windows.get(code, [])}
        marks["groups"] = [_on_the_day(row, cases) for row in in_groups if row["unit"] == code]
        yield code, {"cases": cases, **marks, "levels": levels, "starts": _starts(cases, renewed)}


def _on_the_day(alert: Row, cases: list[Row]) -> Row:
    near = next((case for case in cases if case["discharged"] >= alert["signalled_on"]), cases[-1])
    return {"case_number": near["case_number"], "discharged": alert["signalled_on"], "what": alert["what"]}


def _starts(cases: list[Row], renewed: list[str]) -> list[Row]:
    """The first case of each later segment, with why it begins."""
    return [
        {"case_number": case["case_number"], "discharged": case["discharged"]}
        | {
            "why": "Baseline renewed"
            if any(last["discharged"] < day <= case["discharged"] for day in renewed)
            else "Restart"
        }
        for last, case in pairwise(cases)
        if case["opens"]
    ]


def reading(indicator: Row, datasets: dict[str, list[Row]]) -> list[str]:
    cases = datasets["cases"]
    notes = [
        f"This variable life-adjusted display (VLAD) compares the {noun(indicator)} with {expected_from(indicator)}.",
        f"It falls with more {indicator['event_name']} than expected and rises with fewer.",
    ]
    if datasets["signals"]:
        notes.append("A signal asks for a review of the shaded cases, and is not a finding of poor care.")
    else:
        notes.append("It has reached no limit. On a chart with few cases, that would be no reassurance.")
    if datasets["groups"]:
        notes.append("A triangle with a code marks where that diagnosis group's own chart signalled.")
    if cases[-1]["segment"] > cases[0]["segment"]:
        notes.append("It starts again from zero at each upright line.")
    if len(cases) < cases[-1]["case_number"]:
        notes.append(
            f"{len(cases):,} of the {cases[-1]['case_number']:,} cases are drawn, keeping its outline, every signal"
            " and the least expected cases to review."
        )
    return notes


@cache
def layout(events: str, against: str, style: str, along: str, marked: bool) -> alt.LayerChart:
    """`marked` adds the signals and their windows. Vega cannot size a legend or a scale from no rows."""
    x = _x(along)
    # The report's script sets `heights` to fit the cases that are in view.
    heights = alt.param(name="heights", value=None)
    scale = alt.Scale(padding=36, nice=False, domainRaw=heights)
    y = alt.Y("vlad:Q", title=[f"Expected minus observed {events}", f"against {against}"], scale=scale)
    cases, signals, starts, groups = (_placed(name, along) for name in ("cases", "signals", "starts", "groups"))
    placed = figure.beside_the_scale("datum.x")
    corner = once().encode(x=alt.value(6))
    return figure.layered(
        *([_windows(along).encode(x=x)] if marked else []),
        once().mark_rule(color=GREY, clip=True).encode(y=alt.YDatum(0)).add_params(heights),
        starts.mark_rule(color=GREY, strokeDash=[2, 2], clip=True).encode(x=placed),
        starts.mark_text(align="left", dx=4, y=24, color=GREY, clip=True).encode(x=placed, text="why:N"),
        groups.transform_window(row="row_number()")
        .mark_text(y=alt.expr("height - 26 - 14 * ((datum.row - 1) % 3)"), fontWeight="bold", clip=True)
        .encode(x=placed, text="what:N"),
        *([_limits(cases).encode(x=x, y=y)] if style == "limits" else []),
        _curve(cases, along).encode(x=x, y=y),
        corner.mark_text(text=f"↑ Fewer {events} than expected", align="left", color=BETTER, y=8),
        corner.mark_text(text=f"↓ More {events} than expected", align="left", color=WORSE, y=alt.expr("height - 9")),
        _hover(along).encode(x=x, y=y),
        *(layer.encode(x=x, y=y) for layer in (_markers(signals) if marked else [])),
    )


def _placed(name: str, along: str) -> alt.Chart:
    return source(name).transform_calculate(x=_place(along, "case_number", "discharged"))


def _place(along: str, case: str, date: str) -> str:
    # Read in the viewer's time zone, a date could move by a day.
    return f"datum.{case}" if along == "case" else f"toDate(slice(datum.{date}, 0, 10))"


def _x(along: str) -> alt.X:
    ticks = alt.expr("ceil(width / 90)")
    if along == "date":
        formats = alt.TimeFormatSpecifier(year=_MONTH, quarter=_MONTH, month=_MONTH, week=_DAY, date=_DAY, hours=" ")
        axis = alt.Axis(tickCount=ticks, format=formats, grid=False)
        return alt.X("x:T", title="Date of discharge", scale=alt.Scale(type="utc", padding=14), axis=axis)
    scale = alt.Scale(zero=False, nice=False, padding=14)
    whole = "datum.value >= 0 && datum.value % 1 == 0 ? format(datum.value, ',') : ''"
    axis = alt.Axis(tickCount=ticks, tickMinStep=1, labelExpr=whole, grid=False)
    return alt.X("x:Q", title="Case number, in order of discharge", scale=scale, axis=axis)


def _windows(along: str) -> alt.Chart:
    # The step of the window's first case starts at the case before it.
    start = _place(along, "from_case - 1", "from_date")
    legend = alt.Legend(title="Shaded", symbolSize=250)
    shading: alt.Chart = (
        source("windows")
        .transform_calculate(x=start, x2=_place(along, "to_case", "to_date"), key="'Cases to review'")
        .mark_rect(opacity=0.15, stroke=INK, aria=False)
        .encode(x2="x2:Q", fill=alt.Fill("key:N", scale=alt.Scale(range=[GREY]), legend=legend))
    )
    return shading


def _limits(cases: alt.Chart) -> alt.Chart:
    lines: alt.Chart = (
        cases.transform_fold([*_DIRECTIONS], as_=["side", "limits"])
        .transform_calculate(level="sequence(1, length(datum.limits) + 1)")
        .transform_flatten(["limits", "level"], as_=["vlad", "level"])
        .transform_lookup("level", from_=alt.LookupData(alt.NamedData("levels"), "level", ["purpose"]))
        .mark_line(strokeWidth=1.2, aria=False)
        .encode(
            # In the signals' order, this hidden legend would merge with theirs and hide it.
            stroke=alt.Stroke("side:N", scale=alt.Scale(domain=_DIRECTIONS[::-1], range=[BETTER, WORSE]), legend=None),
            strokeDash=alt.StrokeDash(
                "purpose:N",
                scale=alt.Scale(range=figure.DASHES[1:]),
                sort=alt.EncodingSortField("level", op="min"),
                legend=figure.line_legend("Limits (worse below, better above)"),
            ),
            detail="segment:N",
            order="case_number:Q",
        )
    )
    return lines


def _curve(cases: alt.Chart, along: str) -> alt.Chart:
    """Each segment sets out from zero, so that its first case shows as a step too."""
    curve: alt.Chart = (
        cases.transform_calculate(back="datum.opens ? [1, 0] : [0]")
        .transform_flatten(["back"])
        .transform_calculate(
            vlad="datum.back ? 0 : datum.vlad",
            turn="datum.case_number - datum.back",
            x="datum.turn" if along == "case" else "datum.x",
        )
        .mark_line(color=INK, strokeWidth=2, strokeJoin="round", aria=False)
        .encode(detail="segment:N", order="turn:Q")
        # Without the key, scrolling a page would stop at each chart.
        .add_params(alt.selection_interval("zoom", bind="scales", encodings=["x"], zoom="wheel![event.ctrlKey]"))
    )
    return curve


@cache
def _hover(along: str) -> alt.Chart:
    near = alt.selection_point("near", on="pointerover", clear="pointerout", nearest=True, fields=["case_number"])
    details = (
        "{'Case': format(datum.case_number, ','), 'Episode': datum.episode_id, 'Discharged': datum.discharged,"
        " 'Had the event': datum.observed ? 'yes' : 'no', 'Expected risk': format(datum.expected, '.1%'),"
        " 'VLAD': format(datum.vlad, '.2f')}"
    )
    dot: alt.Chart = (
        _placed("cases", along)
        .transform_calculate(details=details)
        .mark_point(filled=True, size=70, color=INK, aria=False)
        .encode(
            opacity=alt.when(near, empty=False).then(alt.value(1)).otherwise(alt.value(0)),
            # `nearest` wraps each row in another, and Vega-Lite's own tooltips then show text as "undefined".
            tooltip=alt.value(alt.expr("(datum.datum || datum).details")),
        )
        .add_params(near)
    )
    return dot


def _markers(signals: alt.Chart) -> list[alt.Chart]:
    """A triangle that points at the signalling case, with the level inside it. Each level keeps its own distance."""
    wanted = "(datum.direction == 'worse' ? -1 : 1) * (19 * datum.level - 3)"
    offset = alt.expr(f"clamp({wanted}, 12 - scale('y', datum.vlad), height - 12 - scale('y', datum.vlad))")
    words = "datum.value == 'worse' ? 'Worse than expected' : 'Better than expected'"
    legend = alt.Legend(title="Signals (number is the level)", labelExpr=words, symbolSize=150)
    details = tooltips(
        direction="Signal",
        level="Level",
        odds_ratio="Tuned to odds ratio",
        case_number=("Case", ","),
        discharged="Discharged",
        review_from_case=("Review from case", ","),
    )
    marked = signals.encode(tooltip=details)
    return [
        signals.mark_rule(color=GREY, y2Offset=offset, aria=False).encode(y2="vlad:Q"),
        marked.mark_point(filled=True, size=460, opacity=1, yOffset=offset).encode(
            shape=alt.Shape(
                "direction:N", scale=alt.Scale(domain=_DIRECTIONS, range=["triangle-down", "triangle"]), legend=legend
            ),
            color=alt.Color("direction:N", scale=alt.Scale(domain=_DIRECTIONS, range=[WORSE, BETTER]), legend=legend),
        ),
        marked.mark_text(color="white", fontSize=11, fontWeight="bold", yOffset=offset, dy=0.5, aria=False).encode(
            text="level:N"
        ),
    ]
