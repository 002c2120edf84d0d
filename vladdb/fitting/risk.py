"""Fits each risk model on the counts of its risk patterns."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from vladdb.definitions.rows import digest
from vladdb.engine.progress import tracking
from vladdb.engine.steps import step
from vladdb.fitting.logistic import Counts, Floats, independent_columns, select_backward
from vladdb.fitting.tables import rows_of

Row = dict[str, Any]

_TERM = [("term", pa.string()), ("status", pa.string())]
_TERM += [(name, pa.float64()) for name in ("estimate", "std_error", "p_value")]
SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("indicator", "model_id", "method", "data_hash")]
    + [("cases", pa.int64()), ("events", pa.int64()), ("reused", pa.bool_()), ("data_changed", pa.bool_())]
    + [("corrected", pa.bool_())]
    + [("terms", pa.list_(pa.struct(_TERM)))]
)


@dataclass(frozen=True)
class Term:
    name: str
    variable: str | None  # None for a year, which selection never drops.
    is_level: bool = False
    is_reference: bool = False
    is_comorbidity: bool = False


@dataclass(frozen=True)
class Sample:
    terms: list[Term]
    counts: Counts

    def without_comorbidities(self) -> "Sample":
        columns = [column for column, term in enumerate(self.terms) if not term.is_comorbidity]
        design, pattern = np.unique(self.counts.design[:, columns], axis=0, return_inverse=True)
        cases, events = (np.bincount(pattern, each).astype(float) for each in (self.counts.cases, self.counts.events))
        return Sample([self.terms[column] for column in columns], Counts(design, cases, events))


@step("risk")
def fits(
    fit_windows: pa.Table,
    pattern_counts: pa.Table,
    pattern_terms: pa.Table,
    risk_variables: pa.Table,
    reusable_fits: pa.Table,
    periods: pa.Table,
) -> pa.Table:
    """One row per window. `method` is empty where there is nothing to fit: no events, or nothing else."""
    stored = {(fit["indicator"], fit["model_id"]): fit for fit in reusable_fits.to_pylist()}
    windows = defaultdict(list)
    for window in fit_windows.to_pylist():
        windows[window["indicator"]].append(window)
    found = []
    with tracking("Fitting risk models", fit_windows.num_rows) as advance:
        for indicator, own in sorted(windows.items()):
            patterns = Patterns(
                *(rows_of(table, indicator) for table in (pattern_counts, pattern_terms, risk_variables))
            )
            for window in own:
                if window["purpose"] == "years":
                    sample = patterns.by_year(rows_of(periods, indicator).to_pylist())
                else:
                    sample = patterns.between(window["fitted_from"], window["fitted_to"])
                if window["purpose"] == "no_comorbidities":
                    sample = sample.without_comorbidities()
                found.append(window | _model(window, sample, stored.get((indicator, window["model_id"]))))
                advance(1)
    return pa.Table.from_pylist(found, SCHEMA)


class Patterns:
    """One indicator's patterns as a matrix, in an order that no order of the extract's rows can change."""

    def __init__(self, counts: pa.Table, terms: pa.Table, variables: pa.Table) -> None:
        ids, self.pattern = np.unique(counts["pattern_id"].to_numpy(), return_inverse=True)
        self.day, self.cases, self.events = (counts[name].to_numpy() for name in ("slice_from", "cases", "events"))
        named = terms["term"].combine_chunks().dictionary_encode()
        names = named.dictionary.to_pylist()
        self.terms: list[Term] = []
        for variable in variables.sort_by("variable_order").to_pylist():
            name, reference = variable["variable"], variable["reference"]
            if reference is not None:
                levels = sorted(term for term in names if term.startswith(f"{name}="))
                self.terms += [Term(term, name, True, term == f"{name}={reference}") for term in levels]
            else:
                self.terms.append(Term(name, name, is_comorbidity=variable["kind"] in ("comorbidity", "charlson")))
        place = {term.name: column for column, term in enumerate(self.terms)}
        columns = np.array([place[name] for name in names], int)[named.indices.to_numpy()]
        self.matrix = np.zeros((len(ids), len(self.terms)))
        self.matrix[np.searchsorted(ids, terms["pattern_id"].to_numpy()), columns] = terms["value"].to_numpy()

    def between(self, first: object, last: object) -> Sample:
        inside = (self.day >= np.datetime64(str(first))) & (self.day <= np.datetime64(str(last)))
        cases, events = (
            np.bincount(self.pattern[inside], counts[inside], len(self.matrix)).astype(float)
            for counts in (self.cases, self.events)
        )
        return Sample(self.terms, Counts(self.matrix[cases > 0], cases[cases > 0], events[cases > 0]))

    def by_year(self, periods: list[Row]) -> Sample:
        """The baseline and each later year, with a term for each year. Empty if the baseline is."""
        chosen = sorted(
            (period for period in periods if period["period"] not in ("monitored", "overall")),
            key=lambda period: period["period_from"],
        )
        parts = [self.between(period["period_from"], period["period_to"]).counts for period in chosen]
        if not len(parts[0].cases):
            return Sample(self.terms, parts[0])
        years = np.repeat(np.eye(len(parts))[:, 1:], [len(part.cases) for part in parts], axis=0)
        design, cases, events = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("design", "cases", "events")
        )
        terms = self.terms + [Term(f":period={period['period']}", None) for period in chosen[1:]]
        return Sample(terms, Counts(np.hstack([design, years]), cases, events))


def _model(window: Row, sample: Sample, stored: Row | None) -> Row:
    counts = sample.counts
    cases, events = int(counts.cases.sum()), int(counts.events.sum())
    # The likelihood depends on the outcomes only through these sums.
    sums = zip(sample.terms, counts.cases @ counts.design, counts.events @ counts.design, strict=True)
    data_hash = digest([cases, events, [f"{term.name} {n:.10g} {k:.10g}" for term, n, k in sums if n or k]])
    if stored:
        kept = stored | {"reused": True, "data_changed": stored["data_hash"] != data_hash}
        needs_correcting = stored["from_format_1"] and stored["method"] == "firth" and 0 < events < cases
        return kept | ({"terms": _corrected(stored["terms"], sample), "corrected": True} if needs_correcting else {})
    model = {"cases": cases, "events": events, "data_hash": data_hash, "reused": False, "data_changed": False}
    if window["supplied"]:
        return model | {"method": "supplied", "terms": []}
    return model | (_regression(sample, window["select_backward"]) if 0 < events < cases else {})


def _corrected(terms: list[Row], sample: Sample) -> list[Row]:
    """A model of state format 1, which kept Firth's intercept, with that refitted."""
    intercept = next(term for term in terms if term["term"] == "intercept")
    estimates = {term["term"]: term["estimate"] or 0 for term in terms}
    estimate = sample.counts.intercept_for(
        sample.counts.design @ [estimates.get(term.name, 0) for term in sample.terms]
    )
    (refitted,) = _wald(["intercept"], np.array([estimate]), np.array([intercept["std_error"]]))
    return [refitted if term is intercept else term for term in terms]


