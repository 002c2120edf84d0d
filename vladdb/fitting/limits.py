"""Each limit's h, run lengths and chances of a signal, for every charted unit."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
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
PATTERN_ODDS_RATIOS = {"worse": 2.0, "better": 0.5}
PATTERN_PROBABILITY = 0.05

FIGURES = ["h", "in_control", "out_of_control", "false_alarm_probability", "chance_so_far"]
_LIMIT = [("indicator", pa.string()), ("unit", pa.string()), ("direction", pa.string())]
SCHEMA = pa.schema([*_LIMIT, ("listed", pa.int32()), *((name, pa.float64()) for name in ["odds_ratio", *FIGURES])])
PATTERN_SCHEMA = pa.schema([*_LIMIT, ("odds_ratio", pa.float64()), ("h", pa.float64())])
VARIATION_SCHEMA = pa.schema([*_LIMIT, ("level", pa.int32()), ("chance_by_variation", pa.float64())])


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
        _table(SCHEMA, limit, each.units, dict(zip(FIGURES, _design(limit, each), strict=True)))
        for name, each in _indicators(case_mix, chart_sizes)
        for limit in rows_of(limits, name).to_pylist()
    ]
    return pa.concat_tables([SCHEMA.empty_table(), *tables])


@step("monitor")
def pattern_limits(case_mix: pa.Table, chart_sizes: pa.Table) -> pa.Table:
    """One row per charted unit with a past and direction: the limit by which a change from that past is judged."""
    tables = [PATTERN_SCHEMA.empty_table()]
    for name, each in _indicators(case_mix, chart_sizes):
        charts = replace(each.charts, head_start=0.0, segments=each.charts.segments[:, :0])
        for direction, odds_ratio in PATTERN_ODDS_RATIOS.items() if each.about["has_past"] else ():
            at = promises.against_own_past(each.odds(odds_ratio), 12)
            h = promises.keeping(PATTERN_PROBABILITY, at, charts, abs(math.log(odds_ratio)), SMOOTH_AVERAGE)[0]
            limit = {"indicator": name, "direction": direction, "odds_ratio": odds_ratio}
            tables.append(_table(PATTERN_SCHEMA, limit, each.units, {"h": h}))
    return pa.concat_tables(tables)


@step("monitor")
def variation_chances(thresholds: pa.Table, case_mix: pa.Table, chart_sizes: pa.Table) -> pa.Table:
    """Each unit's chance of a signal so far, if units differed as in the baseline and none had changed."""
    tables = [VARIATION_SCHEMA.empty_table()]
    for name, each in _indicators(case_mix, chart_sizes):
        by_limit = grouped(rows_of(thresholds, name).to_pylist(), "direction", "level")
        for designs in by_limit.values() if each.about["variance"] is not None else ():
            by_unit = {design["unit"]: design for design in designs}
            h, by_chance = (np.array([by_unit[unit][key] for unit in each.units]) for key in ("h", "chance_so_far"))
            own_past = each.about["compare"] == "own_past"
            chances = by_chance if own_past else _chances_by_variation(each, designs[0]["odds_ratio"], h)
            tables.append(_table(VARIATION_SCHEMA, designs[0], each.units, {"chance_by_variation": chances}))
    return pa.concat_tables(tables)


def _chances_by_variation(each: Indicator, odds_ratio: float, h: Floats) -> Floats:
    """Where units have their own h, the chances are worked out at a few, and interpolated."""
    charts, odds = each.charts, each.odds(odds_ratio)
    error = np.full(len(h), each.about["mean"]), np.full(len(h), each.about["variance"])
    grid = np.geomspace(h.min(), h.max(), 1 + math.ceil(math.log(h.max() / h.min(), 1.3)))
    at_grid = []
    for value in grid:
        hazards = odds.hazards(value, charts.head_start, charts.segments, np.zeros(len(h)), odds.highest(*error))
        at_grid.append(np.log(odds.averaged(hazards.sum(axis=1), *error)))
    return -np.expm1(
        -np.exp([np.interp(own, grid, column) for own, column in zip(h, np.transpose(at_grid), strict=True)])
    )


def _indicators(case_mix: pa.Table, chart_sizes: pa.Table) -> Iterator[tuple[str, Indicator]]:
    # On matrices this small, threads only wait for each other: twenty times longer on a busy machine.
    with threadpool_limits(1, "blas"):
        for name, rows in sorted(grouped(chart_sizes.to_pylist(), "indicator").items()):
            if len(mix := rows_of(case_mix, name)):
                units = [row["unit"] for row in rows]
                yield name, Indicator(rows[0], units, _charts(rows), mix["risk"].to_numpy(), mix["cases"].to_numpy())


def _table(schema: pa.Schema, limit: Row, units: list[str | None], figures: dict[str, Floats]) -> pa.Table:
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
    return [h, *markov.run_lengths(weights, h) / worth, -np.expm1(-year), -np.expm1(-so_far)]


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
