"""Designs the control limits: the threshold h at which each chart's CUSUM signals, and its false alarms and detection
times at that h."""

import math
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vladdb.engine.steps import step
from vladdb.errors import VladdbError
from vladdb.results.records import Row
from vladdb.statistics import control_limits, markov
from vladdb.statistics.control_limits import Charts, Thresholds
from vladdb.statistics.markov import Weights
from vladdb.statistics.matrices import Floats
from vladdb.statistics.signal_tables import SignalTables
from vladdb.steps.tables import numbered, numbers, rows_of

HIGHEST_USEFUL_H = 100  # Against all units, only a head start near 1 needs more.
_FIGURES = [
    "h", "in_control", "out_of_control", "false_alarm_probability", "target_period_probability", "probability_so_far",
    "probability_by_variation", "detectable_odds_ratio",
]  # fmt: skip
SCHEMA = pa.schema(
    dict.fromkeys(["base_indicator", "direction"], pa.string())
    | dict.fromkeys(["baseline_id", "chart_id", "listed"], pa.int32())
    | dict.fromkeys(["odds_ratio", "cases_per_month", *_FIGURES], pa.float64())
)


@step("monitor")
def limit_designs(limits: pa.Table, reported_limits: pa.Table, case_mix: pa.Table, chart_sizes: pa.Table) -> pa.Table:
    """One row per control limit and chart with cases, with its h and how it performs. A further row with no chart
    describes the indicator's case mix, at the volume of its median unit."""
    tables, chart_sizes = [SCHEMA.empty_table()], chart_sizes.sort_by("chart_id")
    reported = reported_limits.to_pylist()
    for limit in limits.to_pylist():
        sizes = rows_of(rows_of(chart_sizes, limit["indicator"], "base_indicator"), limit["is_pattern"], "is_pattern")
        for baseline_id in pc.unique(sizes["baseline_id"]):
            own, mix = (rows_of(each, baseline_id, "baseline_id") for each in (sizes, case_mix))
            if len(mix):
                weights = Weights(*markov.pooled(*numbers(mix, "risk", "cases")), limit["odds_ratio"])
                tables.append(_designs(limit, own, weights, limit in reported))
    return pa.concat_tables(tables)


def _designs(limit: Row, sizes: pa.Table, weights: Weights, is_reported: bool) -> pa.Table:
    """The rows of one limit for the charts of one baseline. `weights` are the CUSUM's for the indicator's case mix."""
    tables = SignalTables(limit["odds_ratio"], *(sizes[name][0].as_py() for name in ("head_start", "variance_factor")))
    thresholds = _thresholds(limit, tables, sizes, weights)
    figures = {"h": thresholds.h}
    if is_reported:
        figures |= _performance(limit, tables, thresholds, sizes)
        is_case_mix = sizes["chart_id"].is_null().to_numpy()
        exact = markov.run_lengths(weights, thresholds.h[is_case_mix])
        figures["in_control"][is_case_mix] = exact.in_control
        figures["out_of_control"][is_case_mix] = exact.out_of_control
    columns = {name: sizes[name] for name in ("base_indicator", "baseline_id", "chart_id", "cases_per_month")}
    columns |= {name: pa.repeat(limit[name], len(sizes)) for name in ("direction", "listed", "odds_ratio")}
    columns |= dict.fromkeys(_FIGURES, pa.nulls(len(sizes)))
    columns |= {name: pa.array(each, mask=~np.isfinite(each)) for name, each in figures.items()}
    has_row = pc.or_(sizes["segment_cases"].is_valid(), sizes["chart_id"].is_null())
    return pa.table(columns, schema=SCHEMA).filter(has_row)


def _charts(sizes: pa.Table, risk: str, information: str) -> Charts:
    columns = numbers(sizes, risk, information, "baseline_error", "additive_variance", "adjustment_noise")
    return Charts(*map(np.nan_to_num, columns))


def _thresholds(limit: Row, tables: SignalTables, sizes: pa.Table, weights: Weights) -> Thresholds:
    """Each chart's h: as the limit gives it, or as needed for its run length or its false-alarm target."""
    if limit["alarm_probability"] is None:
        return Thresholds.fixed(limit["h"] or _h_for_run_length(limit, weights), len(sizes))
    if sizes["design_information"].null_count:
        raise _unreachable(
            limit, "false_alarm", "needs dates, to count cases a month. Give dates, or use `run_length`."
        )
    target_of, is_group = np.arange(len(sizes)), sizes["is_group"].to_numpy()
    if limit["alarm_per"] == "unit" and is_group.any():
        target_of[is_group] = len(sizes) + numbered(sizes.filter(is_group), "unit")[0]
    # Calibrate h on the baseline's charts only, so that a new diagnosis group does not change it.
    in_baseline = sizes["in_baseline"].to_numpy()
    counted = in_baseline | (np.bincount(target_of, in_baseline) == 0)[target_of]
    charts = _charts(sizes, "design_risk", "design_information")
    found = control_limits.meeting_target(
        tables, charts, limit["alarm_probability"], limit["alarm_months"], target_of, counted
    )
    if not charts.baseline_error.any() and found.h.max() > HIGHEST_USEFUL_H:
        problem = f"would need an h above {HIGHEST_USEFUL_H}. Raise its probability, or lower monitor.head_start."
        raise _unreachable(limit, "false_alarm", problem)
    return found


