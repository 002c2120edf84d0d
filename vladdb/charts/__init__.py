"""Altair charts of `Results`. Each shows in Jupyter, and holds its own data, title and caption.

For a manuscript, each takes `names=False`, which hides hospitals' names, and `caption=False`.
"""

from __future__ import annotations

import typing as _typing

from vladdb.charts import cohort as _cohort
from vladdb.charts import comparison as _comparison
from vladdb.charts import curves as _curves
from vladdb.charts import reading as _reading
from vladdb.charts import risk as _risk
from vladdb.charts import trends as _trends

if _typing.TYPE_CHECKING:
    from collections.abc import Callable

    from altair import LayerChart

    from vladdb.charts.figure import Figure
    from vladdb.results.records import ResultTables

__all__ = [
    "calibration",
    "cohort_flow",
    "funnel",
    "league_table",
    "odds_ratios",
    "profile_roc",
    "roc",
    "spline",
    "trend",
    "vlad",
]


class _Options(_typing.TypedDict, total=False):
    names: bool
    caption: bool


def vlad(
    results: ResultTables,
    indicator: str,
    unit: str,
    style: _typing.Literal["limits", "signals"] = "limits",
    x: _typing.Literal["case", "date"] = "case",
    **options: _typing.Unpack[_Options],
) -> LayerChart:
    """One unit's VLAD with its signals and review windows: with its limit lines or without, by case or by date."""
    return _chart(results, indicator, _curves.vlad, str(unit), style, x, **options)


def trend(results: ResultTables, indicator: str, unit: str, **options: _typing.Unpack[_Options]) -> LayerChart:
    """One unit's observed over expected events by rolling year and by quarter, with its alerts and reviews."""
    return _chart(results, indicator, _trends.trend, str(unit), **options)


def funnel(
    results: ResultTables, indicator: str, unit: str | None = None, **options: _typing.Unpack[_Options]
) -> LayerChart:
    """Each unit's observed over expected events. Given a `unit`, its peers are drawn, and it alone is named."""
    return _chart(results, indicator, _comparison.funnel, None if unit is None else str(unit), **options)


def league_table(
    results: ResultTables, indicator: str, unit_type: str | None = None, **options: _typing.Unpack[_Options]
) -> LayerChart:
    """The profile's shrunken residuals with their intervals, for one unit type: by default the outer one."""
    return _chart(results, indicator, _comparison.league, unit_type, **options)


def calibration(results: ResultTables, indicator: str, **options: _typing.Unpack[_Options]) -> LayerChart:
    """Observed against expected rates by group of risk, in the baseline and the monitored period."""
    return _chart(results, indicator, _risk.calibration, **options)


def roc(results: ResultTables, indicator: str, **options: _typing.Unpack[_Options]) -> LayerChart:
    """The risk model's ROC curves in the baseline and the monitored period."""
    return _chart(results, indicator, _risk.roc, **options)


def profile_roc(results: ResultTables, indicator: str, **options: _typing.Unpack[_Options]) -> LayerChart:
    """The ROC curves of the profile's models, and of model 3 with each unit type alone."""
    return _chart(results, indicator, _risk.profile_roc, **options)


def odds_ratios(results: ResultTables, indicator: str, **options: _typing.Unpack[_Options]) -> LayerChart:
    """The risk model's odds ratios with their intervals. Of rolling models, the latest."""
    return _chart(results, indicator, _risk.odds_ratios, **options)


def spline(results: ResultTables, indicator: str, variable: str, **options: _typing.Unpack[_Options]) -> LayerChart:
    """How the odds change with a column that has a spline. Of rolling models, the latest."""
    return _chart(results, indicator, _risk.spline, variable, **options)


def cohort_flow(results: ResultTables, indicator: str, **options: _typing.Unpack[_Options]) -> LayerChart:
    """How the cohort rules narrow the extract down to the cases. It also draws for an indicator with no results."""
    return _chart(results, indicator, _cohort.flow, **options)


def _chart(
    results: ResultTables,
    indicator: str,
    draw: Callable[..., Figure],
    *choices: object,
    names: bool = True,
    caption: bool = True,
) -> LayerChart:
    about = _reading.described(results, indicator)
    if draw is not _cohort.flow:
        _reading.check_results(about)
    figure = draw(results, about, *choices)
    return (figure if names else figure.anonymous()).chart(about["title"], _reading.project_label(results), caption)
