"""Each limit's h, run lengths and chances of a signal, for every chart."""

import math
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vladdb.engine.steps import step
from vladdb.errors import VladdbError
from vladdb.results.records import Row
from vladdb.statistics import markov, promises
from vladdb.statistics.group_limits import GroupCharts
from vladdb.statistics.markov import Weights
from vladdb.statistics.matrices import Floats
from vladdb.statistics.promises import MAX_H, Charts
from vladdb.statistics.uncertain import UncertainOdds
from vladdb.steps.tables import numbered, numbers, rows_of

SHARED_POINTS = 160  # Grid points for the chances at an h that all units share,
OWN_POINTS = 100  # and at each of the dozens of h between which units' own are found.
SMOOTH = 0.5  # The fall in the log hazard over which h is interpolated,
SMOOTH_AVERAGE = 2.0  # and that where hazards are averaged, which leaves no jumps.

FIGURES = ["h", "in_control", "out_of_control", "false_alarm_probability", "chance_so_far", "chance_by_variation"]
SCHEMA = pa.schema(
    dict.fromkeys(["base_indicator", "direction"], pa.string())
    | dict.fromkeys(["baseline_id", "chart_id", "listed"], pa.int32())
    | dict.fromkeys(["odds_ratio", "cases_per_month", *FIGURES], pa.float64())
)


@step("monitor")
def limit_designs(limits: pa.Table, case_mix: pa.Table, chart_sizes: pa.Table) -> pa.Table:
    """One row per limit and chart with cases, and one with no chart for a unit of median volume."""
    tables, chart_sizes = [SCHEMA.empty_table()], chart_sizes.sort_by("chart_id")
    for limit in limits.to_pylist():
        sizes = rows_of(rows_of(chart_sizes, limit["indicator"], "base_indicator"), limit["is_pattern"], "is_pattern")
        for baseline_id in pc.unique(sizes["baseline_id"]):
            tables += _designs(limit, *(rows_of(each, baseline_id, "baseline_id") for each in (sizes, case_mix)))
    return pa.concat_tables(tables)


def _designs(limit: Row, sizes: pa.Table, mix: pa.Table) -> Iterator[pa.Table]:
    """For the charts of one baseline."""
    whole, groups = (rows_of(sizes, each, "is_group") for each in (False, True))
    if len(mix) and len(whole):
        figures = _of_whole_units(limit, whole, *numbers(mix, "risk", "cases"))
        yield _table(limit, whole, figures)
        if len(groups):
            table = _table(limit, groups, _of_groups(limit, groups, median_h=figures[0][-1]))
            yield table.filter(groups["segment_cases"].is_valid())


def _table(limit: Row, sizes: pa.Table, figures: list[Floats]) -> pa.Table:
    """`figures` are the first so many of FIGURES."""
    columns = {name: sizes[name] for name in ("base_indicator", "baseline_id", "chart_id", "cases_per_month")}
    columns |= {name: pa.repeat(limit[name], len(sizes)) for name in ("direction", "listed", "odds_ratio")}
    columns |= dict.fromkeys(FIGURES, pa.nulls(len(sizes)))
    columns |= {name: pa.array(each, mask=~np.isfinite(each)) for name, each in zip(FIGURES, figures, strict=False)}
    return pa.table(columns, schema=SCHEMA)


def _charts(sizes: pa.Table) -> Charts:
    counts = [cases or [] for cases in sizes["segment_cases"].to_pylist()]
    segments = np.zeros((len(counts), max(1, *map(len, counts))))
    for padded, cases in zip(segments, counts, strict=True):
        padded[: len(cases)] = cases
    monthly, designed, *past = numbers(
        sizes, "cases_per_month", "designed_per_month", "past_log_odds", "past_variance", "against_others"
    )
    log_odds, variance, against_others = (each * (sizes["compare"][0].as_py() == "own_past") for each in past)
    return Charts(monthly, designed, segments, log_odds, variance, against_others, sizes["head_start"][0].as_py())


