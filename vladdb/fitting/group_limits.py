"""Limits for the charts by diagnosis group. There are tens of thousands, so like charts share their Markov chains."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from threadpoolctl import threadpool_limits

from vladdb.engine.steps import step
from vladdb.fitting import differences, limits, markov
from vladdb.fitting.markov import Floats, Weights
from vladdb.fitting.promises import MAX_H, rounded_up
from vladdb.fitting.uncertain import UncertainOdds

Row = dict[str, Any]
Ints = Any

SCHEMA = limits.SCHEMA.append(pa.field("base_indicator", pa.string()))
# A chart is taken to have these risks, moved to its own. A single risk would give chances that rise in jumps.
TYPICAL_RISK = 0.1
RISKS = markov.with_odds(np.full(7, TYPICAL_RISK), np.exp(np.linspace(-0.9, 0.9, 7)))
SHARES = np.array([6, 11, 12, 8, 4, 2, 1]) / 44
H_RATIO = 1.2  # Between the values of h at which chances are worked out.
ALIKE = 0.1  # Charts are alike if the logarithms of their volumes, and of their errors, round to one multiple of this.


@step("monitor")
def group_limit_designs(limits: pa.Table, limit_designs: pa.Table, group_pasts: pa.Table) -> pa.Table:
    """One row per limit and chart. A limit that has no false-alarm promise takes the h of the whole unit's chart."""
    of_median_unit = limit_designs.filter(pc.is_null(limit_designs["unit"])).to_pylist()
    shared_h = {(row["indicator"], row["direction"], row["listed"]): row["h"] for row in of_median_unit}
    tables = [SCHEMA.empty_table()]
    for name, rows in _by_indicator(group_pasts):
        for limit in (each for each in limits.to_pylist() if each["indicator"] == name):
            charts = _Charts.of(rows, limit["odds_ratio"], rows["compare"][0].as_py() == "own_past")
            if limit["alarm_probability"] is None:
                h = np.full(len(rows), shared_h[name, limit["direction"], limit["listed"]])
                grid, hazards = h[:1], charts.hazards(12)(h[0])[None]
            else:
                sharing = _units(rows) if limit["alarm_per"] == "unit" else np.arange(len(rows))
                # A unit's h rests on its baseline's charts, if it has any, so that it holds still.
                in_baseline = rows["in_baseline"].to_numpy()
                counted = in_baseline | (np.bincount(sharing, in_baseline) == 0)[sharing]
                h, grid, hazards = charts.keeping(limit["alarm_probability"], limit["alarm_months"], sharing, counted)
            year, _, so_far = _at(h, grid, hazards)
            figures = [h, *charts.run_lengths(h), -np.expm1(-year), -np.expm1(-so_far), charts.real_monthly]
            tables.append(_table(SCHEMA, limit | {"base_indicator": name}, rows, figures))
    return pa.concat_tables(tables)


@step("monitor")
def group_pattern_limits(group_pasts: pa.Table) -> pa.Table:
    """As pattern_limits, for each chart by group."""
    tables = [differences.PATTERN_SCHEMA.empty_table()]
    for _, rows in _by_indicator(group_pasts.filter(group_pasts["has_pattern"])):
        for direction, odds_ratio in differences.PATTERN_ODDS_RATIOS.items():
            charts, alone = _Charts.of(rows, odds_ratio, own_past=True, head_start=0), np.arange(len(rows))
            h, _, _ = charts.keeping(differences.PATTERN_PROBABILITY, 12, alone, alone >= 0)
            limit = {"direction": direction, "odds_ratio": odds_ratio}
            tables.append(_table(differences.PATTERN_SCHEMA, limit, rows, [h]))
    return pa.concat_tables(tables)


def _by_indicator(pasts: pa.Table) -> Iterator[tuple[str, pa.Table]]:
    with threadpool_limits(1, "blas"):
        for name in sorted(pc.unique(pasts["base_indicator"]).to_pylist()):
            own = pasts.filter(pc.equal(pasts["base_indicator"], name))
            yield name, own.sort_by([("indicator", "ascending"), ("unit", "ascending")]).combine_chunks()


def _units(rows: pa.Table) -> Ints:
    return rows["unit"].combine_chunks().dictionary_encode().indices.to_numpy()


def _table(schema: pa.Schema, limit: Row, rows: pa.Table, figures: list[Floats]) -> pa.Table:
    """Only the charts that have cases to draw."""
    columns = {
        name: pa.repeat(limit[name], len(rows))
        for name in schema.names
        if name not in ("indicator", "h") and name in limit
    }
    named = zip(limits.FIGURES, figures, strict=False)
    columns |= {name: pa.array(values, mask=~np.isfinite(values)) for name, values in named}
    table = pa.table(columns | {name: rows[name] for name in ("indicator", "unit")}, schema=schema)
    return table.filter(pc.is_valid(rows["charted_cases"]))


