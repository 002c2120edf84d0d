"""Charts of the risk model: its odds ratios, splines, ROC curves and calibration."""

import altair as alt

from vladdb.charts import figure
from vladdb.charts.figure import BETTER, GREY, INK, WORSE, Figure, layered, once, source, tooltips
from vladdb.charts.reading import chart_rows
from vladdb.charts.words import NO_PROFILE, plain, renewals, risk_settings, term_words
from vladdb.errors import check_choice
from vladdb.results.records import ResultTables, Row, grouped

_COLOURS = [INK, BETTER, WORSE, GREY, "#6b3fa0", "#1d7a4f"]
_ENDS = ("odds_ratio", "odds_ratio_lower", "odds_ratio_upper")


def odds_ratios(results: ResultTables, indicator: Row) -> Figure:
    terms = chart_rows(results, indicator, "terms", "no odds ratios: its risk is supplied, or has no terms.")
    for term in terms:
        term["words"] = term_words(term["term"], indicator)
    scale, axis = figure.ratio_axis(term[end] for term in terms for end in _ENDS)
    x = alt.X("odds_ratio:Q", scale=scale, axis=axis, title=odds_ratio_heading(indicator))
    each = source("terms").encode(
        y=alt.Y("words:N", sort=None, title=None, axis=alt.Axis(ticks=False, domain=False, grid=True, labelLimit=150)),
        tooltip=tooltips(
            words="Term", odds_ratio=("Odds ratio", ".2f"), odds_ratio_lower=("From", ".2f"),
            odds_ratio_upper=("To", ".2f"),
        ),
    )  # fmt: skip
    layout = layered(
        each.mark_point(filled=True, shape="square", size=60, color=INK, opacity=1).encode(x=x),
        each.mark_rule(color=INK).encode(x="odds_ratio_lower:Q", x2="odds_ratio_upper:Q"),
        each.mark_text(align="left", x="width", dx=8).encode(text=alt.Text("odds_ratio:Q", format=".2f")),
        once().mark_rule(color=GREY, strokeDash=[4, 3]).encode(x=alt.datum(1)),
        width=480,
        height=22 * len(terms),
    )
    notes = [
        "A term to the right of 1 raises a patient's expected risk, and one to the left lowers it.",
        "Each is against patients without it, or against the level that is not listed.",
    ]
    if risk_settings(indicator).get("interactions"):
        notes.append(
            "A term that interacts with another is at that one's reference level, or with no interval at its median."
        )
    if indicator["rolling_months"]:
        notes.append(f"This is the latest of the rolling models, for {terms[0]['model_id']}.")
    elif renewals(indicator):
        notes.append("This is the model of the latest baseline.")
    return Figure("Odds ratios of the risk model", notes, layout, {"terms": terms})


def odds_ratio_heading(indicator: Row) -> str:
    risk = risk_settings(indicator)
    if risk.get("by_diagnosis"):
        return "Median odds ratio (middle 80% of the diagnosis groups)"
    return "Odds ratio, as published" if risk.get("coefficients") else "Odds ratio (95% interval)"


def spline(results: ResultTables, indicator: Row, variable: str) -> Figure:
    curves = grouped(chart_rows(results, indicator, "splines", "no splines."), "variable")
    check_choice("variable", variable, curves)
    scale, axis = figure.ratio_axis(point[end] for point in curves[variable] for end in _ENDS)
    points = source("points").encode(
        x=alt.X("value:Q", title=plain(variable), scale=alt.Scale(zero=False, nice=False)),
        y=alt.Y("odds_ratio:Q", title="Odds ratio against the median", scale=scale, axis=axis),
    )
    layout = layered(
        once().mark_rule(color=GREY, strokeDash=[4, 3]).encode(y=alt.datum(1)),
        points.transform_calculate(odds_ratio="datum.odds_ratio_lower")
        .mark_area(color=GREY, opacity=0.22, interpolate="monotone", aria=False)
        .encode(y2="odds_ratio_upper:Q"),
        points.mark_line(color=INK, interpolate="monotone"),
        points.mark_point(color=INK, filled=True, size=18).encode(
            tooltip=tooltips(value=(plain(variable), "~g"), odds_ratio=("Odds ratio", ".2f"))
        ),
        width=400,
        height=260,
    )
    risk = risk_settings(indicator)
    notes = [
        "The curve is the odds of the event at each value, against a like patient at the median.",
        "Dots are every other percentile of the cases.",
    ]
    if any(variable in pair for pair in risk["interactions"]):
        notes.append("It interacts with other terms, and this is at their reference levels and medians.")
    if risk.get("by_diagnosis"):
        notes.append("This is the median of the diagnosis groups' curves, and the band holds the middle 80%.")
    elif curves[variable][0]["odds_ratio_lower"] is not None:
        notes.append("The band is a 95% interval.")
    return Figure(f"How risk changes with {variable.replace('_', ' ')}", notes, layout, {"points": curves[variable]})


