"""One risk model's regression: which terms get a coefficient, and the coefficients."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from vladdb.results.records import Row
from vladdb.statistics.logistic import independent_columns, select_backward
from vladdb.statistics.matrices import Floats, columns_of, standardised
from vladdb.steps.patterns import Sample


def regression(sample: Sample, backward: bool, is_resample: bool = False) -> Row:
    """The `method`, and the `terms` with their status."""
    terms, counts = sample.terms, sample.counts
    status = _set_aside(sample)
    free = [column for column in range(len(terms)) if column not in status]
    design, centre, scale = standardised(counts.with_columns(free).design, counts.cases)
    independent = independent_columns(design, counts.cases)
    standard, kept = replace(counts, design=design).with_columns(independent), [place - 1 for place in independent[1:]]
    del design
    status |= {column: "collinear" for place, column in enumerate(free) if place not in kept}
    climbed = None
    if backward:
        variables = defaultdict(list)
        for column, place in enumerate(kept, 1):
            variables[terms[free[place]].variable].append(column)
        pairs = [(variables[part], variables[term.variable]) for term in terms for part in term.parts or ()]
        droppable = [columns for name, columns in variables.items() if name and columns]
        selected, climbed = select_backward(standard, droppable, parts_of=pairs)
        status |= {free[place]: "not selected" for column, place in enumerate(kept, 1) if column not in selected}
        kept, standard = [kept[column - 1] for column in selected[1:]], standard.with_columns(selected)

    method, fit = standard.fit(climbed, quickly=is_resample)
    to_units = np.diag([1, *(1 / scale[kept])])
    to_units[0, 1:] = -centre[kept] / scale[kept]
    names = ["intercept", *(terms[free[place]].term for place in kept)]
    fitted = wald(names, to_units @ fit.estimates, np.sqrt(np.diag(to_units @ fit.covariance @ to_units.T)))
    unfitted = [{"term": terms[column].term, "status": why} for column, why in sorted(status.items()) if why]
    return {"method": method, "terms": fitted + unfitted}


def _set_aside(sample: Sample) -> dict[int, str | None]:
    """The columns that get no coefficient, with the reason. A level with no cases has none: the model never saw it."""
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
    return [
        {"term": name, "status": "fitted", "estimate": estimate, "std_error": error}
        | {"p_value": math.erfc(abs(estimate / error) / math.sqrt(2))}
        for name, estimate, error in zip(names, estimates, errors, strict=True)
    ]


def pooled_rate(sample: Sample, overall_rate: float) -> Row:
    """For a diagnosis group with no events, or no others: its own rate, with one event added at that of all groups."""
    rate = (sample.counts.events.sum() + 1) / (sample.counts.cases.sum() + 1 / overall_rate)
    intercept = {"term": "intercept", "status": "fitted", "estimate": math.log(rate / (1 - rate))}
    others = [{"term": term.term, "status": "not selected"} for term in sample.terms]
    return {"method": "pooled_rate", "terms": [intercept, *others]}
