"""Units' effects on top of their expected risks: logit P = logit E + μ + u, with u ~ N(0, τ²), by Laplace."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from threadpoolctl import threadpool_limits

from vladdb.engine.steps import step
from vladdb.fitting.markov import with_odds
from vladdb.fitting.tables import rows_of
from vladdb.multilevel import laplace
from vladdb.multilevel.counts import Counts, Floats


def _schema(*figures: str) -> pa.Schema:
    shared = ("mean", "variance", "effect", "conditional_variance")
    return pa.schema(
        [("indicator", pa.string()), ("unit", pa.string()), *((name, pa.float64()) for name in shared + figures)]
    )


BASELINE = _schema("mean_variance")
GROUPS = _schema()
LEAST_GROUP_VARIANCE = 0.3**2


@step("monitor")
def fitted_baseline_effects(baseline_counts: pa.Table) -> pa.Table:
    """One row per unit, and one with no unit for any that has no cases in the baseline."""
    tables = [BASELINE.empty_table()]
    for indicator, units, fit in _fits(baseline_counts):
        figures = _figures(fit, len(units))
        newcomer = {name: values[0] for name, values in figures.items()}
        newcomer |= {"effect": 0.0, "conditional_variance": newcomer["variance"]}
        columns = {name: np.append(values, newcomer[name]) for name, values in figures.items()}
        columns["mean_variance"] = np.full(len(units) + 1, fit.covariance[0, 0] if fit else 0.0)
        keys = {"indicator": [indicator] * (len(units) + 1), "unit": [*units, None]}
        tables.append(pa.table(keys | columns, schema=BASELINE))
    return pa.concat_tables(tables)


@step("monitor")
def group_effects(group_counts: pa.Table) -> pa.Table:
    """The same for each chart by diagnosis group, from its one row of counts, and for any with no baseline.

    If most charts were alike, the fitted variance would be near zero, and the few that always differed would seem to
    have changed. So it is held at LEAST_GROUP_VARIANCE or more.
    """
    tables = [GROUPS.empty_table()]
    for indicator, charts, fit in _fits(group_counts):
        own = rows_of(group_counts, indicator).sort_by("unit")
        cases, events, risk = (np.append(own[name].to_numpy(), 0.0) for name in ("cases", "events", "risk"))
        mean, variance = (fit.coefficients[0], fit.variances[0]) if fit else (0.0, 0.0)
        variance, effect = max(variance, LEAST_GROUP_VARIANCE), np.zeros(len(cases))
        for _ in range(30):  # Newton's steps to each mode, shortened so that none overshoots far.
            moved = with_odds(risk, np.exp(mean + effect))
            precision = cases * moved * (1 - moved) + 1 / variance
            effect += np.clip((events - cases * moved - effect / variance) / precision, -0.5, 0.5)
        shared = {"indicator": indicator, "mean": mean, "variance": variance}
        columns = {"unit": [*charts, None], "effect": effect, "conditional_variance": 1 / precision}
        tables.append(pa.table(columns | {name: [value] * len(cases) for name, value in shared.items()}, schema=GROUPS))
    return pa.concat_tables(tables)


def _fits(counts: pa.Table) -> Iterator[tuple[str, list[str], laplace.LaplaceFit | None]]:
    """Each indicator, its units and their fit. There is none if no case, or every case, had the event."""
    for indicator in sorted(pc.unique(counts["indicator"]).to_pylist()):
        own = rows_of(counts, indicator).sort_by([("unit", "ascending"), ("risk", "ascending")])
        units = own["unit"].combine_chunks().dictionary_encode()
        cases, events, risk = (own[name].to_numpy().astype(float) for name in ("cases", "events", "risk"))
        offset = np.log(np.maximum(risk, 1e-12) / np.maximum(1 - risk, 1e-12))
        sample = Counts(np.ones((len(own), 1)), cases, events, (units.indices.to_numpy().astype(np.intp),), offset)
        with threadpool_limits(1, "blas"):
            fit = laplace.fit(sample) if 0 < events.sum() < cases.sum() else None
            yield indicator, units.dictionary.to_pylist(), fit


def _figures(fit: laplace.LaplaceFit | None, units: int) -> dict[str, Floats]:
    if fit is None:
        return dict.fromkeys(["mean", "variance", "effect", "conditional_variance"], np.zeros(units))
    return {
        "mean": np.full(units, fit.coefficients[0]),
        "variance": np.full(units, fit.variances[0]),
        "effect": fit.residuals[0],
        "conditional_variance": fit.conditional_variances()[0],
    }