def roc(results: ResultTables, indicator: Row) -> Figure:
    points = _main_periods(chart_rows(results, indicator, "roc", "no ROC curve: all its cases have the same outcome."))
    for point in points:
        point["curve"] = plain(point.pop("period"))
    return _roc("How well risk tells patients apart (ROC)", points, [])


def profile_roc(results: ResultTables, indicator: Row) -> Figure:
    points = chart_rows(results, indicator, "profile_roc", NO_PROFILE)
    notes = ["Curves that lie on one another mean that knowing who gave the care adds little to knowing the patient."]
    return _roc("What each model adds (ROC)", points, notes)


def _roc(title: str, points: list[Row], more_notes: list[str]) -> Figure:
    for point in points:
        auc, lower, upper = (point.pop(name) for name in ("auc", "auc_lower", "auc_upper"))
        point["curve"] += f", AUC {auc:.3f}" + ("" if lower is None else f" ({lower:.3f} to {upper:.3f})")
    share = alt.Axis(format="%", tickCount=5)
    two_lines = "split(datum.label, ', ')"
    legend = alt.Legend(
        title=None, symbolType="stroke", symbolSize=900, symbolStrokeWidth=2, labelExpr=two_lines, clipHeight=30
    )
    curves = (
        source("points")
        .mark_line(strokeWidth=1.8)
        .encode(
            x=alt.X("false_positive_rate:Q", title="Cases without the event rated high risk", axis=share),
            y=alt.Y("true_positive_rate:Q", title="Cases with the event rated high risk", axis=share),
            color=alt.Color("curve:N", sort=None, scale=alt.Scale(range=_COLOURS), legend=legend),
            strokeDash=alt.StrokeDash("curve:N", sort=None, scale=alt.Scale(range=figure.DASHES), legend=legend),
            order="point:Q",
        )
    )
    notes = [
        "The further a curve bows above the grey diagonal, the better.",
        "An area under the curve (AUC) of 0.5 is guessing, and 1 is perfect. Brackets hold 95% intervals.",
        *more_notes,
    ]
    return Figure(title, notes, layered(_diagonal(1), curves, width=400, height=360), {"points": points})


def calibration(results: ResultTables, indicator: Row) -> Figure:
    groups = _main_periods(chart_rows(results, indicator, "calibration", "no scored cases."))
    for group in groups:
        group["period"] = plain(group["period"])
    top = 1.08 * max([0.001, *(group[rate] for group in groups for rate in ("observed_rate", "expected_rate"))])
    scale, share = alt.Scale(domain=[0, top], nice=False), alt.Axis(format="~%", tickCount=5)
    events = indicator["event_name"]
    points = (
        source("groups")
        .mark_point(size=80, opacity=1, strokeWidth=1.8)
        .encode(
            x=alt.X("expected_rate:Q", title=f"Expected rate of {events}", scale=scale, axis=share),
            y=alt.Y("observed_rate:Q", title=f"Observed rate of {events}", scale=scale, axis=share),
            color=alt.Color("period:N", title=None, scale=alt.Scale(range=_COLOURS)),
            shape=alt.Shape("period:N", title=None, scale=alt.Scale(range=["circle", "cross", "diamond", "square"])),
            tooltip=tooltips(
                period="Period", cases=("Cases", ","), observed=("Observed", ","), expected=("Expected", ",.1f")
            ),
        )
    )
    notes = [
        "Each mark is a group of cases with similar risk. On the diagonal, the model is right for that group.",
        f"Above it there were more {events} than it expected.",
    ]
    layout = layered(_diagonal(top), points, width=400, height=360)
    return Figure("Whether expected risk comes true (calibration)", notes, layout, {"groups": groups})


def _main_periods(found: list[Row]) -> list[Row]:
    """Every year would crowd the chart. The other periods serve where there is no baseline to compare with."""
    return [row for row in found if row["period"] in ("baseline", "monitored")] or found


def _diagonal(top: float) -> alt.Chart:
    line = once().mark_rule(color=figure.PALE, strokeWidth=1.5)
    diagonal: alt.Chart = line.encode(x=alt.datum(0), y=alt.datum(0), x2=alt.datum(top), y2=alt.datum(top))
    return diagonal