@dataclass(frozen=True)
class _Charts:
    """One limit on an indicator's charts. `monthly` and `charted` count cases of RISKS, moved by the whole `shift`."""

    odds: UncertainOdds
    odds_ratio: float
    head_start: float
    shift: Floats
    error: Floats
    monthly: Floats
    charted: Floats
    real_monthly: Floats

    @classmethod
    def of(cls, rows: pa.Table, odds_ratio: float, own_past: bool, head_start: float | None = None) -> "_Charts":
        risk, worth, monthly, charted, shift, error = (
            np.nan_to_num(rows[name].to_numpy().astype(float))
            for name in ("risk", "worth", "cases_per_month", "charted_cases", "shift", "shift_variance")
        )
        risk = markov.with_odds(risk, np.exp(shift * own_past))
        odds = UncertainOdds(RISKS, SHARES, odds_ratio)
        # Below this, events are so rare that only their number matters.
        whole = np.clip(np.log(risk / (1 - risk) * (1 - TYPICAL_RISK) / TYPICAL_RISK), -2, 5).round()
        mix = markov.with_odds(RISKS, np.exp(whole)[:, None])
        worth = worth * risk * (1 - risk) / ((mix * (1 - mix)) @ SHARES)
        head_start = rows["head_start"][0].as_py() if head_start is None else head_start
        return cls(odds, odds_ratio, head_start, whole, error * own_past, monthly * worth, charted * worth, monthly)

    def hazards(self, months: int) -> Callable[[float], Floats]:
        """At an h, three rows with a value for each chart: its first year, its promise's months, its cases so far."""
        cases = np.concatenate([12 * self.monthly, months * self.monthly, self.charted])
        shifts, errors = np.tile(self.shift, 3), np.sqrt(np.tile(self.error, 3))
        steps = [(np.log(np.maximum(each, least)) / ALIKE).round() for each, least in ((cases, 0.01), (errors, 0.01))]
        # One number for the three, since sorting rows is slow.
        _, example, kind = np.unique((shifts * 1000 + steps[0]) * 1000 + steps[1], True, return_inverse=True)
        volume, error = (np.exp(each[example] * ALIKE) for each in steps)
        spread = np.zeros(len(example)), error**2

        def at(h: float) -> Floats:
            found = self.odds.hazards(h, self.head_start, volume[:, None], shifts[example], self.odds.highest(*spread))
            return np.asarray(self.odds.averaged(found[:, 0], *spread)[kind].reshape(3, -1))

        return at

    def keeping(self, probability: float, months: int, sharing: Ints, counted: Ints) -> tuple[Floats, Floats, Floats]:
        """Each chart's h, and the grid of h and the hazards that it was found from.

        The charts with one number in `sharing` have one h, at which the hazards of those that are `counted` add up to
        the promise.
        """
        allowed, grid, hazards, summed = -math.log1p(-probability), [abs(math.log(self.odds_ratio))], [], []
        at = self.hazards(months)
        while True:
            hazards.append(at(grid[-1]))
            summed.append(np.bincount(sharing, hazards[-1][1] * counted))
            if summed[-1].max() <= allowed or grid[-1] >= MAX_H:
                break
            grid.append(min(grid[-1] * H_RATIO, MAX_H))
        points, totals, each = np.array(grid), np.array(summed), np.arange(len(summed[0]))
        high = np.minimum((np.minimum.accumulate(totals) > allowed).sum(axis=0), len(grid) - 1)
        low = np.maximum(high - 1, 0)
        gap, above = points[high] - points[low], np.maximum(totals[low, each], allowed)
        # A hazard that drops to nothing does so at an unknown place, so it is not taken to fall faster than this.
        below = np.maximum(totals[high, each], above * np.exp(-2 * gap))
        share = np.log(above / allowed) / np.maximum(np.log(above / below), 1e-9)
        return rounded_up(points[low] + np.minimum(share, 1) * gap)[sharing], points, np.array(hazards)

    def run_lengths(self, h: Floats) -> Floats:
        """In the chart's own cases, from the chain of the typical risk."""
        mix = markov.with_odds(RISKS, np.exp(self.shift)[:, None])
        worth = self.monthly / self.real_monthly * ((mix * (1 - mix)) @ SHARES) / ((RISKS * (1 - RISKS)) @ SHARES)
        return np.asarray(markov.run_lengths(Weights(RISKS, SHARES, self.odds_ratio), h) / worth)


def _at(h: Floats, grid: Floats, hazards: Floats) -> Floats:
    """Each chart's hazards at its own h. They fall about exponentially between the grid's points."""
    place, charts = np.interp(h, grid, np.arange(len(grid))), np.arange(len(h))
    low, high = (hazards[end(place).astype(int), :, charts].T for end in (np.floor, np.ceil))
    return np.asarray(low ** (1 - place % 1) * high ** (place % 1))
