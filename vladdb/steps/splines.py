"""The covariances of spline coefficients, from which each spline's curve gets its confidence band."""

import numpy as np
import pyarrow as pa

from vladdb.engine.steps import step
from vladdb.results.records import Row, grouped
from vladdb.statistics.matrices import crossed, standardised
from vladdb.steps.patterns import Patterns, Sample
from vladdb.steps.tables import rows_of

SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("indicator", "model_id", "term", "other_term")] + [("covariance", pa.float64())]
)


@step("risk", "risk.splines")
def term_covariances(
    spline_knots: pa.Table,
    models: pa.Table,
    fits: pa.Table,
    pattern_counts: pa.Table,
    risk_terms: pa.Table,
    pattern_matrix: pa.Table,
) -> pa.Table:
    """One row per model and pair of terms of one spline. The state stores no covariances, so they are calculated from
    the baseline's records, and a model whose records have changed or gone has none."""
    fitted = {(fit["indicator"], fit["model_id"]): fit for fit in fits.to_pylist()}
    found = []
    for indicator, knots in grouped(spline_knots.to_pylist(), "indicator").items():
        patterns = Patterns(indicator, pattern_counts, risk_terms, pattern_matrix)
        splines = {row["variable"] for row in knots if len(row["knots"]) > 2}
        for model in rows_of(models, indicator).to_pylist():
            fit = fitted[indicator, model["model_id"]]
            if fit["method"] in ("maximum_likelihood", "firth") and not fit["data_changed"]:
                found += [model | pair for pair in _covariances(patterns.sample(model), fit["terms"], splines)]
    return pa.Table.from_pylist(found, SCHEMA)


def _covariances(sample: Sample, fitted: list[Row], splines: set[str | None]) -> list[Row]:
    estimates = {row["term"]: row["estimate"] for row in fitted if row["status"] == "fitted"}
    columns = [column for column, term in enumerate(sample.terms) if term.term in estimates]
    risk = np.exp(-np.logaddexp(0, -sample.log_odds(fitted) - estimates["intercept"]))
    design, _, scale = standardised(sample.counts.with_columns(columns).design, sample.counts.cases)
    information = crossed(design, sample.counts.cases * risk * (1 - risk))
    covariance = np.linalg.pinv(information, hermitian=True)[1:, 1:] / np.outer(scale, scale)
    terms = [
        (place, term) for place, column in enumerate(columns) if (term := sample.terms[column]).variable in splines
    ]
    return [
        {"term": term.term, "other_term": other.term, "covariance": covariance[row, column]}
        for row, term in terms
        for column, other in terms
        if term.variable == other.variable
    ]
