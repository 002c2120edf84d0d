"""Altair charts of `Results`. Each shows in Jupyter, and holds its own data, title and reading."""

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


def vlad(
    results: ResultTables,
    indicator: str,
    unit: str,
    style: _typing.Literal["limits", "signals"] = "limits",
    x: _typing.Literal["case", "date"] = "case",
) -> LayerChart:
    """One unit's VLAD with its signals and review windows: with its limit lines or without, by case or by date."""
    return _chart(results, indicator, _curves.vlad, str(unit), style, x)


def trend(results: ResultTables, indicator: str, unit: str) -> LayerChart:
    """One unit's observed over expected events by rolling year and by quarter, with its alerts and reviews."""
    return _chart(results, indicator, _trends.trend, str(unit))


def funnel(results: ResultTables, indicator: str, unit: str | None = None) -> LayerChart:
    """Each unit's observed over expected events. Given a `unit`, its peers are drawn, and it alone is named."""
    return _chart(results, indicator, _comparison.funnel, None if unit is None else str(unit))


def league_table(results: ResultTables, indicator: str, unit_type: str | None = None) -> LayerChart:
    """The profile's shrunken residuals with their intervals, for one unit type: by default the outer one."""
    return _chart(results, indicator, _comparison.league, unit_type)


def calibration(results: ResultTables, indicator: str) -> LayerChart:
    """Observed against expected rates by group of risk, in the baseline and the monitored period."""
    return _chart(results, indicator, _risk.calibration)


def roc(results: ResultTables, indicator: str) -> LayerChart:
    """The risk model's ROC curves in the baseline and the monitored period."""
    return _chart(results, indicator, _risk.roc)


def profile_roc(results: ResultTables, indicator: str) -> LayerChart:
    """The ROC curves of the profile's models, and of model 3 with each unit type alone."""
    return _chart(results, indicator, _risk.profile_roc)


def odds_ratios(results: ResultTables, indicator: str) -> LayerChart:
    """The risk model's odds ratios with their intervals. Of rolling models, the latest."""
    return _chart(results, indicator, _risk.odds_ratios)


def spline(results: ResultTables, indicator: str, variable: str) -> LayerChart:
    """How the odds change with a column that has a spline. Of rolling models, the latest."""
    return _chart(results, indicator, _risk.spline, variable)


def cohort_flow(results: ResultTables, indicator: str) -> LayerChart:
    """How the cohort rules narrow the extract down to the cases. It also draws for an indicator with no results."""
    about = _reading.described(results, indicator)
    return _cohort.flow(results, about).chart(about["title"], _reading.project_label(results))


def _chart(results: ResultTables, indicator: str, draw: Callable[..., Figure], *choices: object) -> LayerChart:
    about = _reading.described(results, indicator)
    _reading.check_results(about)
    return draw(results, about, *choices).chart(about["title"], _reading.project_label(results))
