"""Limits and chances for units that differ: those that tell a change from a difference that was always there."""

import math
from dataclasses import replace

import numpy as np
import pyarrow as pa

from vladdb.engine.steps import step
from vladdb.fitting import promises
from vladdb.fitting.limits import LIMIT_KEY, SMOOTH_AVERAGE, Indicator, charted_indicators, limit_table
from vladdb.fitting.markov import Floats
from vladdb.fitting.tables import rows_of
from vladdb.records import grouped

PATTERN_ODDS_RATIOS = {"worse": 2.0, "better": 0.5}
PATTERN_PROBABILITY = 0.05
PATTERN_SCHEMA = pa.schema([*LIMIT_KEY, ("odds_ratio", pa.float64()), ("h", pa.float64())])
VARIATION_SCHEMA = pa.schema([*LIMIT_KEY, ("level", pa.int32()), ("chance_by_variation", pa.float64())])


@step("monitor")
def pattern_limits(case_mix: pa.Table, chart_sizes: pa.Table) -> pa.Table:
    """One row per charted unit with a past and direction: the limit by which a change from that past is judged."""
    tables = [PATTERN_SCHEMA.empty_table()]
    for name, each in charted_indicators(case_mix, chart_sizes):
        charts = replace(each.charts, head_start=0.0, segments=each.charts.segments[:, :0])
        for direction, odds_ratio in PATTERN_ODDS_RATIOS.items() if each.about["has_past"] else ():
            at = promises.against_own_past(each.odds(odds_ratio), 12)
            h = promises.keeping(PATTERN_PROBABILITY, at, charts, abs(math.log(odds_ratio)), SMOOTH_AVERAGE)[0]
            limit = {"indicator": name, "direction": direction, "odds_ratio": odds_ratio}
            tables.append(limit_table(PATTERN_SCHEMA, limit, each.units, {"h": h}))
    return pa.concat_tables(tables)


@step("monitor")
def variation_chances(thresholds: pa.Table, case_mix: pa.Table, chart_sizes: pa.Table) -> pa.Table:
    """Each unit's chance of a signal so far, if units differed as in the baseline and none had changed."""
    tables = [VARIATION_SCHEMA.empty_table()]
    for name, each in charted_indicators(case_mix, chart_sizes):
        by_limit = grouped(rows_of(thresholds, name).to_pylist(), "direction", "level")
        for designs in by_limit.values() if each.about["variance"] is not None else ():
            by_unit = {design["unit"]: design for design in designs}
            h, by_chance = (np.array([by_unit[unit][key] for unit in each.units]) for key in ("h", "chance_so_far"))
            own_past = each.about["compare"] == "own_past"
            chances = by_chance if own_past else _chances_by_variation(each, designs[0]["odds_ratio"], h)
            tables.append(limit_table(VARIATION_SCHEMA, designs[0], each.units, {"chance_by_variation": chances}))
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
