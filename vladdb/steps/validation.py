"""Validates each risk model by Harrell's bootstrap. A model refitted on a resample scores better on that resample than
on the original data. The mean difference, its optimism, is subtracted from the model's apparent performance."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from vladdb.engine.progress import tracking
from vladdb.engine.steps import step
from vladdb.results.records import Row, grouped
from vladdb.statistics.logistic import Counts
from vladdb.statistics.matrices import Floats
from vladdb.steps.patterns import Patterns, Sample
from vladdb.steps.regression import pooled_rate, regression

SEED = 1
MEASURES = ("auc", "calibration_slope", "brier")
SCHEMA = pa.schema(
    dict.fromkeys(["indicator", "measure"], pa.string())
    | dict.fromkeys(["apparent", "corrected"], pa.float64())
    | {"resamples": pa.int32()}
)


@step("risk", "risk.validate")
def model_validation(
    validated_windows: pa.Table, pattern_counts: pa.Table, risk_terms: pa.Table, pattern_matrix: pa.Table
) -> pa.Table:
    """One row per indicator and measure of performance, with its apparent and optimism-corrected values. The models of
    diagnosis groups are refitted one by one, and scored together."""
    found = []
    for indicator, windows in sorted(grouped(validated_windows.sort_by("model_id").to_pylist(), "indicator").items()):
        patterns = Patterns(indicator, pattern_counts, risk_terms, pattern_matrix)
        samples = [sample for sample in map(patterns.sample, windows) if len(sample.counts.cases)]
        cases, events = patterns.totals(windows[0])
        if 0 < events < cases:
            figures = _validated(samples, windows[0]["select_backward"], windows[0]["resamples"])
            found += [{"indicator": indicator} | row for row in figures]
    return pa.Table.from_pylist(found, SCHEMA)


def _validated(samples: list[Sample], backward: bool, resamples: int) -> list[Row]:
    cases, events = (np.concatenate([getattr(each.counts, name) for each in samples]) for name in ("cases", "events"))
    apparent = _scores(_log_odds(samples, cases, events, backward), cases, events)
    shares, rng, optimisms = np.append(events, cases - events) / cases.sum(), np.random.default_rng(SEED), []
    with tracking("Validating a risk model", resamples) as advance:
        for _ in range(resamples):
            drawn_events, others = rng.multinomial(int(cases.sum()), shares).reshape(2, -1).astype(float)
            if drawn_events.any() and others.any():
                log_odds = _log_odds(samples, drawn_events + others, drawn_events, backward)
                on_resample = _scores(log_odds, drawn_events + others, drawn_events)
                optimisms.append(on_resample - _scores(log_odds, cases, events))
            advance(1)
    found = []
    for measure, value, optimism in zip(MEASURES, apparent, np.reshape(optimisms, (-1, len(MEASURES))).T, strict=True):
        known = optimism[np.isfinite(optimism)]
        figures = {"apparent": value, "corrected": value - known.mean() if len(known) else np.nan}
        finite = {name: figure for name, figure in figures.items() if np.isfinite(figure)}
        found.append({"measure": measure, "resamples": len(known)} | finite)
    return found


def _log_odds(samples: list[Sample], cases: Floats, events: Floats, backward: bool) -> Floats:
    """The log odds of every risk pattern, under models fitted on these counts. A term that the counts lack has no
    effect."""
    starts = np.cumsum([len(sample.counts.cases) for sample in samples])[:-1]
    parts = []
    for sample, own, own_events in zip(samples, np.split(cases, starts), np.split(events, starts), strict=True):
        drawn = replace(sample, counts=Counts(sample.counts.design[own > 0], own[own > 0], own_events[own > 0]))
        if drawn.has_both_outcomes:
            terms = regression(drawn, backward, is_resample=True)["terms"]
        else:
            terms = pooled_rate(drawn, events.sum() / cases.sum())["terms"]
        parts.append(terms[0]["estimate"] + sample.log_odds(terms))
    return np.concatenate(parts)


def _scores(log_odds: Floats, cases: Floats, events: Floats) -> Floats:
    """The value of each of MEASURES. The slope is NaN if all risks are equal, or if they separate the outcomes."""
    distinct, position = np.unique(log_odds[cases > 0].round(12), return_inverse=True)
    cases, events = (np.bincount(position, each[cases > 0]).astype(float) for each in (cases, events))
    others, risk = cases - events, np.exp(-np.logaddexp(0, -distinct))
    auc = events @ (others.cumsum() - others / 2) / (events.sum() * others.sum())
    brier = (events @ (1 - risk) ** 2 + others @ risk**2) / cases.sum()
    calibration = Counts(np.column_stack([np.ones(len(distinct)), distinct]), cases, events)
    line = calibration.finite_maximum(np.array([0.0, 1.0])) if len(distinct) > 1 else None
    return np.array([auc, line.estimates[1] if line else np.nan, brier])
