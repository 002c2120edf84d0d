"""Each limit's h, run lengths and chances of a false alarm, for every charted unit."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from threadpoolctl import threadpool_limits

from vladdb.engine.steps import step
from vladdb.engine.stopping import stop_if_asked
from vladdb.errors import VladdbError
from vladdb.fitting import markov
from vladdb.fitting.markov import Floats, Weights

Row = dict[str, Any]

MAX_H = 100.0
H_DECIMALS = 4
SHARED_POINTS = 160  # Grid points for the chances at an h that all units share,
OWN_POINTS = 100  # and at each of the dozens of h between which units' own are found.
SMOOTH = 0.5  # A bracket of h is interpolated once the log hazard falls by less than this across it.
NARROW = 1.005  # One that is still steep at this ratio of its ends holds a jump.

FIGURES = ["h", "in_control", "out_of_control", "false_alarm_probability", "chance_so_far"]
SCHEMA = pa.schema(
    [("indicator", pa.string()), ("unit", pa.string()), ("direction", pa.string()), ("listed", pa.int32())]
    + [(name, pa.float64()) for name in ["odds_ratio", *FIGURES]]
)


@dataclass(frozen=True)
class Charts:
    """Some charts of one indicator. `segments` has a row of case counts for each, padded with zeros."""

    monthly: Floats
    segments: Floats
    head_start: float

    def __getitem__(self, chosen: Any) -> "Charts":
        return Charts(self.monthly[chosen], self.segments[chosen], self.head_start)


@step("monitor")
def limit_designs(limits: pa.Table, case_mix: pa.Table, chart_sizes: pa.Table) -> pa.Table:
    """One row per limit and charted unit, and one with no unit for a unit of median volume."""
    sizes = defaultdict(list)
    for size in chart_sizes.to_pylist():
        sizes[size["indicator"]].append(size)
    tables = [SCHEMA.empty_table()]
    # On matrices this small, threads only wait for each other: twenty times longer on a busy machine.
    with threadpool_limits(1, "blas"):
        for indicator, rows in sorted(sizes.items()):
            mix = case_mix.filter(pc.equal(case_mix["indicator"], indicator))
            if not len(mix):
                continue
            risks, shares = markov.pooled(mix["risk"].to_numpy(), mix["cases"].to_numpy())
            charts, units = _charts(rows), [row["unit"] for row in rows]
            for limit in limits.to_pylist():
                if limit["indicator"] == indicator:
                    figures = _design(limit, Weights(risks, shares, limit["odds_ratio"]), charts)
                    tables.append(_table(limit, units, figures))
    return pa.concat_tables(tables)


def _table(limit: Row, units: list[str | None], figures: list[Floats]) -> pa.Table:
    columns = {name: [limit[name]] * len(units) for name in SCHEMA.names if name in limit}
    columns |= {name: pa.array(x, mask=~np.isfinite(x)) for name, x in zip(FIGURES, figures, strict=True)}
    return pa.table(columns | {"unit": units}, schema=SCHEMA)


def _charts(rows: list[Row]) -> Charts:
    counts = [row["segment_cases"] or [] for row in rows]
    segments = np.zeros((len(rows), max(map(len, counts))))
    for padded, cases in zip(segments, counts, strict=True):
        padded[: len(cases)] = cases
    return Charts(np.array([row["cases_per_month"] for row in rows], float), segments, rows[0]["head_start"])


def _design(limit: Row, weights: Weights, charts: Charts) -> list[Floats]:
    """Each of FIGURES, with a value for each chart."""
    if limit["alarm_probability"] is None:
        h, year, so_far, _ = _hazards(weights, limit["h"] or _shared_h(limit, weights), charts, SHARED_POINTS)
    else:
        h, year, so_far, _ = _own_hazards(limit, weights, charts)
    year[np.isnan(charts.monthly)] = np.nan
    return [h, *markov.run_lengths(weights, h), -np.expm1(-year), -np.expm1(-so_far)]


def _hazards(weights: Weights, h: float, charts: Charts, points: int, months: int = 12) -> Floats:
    """A column for each chart: h, and the hazards of its first year, of its cases so far and of its first `months`."""
    stop_if_asked()
    monthly = np.nan_to_num(charts.monthly)
    cases = np.column_stack([12 * monthly, months * monthly, charts.segments])
    hazards = markov.hazards(weights, h, charts.head_start, cases, points)
    return np.array([np.full(len(monthly), h), hazards[:, 0], hazards[:, 2:].sum(axis=1), hazards[:, 1]])


def _rounded_up(h: Floats | float) -> Floats:
    """An h that can be written down, and that errs towards fewer false alarms."""
    return np.asarray(np.ceil(h * 10**H_DECIMALS) / 10**H_DECIMALS)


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
    return float(_rounded_up(markov.h_for_run_length(weights, target)))


def _own_hazards(limit: Row, weights: Weights, charts: Charts) -> Floats:
    """`_hazards` at each chart's own h, by one bisection that all share.

    The bisection's points depend only on the limit, so no chart's h depends on which other charts there are.
    """
    if np.isnan(charts.monthly).any():
        problem = "needs dates, to count cases a month. Give dates, or use `run_length`."
        raise _unreachable(limit, "false_alarm", problem)
    allowed = -math.log1p(-limit["alarm_probability"])

    def at(h: float, some: Charts) -> Floats:
        return _hazards(weights, h, some, OWN_POINTS, limit["alarm_months"])

    def from_here(low: Floats, some: Charts) -> Floats:
        """Raise h for the charts that break the promise at the low one."""
        h, broken = low[0, 0], low[-1] > allowed
        if not broken.any():
            return low
        if h >= MAX_H:
            problem = f"would need an h above {MAX_H:g}. Raise its probability, or lower monitor.head_start."
            raise _unreachable(limit, "false_alarm", problem)
        high = at(min(2 * h, MAX_H), some[broken])
        kept, found = high[-1] <= allowed, from_here(high.copy(), some[broken])
        found[:, kept] = between(low[:, broken][:, kept], high[:, kept], some[broken][kept])
        low[:, broken] = found
        return low

    def between(low: Floats, high: Floats, some: Charts) -> Floats:
        """For charts that break the promise at the low h and keep it at the high one."""
        steep = low[-1] > high[-1] * math.exp(SMOOTH)
        found = high.copy()
        share = np.log(low[-1, ~steep] / allowed) / np.log(low[-1, ~steep] / high[-1, ~steep])
        found[:, ~steep] = _interpolated(low[:, ~steep], high[:, ~steep], share)
        if steep.any() and high[0, 0] / low[0, 0] > NARROW:
            middle = at(math.sqrt(low[0, 0] * high[0, 0]), some)
            kept = middle[-1] <= allowed
            for chosen, below, above in [(steep & kept, low, middle), (steep & ~kept, middle, high)]:
                found[:, chosen] = between(below[:, chosen], above[:, chosen], some[chosen])
        return found

    # From this h up no case takes the CUSUM from zero to a signal alone, however small the unit.
    hazards = from_here(at(float(_rounded_up(weights.span)), charts), charts)
    hazards[0] = _rounded_up(hazards[0] - 1e-9)
    return hazards


def _interpolated(low: Floats, high: Floats, share: Floats) -> Floats:
    """Hazards fall about exponentially as h rises."""
    return np.vstack([low[0] + share * (high[0] - low[0]), low[1:] ** (1 - share) * high[1:] ** share])
