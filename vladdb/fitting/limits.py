"""Each limit's h, run lengths and chances of a signal, for every charted unit."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from vladdb.engine.steps import step
from vladdb.errors import VladdbError
from vladdb.fitting import markov, promises
from vladdb.fitting.markov import Floats, Weights
from vladdb.fitting.promises import MAX_H, Charts
from vladdb.fitting.tables import rows_of
from vladdb.fitting.uncertain import UncertainOdds
from vladdb.records import grouped

Row = dict[str, Any]

SHARED_POINTS = 160  # Grid points for the chances at an h that all units share,
OWN_POINTS = 100  # and at each of the dozens of h between which units' own are found.
SMOOTH = 0.5  # The fall in the log hazard over which h is interpolated,
SMOOTH_AVERAGE = 2.0  # and that where hazards are averaged, which leaves no jumps.

FIGURES = ["h", "in_control", "out_of_control", "false_alarm_probability", "chance_so_far", "cases_per_month"]
LIMIT_KEY = [("indicator", pa.string()), ("unit", pa.string()), ("direction", pa.string())]
SCHEMA = pa.schema([*LIMIT_KEY, ("listed", pa.int32()), *((name, pa.float64()) for name in ["odds_ratio", *FIGURES])])


@dataclass(frozen=True)
class Indicator:
    """An indicator's charts and case mix. `about` is what its rows of chart_sizes share."""

    about: Row
    units: list[str | None]
    charts: Charts
    risks: Floats
    cases: Floats

    def odds(self, odds_ratio: float) -> UncertainOdds:
        return UncertainOdds(self.risks, self.cases, odds_ratio)


@step("monitor")
def limit_designs(limits: pa.Table, case_mix: pa.Table, chart_sizes: pa.Table) -> pa.Table:
    """One row per limit and charted unit, and one with no unit for a unit of median volume."""
    tables = [
        limit_table(SCHEMA, limit, each.units, dict(zip(FIGURES, _design(limit, each), strict=True)))
        for name, each in charted_indicators(case_mix, chart_sizes)
        for limit in rows_of(limits, name).to_pylist()
    ]
    return pa.concat_tables([SCHEMA.empty_table(), *tables])


def charted_indicators(case_mix: pa.Table, chart_sizes: pa.Table) -> Iterator[tuple[str, Indicator]]:
    # On matrices this small, threads only wait for each other: twenty times longer on a busy machine.
    with threadpool_limits(1, "blas"):
        for name, rows in sorted(grouped(chart_sizes.to_pylist(), "indicator").items()):
            if len(mix := rows_of(case_mix, name)):
                units = [row["unit"] for row in rows]
                yield name, Indicator(rows[0], units, _charts(rows), mix["risk"].to_numpy(), mix["cases"].to_numpy())


def limit_table(schema: pa.Schema, limit: Row, units: list[str | None], figures: dict[str, Floats]) -> pa.Table:
    columns = {name: [limit[name]] * len(units) for name in schema.names if name in limit}
    columns |= {name: pa.array(values, mask=~np.isfinite(values)) for name, values in figures.items()}
    return pa.table(columns | {"unit": units}, schema=schema)


def _charts(rows: list[Row]) -> Charts:
    counts = [row["segment_cases"] or [] for row in rows]
    segments = np.zeros((len(rows), max(1, *map(len, counts))))
    for padded, cases in zip(segments, counts, strict=True):
        padded[: len(cases)] = cases
    monthly, shift, variance = (
        np.array([row[name] for row in rows], float) for name in ("cases_per_month", "shift", "shift_variance")
    )
    return Charts(monthly, segments, shift, variance, rows[0]["head_start"])


def _design(limit: Row, each: Indicator) -> list[Floats]:
    """Each of FIGURES, with a value for each chart."""
    charts, own_past = each.charts, each.about["compare"] == "own_past"
    weights = Weights(*markov.pooled(each.risks, each.cases), limit["odds_ratio"])
    probability, months = limit["alarm_probability"], limit["alarm_months"] or 12
    if own_past:
        odds = each.odds(limit["odds_ratio"])
        at, worth = promises.against_own_past(odds, months), odds.relative_variance(charts.shift)
    else:
        points = SHARED_POINTS if probability is None else OWN_POINTS
        at, worth = promises.against_all_units(weights, months, points), np.ones(len(charts.shift))
    if probability is None:
        h, year, so_far, _ = at(limit["h"] or _shared_h(limit, weights), charts)
    elif np.isnan(charts.monthly).any():
        raise _unreachable(
            limit, "false_alarm", "needs dates, to count cases a month. Give dates, or use `run_length`."
        )
    else:
        # From a weight's span up, no case takes the CUSUM from zero to a signal alone, however small the unit.
        smooth = SMOOTH_AVERAGE if own_past else SMOOTH
        h, year, so_far, promised = promises.keeping(probability, at, charts, weights.span, smooth)
        # A large newcomer must not stop every other unit's chart. Its own figures show the broken promise.
        if not own_past and (-np.expm1(-promised[h >= MAX_H]) > probability).any():
            problem = f"would need an h above {MAX_H:g}. Raise its probability, or lower monitor.head_start."
            raise _unreachable(limit, "false_alarm", problem)
    year[np.isnan(charts.monthly)] = np.nan
    return [h, *markov.run_lengths(weights, h) / worth, -np.expm1(-year), -np.expm1(-so_far), charts.monthly]


def _unreachable(limit: Row, key: str, problem: str) -> VladdbError:
    return VladdbError(
        f"indicators.{limit['indicator']}.monitor.limits: `{key}` at odds_ratio = {limit['odds_ratio']:g} {problem}"
    )


def _shared_h(limit: Row, weights: Weights) -> float:
    if not len(weights.values):
        raise _unreachable(limit, "run_length", "cannot be met: every baseline risk is 0 or 1. Check the risks.")
    target, shortest = limit["run_length"], 1 / weights.chances[weights.values > 0].sum()
    if target < shortest:
        problem = f"cannot be as short as {target:g} cases at this indicator's risks. Write {shortest + 1:.0f} or more."
        raise _unreachable(limit, "run_length", problem)
    return float(promises.rounded_up(markov.h_for_run_length(weights, target)))