def _performance(limit: Row, tables: SignalTables, thresholds: Thresholds, sizes: pa.Table) -> dict[str, Floats]:
    """Each chart's run lengths, false-alarm probabilities and detectable odds ratio, at its present case mix and
    volume. Run lengths are in the chart's own cases."""
    charts = _charts(sizes, "risk", "information")
    case_variance, cases_per_month = numbers(sizes, "case_variance", "cases_per_month")

    def within(months: int) -> Floats:
        hazards = thresholds.interpolated(lambda h: control_limits.false_alarm_hazards(tables, h, charts, months))
        return np.where(np.isnan(cases_per_month), np.nan, _probability(hazards))

    with np.errstate(divide="ignore"):  # Cases that are all certain never signal.
        in_control = thresholds.interpolated(lambda h: tables.run_lengths(h, charts.risk).in_control)
        out_of_control = thresholds.interpolated(lambda h: tables.run_lengths(h, charts.risk).out_of_control)
        figures = {"in_control": in_control / case_variance, "out_of_control": out_of_control / case_variance}
    figures["false_alarm_probability"] = within(12)
    if months := limit["alarm_months"]:
        figures["target_period_probability"] = figures["false_alarm_probability"] if months == 12 else within(months)
    if limit["direction"] == "worse":
        change = thresholds.interpolated(lambda h: control_limits.detectable_changes(tables, h, charts))
        figures["detectable_odds_ratio"] = np.exp(change)
    return figures | _false_alarms_so_far(tables, thresholds, sizes, charts)


def _false_alarms_so_far(
    tables: SignalTables, thresholds: Thresholds, sizes: pa.Table, charts: Charts
) -> dict[str, Floats]:
    """The probability of a false alarm in any segment of each chart, over the cases that it has had. It is given as the
    limit was designed, and also if units differed from one another as much as they did in the baseline."""
    segments = sizes["segment_cases"].combine_chunks()
    chart, cases = segments.value_parent_indices().to_numpy(), segments.flatten().to_numpy()
    case_variance, between_units, mean = (each[chart] for each in numbers(sizes, "case_variance", "variance", "mean"))
    # Without dates, any pace gives the same probability.
    pace = np.where(charts.monthly_information[chart] > 0, charts.monthly_information[chart], 1)
    designed, months = replace(charts[chart], monthly_information=pace), cases * case_variance / pace

    def probability(segments: Charts, change: Floats | float = 0) -> Floats:
        hazards = thresholds[chart].interpolated(
            lambda h: control_limits.false_alarm_hazards(tables, h, segments, months, change)
        )
        return _probability(np.bincount(chart, hazards, len(sizes)).astype(float))

    so_far = probability(designed)
    if sizes["variance"].null_count:
        return {"probability_so_far": so_far}
    if charts.baseline_error.any():  # Against its own baseline, a unit's lasting difference is already allowed for.
        return {"probability_so_far": so_far, "probability_by_variation": so_far}
    varied = probability(
        replace(designed, baseline_error=between_units), math.copysign(1, tables.odds_ratio - 1) * mean
    )
    return {"probability_so_far": so_far, "probability_by_variation": varied}


def _probability(hazards: Floats) -> Floats:
    """The probability of a signal, from its cumulative hazard."""
    return np.where(hazards > 1e10 * markov.NEGLIGIBLE, -np.expm1(-hazards), 0)


def _unreachable(limit: Row, key: str, problem: str) -> VladdbError:
    return VladdbError(
        f"indicators.{limit['indicator']}.monitor.limits: `{key}` at odds_ratio = {limit['odds_ratio']:g} {problem}"
    )


def _h_for_run_length(limit: Row, weights: Weights) -> float:
    if not len(weights.values):
        raise _unreachable(limit, "run_length", "cannot be met: every baseline risk is 0 or 1. Check the risks.")
    target, shortest = limit["run_length"], 1 / weights.probabilities[weights.values > 0].sum()
    if target < shortest:
        problem = f"cannot be as short as {target:g} cases at this indicator's risks. Write {shortest + 1:.0f} or more."
        raise _unreachable(limit, "run_length", problem)
    return float(control_limits.rounded_up(markov.h_for_run_length(weights, target)))