def _of_whole_units(limit: Row, sizes: pa.Table, risks: Floats, cases: Floats) -> list[Floats]:
    (about,), charts = sizes.slice(0, 1).to_pylist(), _charts(sizes)
    own_past, odds = about["compare"] == "own_past", UncertainOdds(risks, cases, limit["odds_ratio"])
    weights = Weights(*markov.pooled(risks, cases), limit["odds_ratio"])
    probability, months = limit["alarm_probability"], limit["alarm_months"] or 12
    if own_past:
        at = promises.against_own_past(odds, months)
    else:
        at = promises.against_all_units(weights, months, SHARED_POINTS if probability is None else OWN_POINTS)
    if probability is None:
        h, year, so_far, _ = at(limit["h"] or _shared_h(limit, weights), charts)
    elif np.isnan(charts.monthly).any():
        problem = "needs dates, to count cases a month. Give dates, or use `run_length`."
        raise _unreachable(limit, "false_alarm", problem)
    else:
        # From a weight's span up, no case takes the CUSUM from zero to a signal alone, however small the unit.
        smooth = SMOOTH_AVERAGE if own_past else SMOOTH
        h, year, so_far, promised = promises.keeping(probability, at, charts, weights.span, smooth)
        # A large newcomer must not stop every other unit's chart. Its own figures show the broken promise.
        if not own_past and (-np.expm1(-promised[h >= MAX_H]) > probability).any():
            problem = f"would need an h above {MAX_H:g}. Raise its probability, or lower monitor.head_start."
            raise _unreachable(limit, "false_alarm", problem)
    if limit["is_pattern"]:
        return [h]
    year[np.isnan(charts.monthly)] = np.nan
    run_lengths = markov.run_lengths(weights, h) / (odds.relative_variance(charts.past_log_odds) if own_past else 1)
    figures = [h, *run_lengths, -np.expm1(-year), -np.expm1(-so_far)]
    if about["variance"] is None:
        return figures
    return [*figures, figures[-1] if own_past else _by_variation(odds, charts, h, about["mean"], about["variance"])]


def _by_variation(odds: UncertainOdds, charts: Charts, h: Floats, mean: float, variance: float) -> Floats:
    """Each unit's chance of a signal so far, if units differed as in the baseline and none had changed.

    Where units have their own h, the chances are worked out at a few, and interpolated.
    """
    error, at_grid = (np.full(len(h), mean), np.full(len(h), variance)), []
    grid = np.geomspace(h.min(), h.max(), 1 + math.ceil(math.log(h.max() / h.min(), 1.3)))
    for value in grid:
        hazards = odds.hazards(value, charts.head_start, charts.segments, np.zeros(len(h)), odds.highest(*error))
        at_grid.append(np.log(odds.averaged(hazards.sum(axis=1), *error)))
    own = [np.interp(each, grid, column) for each, column in zip(h, np.transpose(at_grid), strict=True)]
    return np.asarray(-np.expm1(-np.exp(own)))


def _of_groups(limit: Row, sizes: pa.Table, median_h: float) -> list[Floats]:
    """A limit that has no false-alarm promise takes the h of the whole unit's chart."""
    risk, equivalent_cases, in_baseline = numbers(sizes, "risk", "equivalent_cases", "in_baseline")
    charts = GroupCharts.of(_charts(sizes), risk, equivalent_cases, limit["odds_ratio"])
    if limit["alarm_probability"] is None:
        h = np.full(len(sizes), median_h)
        grid, hazards = h[:1], charts.hazards(12)(median_h)[None]
    else:
        sharing = numbered(sizes, "unit")[0] if limit["alarm_per"] == "unit" else np.arange(len(sizes))
        # A unit's h rests on its baseline's charts, if it has any, so that it holds still.
        counted = np.maximum(in_baseline, (np.bincount(sharing, in_baseline) == 0)[sharing])
        h, grid, hazards = charts.sharing(limit["alarm_probability"], limit["alarm_months"], sharing, counted)
    if limit["is_pattern"]:
        return [h]
    *run_lengths, year, so_far = charts.figures(h, grid, hazards)
    return [h, *run_lengths, -np.expm1(-year), -np.expm1(-so_far)]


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
