"""Gives each risk model its coefficients: by fitting it, by reusing those stored in an earlier run, or from a published
model."""

import pyarrow as pa

from vladdb.definitions.rows import digest
from vladdb.engine.progress import tracking
from vladdb.engine.steps import step
from vladdb.results.records import Row, grouped
from vladdb.steps.patterns import Patterns, Sample
from vladdb.steps.regression import pooled_rate, regression
from vladdb.steps.tables import rows_of

_TERM = [("term", pa.string()), ("status", pa.string())]
_TERM += [(name, pa.float64()) for name in ("estimate", "std_error", "p_value")]
SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("indicator", "model_id", "method", "data_hash")]
    + [("cases", pa.int64()), ("events", pa.int64()), ("reused", pa.bool_()), ("data_changed", pa.bool_())]
    + [("terms", pa.list_(pa.struct(_TERM)))]
)


@step("risk")
def fits(
    fit_windows: pa.Table,
    pattern_counts: pa.Table,
    risk_terms: pa.Table,
    pattern_matrix: pa.Table,
    reusable_fits: pa.Table,
    published_terms: pa.Table,
    periods: pa.Table,
) -> pa.Table:
    """One row per risk model, with its terms. `method` is empty if there is nothing to fit, because no case or every
    case had the event."""
    stored = {(fit["indicator"], fit["model_id"]): fit for fit in reusable_fits.to_pylist()}
    published = grouped(published_terms.to_pylist(), "indicator", "diagnosis_group")
    found = []
    with tracking("Fitting risk models", fit_windows.num_rows) as advance:
        for indicator, windows in sorted(grouped(fit_windows.to_pylist(), "indicator").items()):
            patterns = Patterns(indicator, pattern_counts, risk_terms, pattern_matrix)
            for window in windows:
                if window["purpose"] == "years":
                    sample = patterns.by_year(rows_of(periods, indicator).to_pylist())
                else:
                    sample = patterns.sample(window)
                model = _described(sample)
                if kept := stored.get((indicator, window["model_id"])):
                    model = kept | {"reused": True, "data_changed": kept["data_hash"] != model["data_hash"]}
                elif window["is_published"]:
                    model |= _published(published[indicator, window["diagnosis_group"]], window, sample)
                else:
                    model |= _fitted(window, sample, patterns)
                found.append(window | model)
                advance(1)
    return pa.Table.from_pylist(found, SCHEMA)


def _described(sample: Sample) -> Row:
    """The sample's size, and a hash by which a later run can tell whether the model's records have changed."""
    counts = sample.counts
    cases, events = int(counts.cases.sum()), int(counts.events.sum())
    # The likelihood depends on the outcomes only through these sums.
    sums = zip(sample.terms, counts.cases @ counts.design, counts.events @ counts.design, strict=True)
    data_hash = digest([cases, events, [f"{term.term} {n:.10g} {k:.10g}" for term, n, k in sums if n or k]])
    return {"cases": cases, "events": events, "data_hash": data_hash, "reused": False, "data_changed": False}


def _fitted(window: Row, sample: Sample, patterns: Patterns) -> Row:
    if window["is_supplied"]:
        return {"method": "supplied", "terms": []}
    if sample.has_both_outcomes:
        return regression(sample, window["select_backward"])
    cases, events = patterns.totals(window)
    return pooled_rate(sample, events / cases) if window["diagnosis_group"] and 0 < events < cases else {}


def _published(given: list[Row], window: Row, sample: Sample) -> Row:
    terms = [{"term": row["term"], "status": "fitted", "estimate": row["estimate"]} for row in given]
    names = {row["term"] for row in given}
    for term in (term for term in sample.terms if term.term not in names):
        if term.is_reference or (term.level is None and not term.parts):
            terms.append({"term": term.term, "status": "reference" if term.is_reference else "not selected"})
    if window["recalibrate"] and sample.has_both_outcomes:
        intercept = {"estimate": sample.counts.intercept_for(sample.log_odds(terms))}
        return {
            "method": "recalibrated",
            "terms": [row | intercept if row["term"] == "intercept" else row for row in terms],
        }
    # A sparse diagnosis group keeps its published intercept. A whole baseline that cannot recalibrate is a fault.
    return {} if window["recalibrate"] and not window["diagnosis_group"] else {"method": "published", "terms": terms}
