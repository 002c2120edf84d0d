"""Fits one risk model by logistic regression: decides which terms get a coefficient, and estimates those."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from vladdb.results.records import Row
from vladdb.statistics.logistic import independent_columns, select_backward
from vladdb.statistics.matrices import Floats, columns_of, standardised
from vladdb.steps.patterns import Sample


def regression(sample: Sample, backward: bool, is_resample: bool = False) -> Row:
    """The fitting `method`, and the `terms`, each with its estimate or with a status that says why it has none.
    `backward` asks for backward selection."""
    terms, counts = sample.terms, sample.counts
    status = _unfitted_columns(sample)
    free = [column for column in range(len(terms)) if column not in status]
    design, centre, scale = standardised(counts.with_columns(free).design, counts.cases)
    independent = independent_columns(design, counts.cases)
    standard, kept = replace(counts, design=design).with_columns(independent), [place - 1 for place in independent[1:]]
    del design
    status |= {column: "collinear" for place, column in enumerate(free) if place not in kept}
    selected_fit = None
    if backward:
        variables = defaultdict(list)
        for column, place in enumerate(kept, 1):
            variables[terms[free[place]].variable].append(column)
        pairs = [(variables[part], variables[term.variable]) for term in terms for part in term.parts or ()]
        droppable = [columns for name, columns in variables.items() if name and columns]
        selected, selected_fit = select_backward(standard, droppable, parts_of=pairs)
        status |= {free[place]: "not selected" for column, place in enumerate(kept, 1) if column not in selected}
        kept, standard = [kept[column - 1] for column in selected[1:]], standard.with_columns(selected)

    method, fit = standard.fit(selected_fit, quickly=is_resample)
    to_units = np.diag([1, *(1 / scale[kept])])
    to_units[0, 1:] = -centre[kept] / scale[kept]
    names = ["intercept", *(terms[free[place]].term for place in kept)]
    fitted = wald(names, to_units @ fit.estimates, np.sqrt(np.diag(to_units @ fit.covariance @ to_units.T)))
    unfitted = [{"term": terms[column].term, "status": why} for column, why in sorted(status.items()) if why]
    return {"method": method, "terms": fitted + unfitted}


def _unfitted_columns(sample: Sample) -> dict[int, str | None]:
    """The columns that get no coefficient, with the reason. That is None for a level with no cases, which is not
    reported."""
    cases = sample.counts.cases @ sample.counts.design
    status: dict[int, str | None] = {}
    seen = defaultdict(list)
    for column, (term, values) in enumerate(zip(sample.terms, columns_of(sample.counts.design), strict=True)):
        if (term.level is not None or term.parts) and not values.any():
            status[column] = None
        elif values.min() == values.max():
            status[column] = "reference" if term.is_reference else "constant"
        elif term.level is not None:
            seen[term.variable].append(column)
    for levels in seen.values():  # If the reference has no cases, the commonest level stands in.
        status[max(levels, key=lambda column: (sample.terms[column].is_reference, cases[column]))] = "reference"
    return status


def wald(names: list[str], estimates: Floats, errors: Floats) -> list[Row]:
    """A row for each fitted term, with the two-sided p-value of Wald's test."""
    return [
        {"term": name, "status": "fitted", "estimate": estimate, "std_error": error}
        | {"p_value": math.erfc(abs(estimate / error) / math.sqrt(2))}
        for name, estimate, error in zip(names, estimates, errors, strict=True)
    ]


def pooled_rate(sample: Sample, overall_rate: float) -> Row:
    """An intercept-only model for a diagnosis group in which no case, or every case, had the event. The group's rate is
    pulled towards `overall_rate` by adding one event, and as many cases as give one event at that rate."""
    rate = (sample.counts.events.sum() + 1) / (sample.counts.cases.sum() + 1 / overall_rate)
    intercept = {"term": "intercept", "status": "fitted", "estimate": math.log(rate / (1 - rate))}
    others = [{"term": term.term, "status": "not selected"} for term in sample.terms]
    return {"method": "pooled_rate", "terms": [intercept, *others]}