def _regression(sample: Sample, backward: bool) -> Row:
    terms, counts = sample.terms, sample.counts
    status = _set_aside(sample)
    free = [column for column in range(len(terms)) if column not in status]

    # Standard scores keep the equations well conditioned whatever a number's unit.
    mean = np.average(counts.design[:, free], axis=0, weights=counts.cases)
    centred = counts.design[:, free] - mean
    scale = np.sqrt(np.average(centred**2, axis=0, weights=counts.cases))
    standard = replace(counts, design=np.column_stack([np.ones(len(centred)), centred / scale]))

    kept = independent_columns(standard.design[:, 1:], counts.cases)
    status |= {column: "collinear" for place, column in enumerate(free) if place not in kept}
    standard = standard.with_columns([0, *(place + 1 for place in kept)])
    climbed = None
    if backward:
        variables = defaultdict(list)
        for column, place in enumerate(kept, 1):
            variables[terms[free[place]].variable].append(column)
        selected, climbed = select_backward(standard, [columns for name, columns in variables.items() if name])
        status |= {free[place]: "not selected" for column, place in enumerate(kept, 1) if column not in selected}
        kept, standard = [kept[column - 1] for column in selected[1:]], standard.with_columns(selected)

    method, fit = standard.fit(climbed)
    to_units = np.diag([1, *(1 / scale[kept])])
    to_units[0, 1:] = -mean[kept] / scale[kept]
    names = ["intercept", *(terms[free[place]].name for place in kept)]
    fitted = _wald(names, to_units @ fit.estimates, np.sqrt(np.diag(to_units @ fit.covariance @ to_units.T)))
    unfitted = [{"term": terms[column].name, "status": why} for column, why in sorted(status.items()) if why]
    return {"method": method, "terms": fitted + unfitted}


def _set_aside(sample: Sample) -> dict[int, str | None]:
    """The columns that get no coefficient, with the reason. A level with no cases has none: the model never saw it."""
    design, cases = sample.counts.design, sample.counts.cases @ sample.counts.design
    status: dict[int, str | None] = {}
    seen = defaultdict(list)
    for column, term in enumerate(sample.terms):
        if term.is_level and not cases[column]:
            status[column] = None
        elif np.ptp(design[:, column]) == 0:
            status[column] = "reference" if term.is_reference else "constant"
        elif term.is_level:
            seen[term.variable].append(column)
    for levels in seen.values():  # If the reference has no cases, the commonest level stands in.
        status[max(levels, key=lambda column: (sample.terms[column].is_reference, cases[column]))] = "reference"
    return status


def _wald(names: list[str], estimates: Floats, errors: Floats) -> list[Row]:
    return [
        {"term": name, "status": "fitted", "estimate": estimate, "std_error": error}
        | {"p_value": math.erfc(abs(estimate / error) / math.sqrt(2))}
        for name, estimate, error in zip(names, estimates, errors, strict=True)
    ]
