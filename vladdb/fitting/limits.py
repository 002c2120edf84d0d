"""Each limit's h, run lengths and chances of a false alarm, for every charted unit."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from vladdb.engine.steps import step
from vladdb.errors import VladdbError
from vladdb.fitting.markov import Chain, Floats, Weights

Row = dict[str, Any]

MAX_H = 100.0
H_DECIMALS = 4
SHARED_POINTS = 200  # Grid points for an h that all units share,
OWN_POINTS = 100  # and for each of the dozens of h between which units' own are found.
SMOOTH = 2.0  # A bracket of h is interpolated once the log hazard falls by less than this across it.
NARROW = 1.002  # One that is still steep at this ratio of its ends holds a jump.
NIL = 1e-200  # Stands for a hazard of 0 under a logarithm.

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


@step
def limit_designs(limits: pa.Table, case_mix: pa.Table, chart_sizes: pa.Table) -> pa.Table:
    """One row per limit and charted unit, and one with no unit for a unit of median volume."""
    sizes = defaultdict(list)
    for size in chart_sizes.to_pylist():
        sizes[size["indicator"]].append(size)
    tables = [SCHEMA.empty_table()]
    for indicator, rows in sorted(sizes.items()):
        risks, shares = _mix(case_mix, indicator)
        if not len(risks):
            continue
        charts, units = _charts(rows), pa.array([row["unit"] for row in rows], pa.string())
        for limit in limits.to_pylist():
            if limit["indicator"] == indicator:
                figures = _design(limit, Weights(risks, shares, limit["odds_ratio"]), charts)
                columns = {name: pa.repeat(limit[name], len(rows)) for name in SCHEMA.names if name in limit}
                columns |= {name: pa.array(x, mask=~np.isfinite(x)) for name, x in zip(FIGURES, figures, strict=True)}
                tables.append(pa.table(columns | {"unit": units}, schema=SCHEMA))
    return pa.concat_tables(tables)


def _mix(case_mix: pa.Table, indicator: str) -> tuple[Floats, Floats]:
    """Distinct risks in order, and their shares: the same to the last bit whatever the order of the rows."""
    import pyarrow.compute as pc

    rows = case_mix.filter(pc.equal(case_mix["indicator"], indicator))
    risks, position = np.unique(rows["risk"].to_numpy(), return_inverse=True)
    cases = np.bincount(position, rows["cases"].to_numpy())
    return risks, cases / max(cases.sum(), 1)


def _charts(rows: list[Row]) -> Charts:
    counts = [row["segment_cases"] or [] for row in rows]
    segments = np.zeros((len(rows), max(map(len, counts))))
    for padded, cases in zip(segments, counts, strict=True):
        padded[: len(cases)] = cases
    return Charts(np.array([row["cases_per_month"] for row in rows], float), segments, rows[0]["head_start"])


def _design(limit: Row, weights: Weights, charts: Charts) -> Floats:
    """A row for each of FIGURES, and a column for each chart."""
    if limit["alarm_probability"] is None:
        h = limit["h"] or _h_for_run_length(limit, weights)
        figures = _figures(Chain(weights, h, charts.head_start, SHARED_POINTS), charts)
    else:
        figures = _own_figures(limit, weights, charts)
    figures[3:5] = -np.expm1(-figures[3:5])
    figures[3, np.isnan(charts.monthly)] = np.nan
    return figures[:5]


def _figures(chain: Chain, charts: Charts, months: int = 12) -> Floats:
    """For each chart: h, both run lengths, and the hazards of a year, of the cases so far and of `months`."""
    monthly = np.nan_to_num(charts.monthly)
    hazards = chain.hazard(np.column_stack([12 * monthly, months * monthly, charts.segments]))
    shared = [np.full(len(monthly), value) for value in (chain.h, chain.in_control, chain.out_of_control)]
    return np.array([*shared, hazards[:, 0], hazards[:, 2:].sum(axis=1), hazards[:, 1]])


def _rounded_up(h: Floats | float) -> Floats:
    """An h that can be written down, and that errs towards fewer false alarms."""
    return np.asarray(np.ceil(h * 10**H_DECIMALS) / 10**H_DECIMALS)


def _unreachable(limit: Row, key: str, problem: str) -> VladdbError:
    return VladdbError(
        f"indicators.{limit['indicator']}.monitor.limits: `{key}` at odds_ratio = {limit['odds_ratio']:g} {problem}"
    )


def _h_for_run_length(limit: Row, weights: Weights) -> float:
    from scipy.optimize import brentq

    def run_length(h: float) -> float:
        return Chain(weights, h, 0, SHARED_POINTS).in_control

    target, least_h = limit["run_length"], 10.0**-H_DECIMALS
    shortest = run_length(least_h)
    if math.isinf(shortest):
        raise _unreachable(limit, "run_length", "cannot be met: every baseline risk is 0 or 1. Check the risks.")
    if shortest > target:
        problem = f"cannot be as short as {target:g} cases at this indicator's risks. Write {shortest + 1:.0f} or more."
        raise _unreachable(limit, "run_length", problem)
    # A run length is at least exp(h). It can jump at the root, so step past the solver's tolerance.
    root = brentq(lambda h: math.log(run_length(h) / target), least_h, math.log(target), xtol=least_h / 10)
    return float(_rounded_up(root + least_h / 10))


def _own_figures(limit: Row, weights: Weights, charts: Charts) -> Floats:
    """Each chart's figures at its own h, by one bisection that all share.

    The bisection's points depend only on the limit, so no chart's h depends on which other charts there are.
    """
    if np.isnan(charts.monthly).any():
        raise _unreachable(
            limit, "false_alarm", "needs dates, to count cases a month. Give dates, or use `run_length`."
        )
    allowed = -math.log1p(-limit["alarm_probability"])

    def at(h: float, some: Charts) -> Floats:
        return _figures(Chain(weights, h, some.head_start, OWN_POINTS), some, limit["alarm_months"])

    def between(low: Floats, high: Floats, some: Charts) -> Floats:
        """The figures for charts that break the promise at the low h and keep it at the high one."""
        if not low.size or high[0, 0] / low[0, 0] < NARROW:
            return high
        middle = at(math.sqrt(low[0, 0] * high[0, 0]), some)
        smooth, kept = low[-1] < high[-1] * math.exp(SMOOTH), middle[-1] <= allowed
        found = np.empty_like(low)
        found[:, smooth] = _interpolated(np.array([low, middle, high])[:, :, smooth], allowed)
        for chosen, below, above in [(~smooth & kept, low, middle), (~smooth & ~kept, middle, high)]:
            found[:, chosen] = between(below[:, chosen], above[:, chosen], some[chosen])
        return found

    # No weight exceeds |ln odds_ratio|, so from this h up no case signals alone, however small the unit.
    figures = at(float(_rounded_up(abs(math.log(weights.odds_ratio)))), charts)
    while (broken := figures[-1] > allowed).any():
        low, some = figures[:, broken], charts[broken]
        if low[0, 0] >= MAX_H:
            problem = f"would need an h above {MAX_H:g}. Raise its probability, or lower monitor.head_start."
            raise _unreachable(limit, "false_alarm", problem)
        high = at(min(2 * low[0, 0], MAX_H), some)
        kept = high[-1] <= allowed
        high[:, kept] = between(low[:, kept], high[:, kept], some[kept])
        figures[:, broken] = high
    return figures


def _interpolated(known: Floats, allowed: float) -> Floats:
    """From the figures at three values of h, those where the last is `allowed`: parabolas through their logs."""
    logs = np.log(np.maximum(known, NIL))
    low, middle, high = logs
    kept = known[1, -1] <= allowed
    first, last = np.where(kept, low, middle), np.where(kept, middle, high)
    # Two steps of the chord method, on the parabola, find the root as a share of the half that holds it.
    bend = (low - 2 * middle + high) / 2
    fall, share = first[-1] - last[-1], np.zeros(len(kept))
    for _ in range(3):
        share = np.clip((first[-1] - math.log(allowed) - bend[-1] * share * (1 - share)) / fall, 0, 1)
    found = first + share * (last - first) - bend * share * (1 - share)
    figures: Floats = np.exp(np.clip(found, np.minimum(first, last), np.maximum(first, last)))
    figures[figures < 2 * NIL] = 0
    figures[0] = _rounded_up(figures[0])
    return figures
