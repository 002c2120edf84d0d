"""The Python steps of a profile, which measures how much of the variation in outcomes lies between units. They fit its
four models, and calculate the proportion of opposed odds ratios (POOR)."""

import math

import pyarrow as pa

from vladdb.engine.steps import step
from vladdb.steps.tables import numbers, rows_of


def _doubles(*names: str) -> list[tuple[str, pa.DataType]]:
    return [(name, pa.float64()) for name in names]


_SAMPLED = [*_doubles("r_hat", "effective_draws"), ("draws", pa.list_(pa.float64()))]
_TERM = [
    ("term", pa.string()),
    *_doubles("estimate", "std_error", "estimate_lower", "estimate_upper"),
    ("separated", pa.bool_()),
    ("finite", pa.bool_()),
    *_SAMPLED,
]
_RESIDUAL = [("unit", pa.string()), *_doubles("residual", "residual_lower", "residual_upper")]
_LEVEL = [("depth", pa.int32()), *_doubles("estimate"), *_SAMPLED, ("residuals", pa.list_(pa.struct(_RESIDUAL)))]
_MODEL = [("indicator", pa.string()), ("model", pa.int32())]
FITS = pa.schema(
    [
        *_MODEL,
        ("converged", pa.bool_()),
        *_doubles("log_likelihood", "dic", "effective_parameters"),
        ("terms", pa.list_(pa.struct(_TERM))),
        ("levels", pa.list_(pa.struct(_LEVEL))),
    ]
)
_SHARES = {"opposed_share": "z", "opposed_share_lower": "z_upper", "opposed_share_upper": "z_lower"}


@step("profile", "profile")
def profile_fits(
    profiles: pa.Table, profile_cells: pa.Table, profile_terms: pa.Table, profile_pattern_terms: pa.Table
) -> pa.Table:
    """One row per profile and model, with its terms, and its variances and residuals, as lists."""
    rows = []
    for profile in profiles.sort_by("indicator").to_pylist():
        cells, terms, pattern_terms = (
            rows_of(table, profile["indicator"]) for table in (profile_cells, profile_terms, profile_pattern_terms)
        )
        cases, events = numbers(cells, "cases", "events")
        if 0 < events.sum() < cases.sum():
            from vladdb.statistics.multilevel.design import Design
            from vladdb.statistics.multilevel.summary import fitted_models

            rows += fitted_models(profile, Design(cells, terms, pattern_terms))
    return pa.Table.from_pylist(rows, FITS)


@step("profile", "profile")
def profile_opposed_shares(profile_opposed_scores: pa.Table) -> pa.Table:
    """One row per term that describes units, with its POOR and interval: the share of pairs of units in which the odds
    ratio goes the other way from the overall one. That is the normal tail beyond the term's z."""
    rows = [
        row | {share: math.erfc(row[z] / math.sqrt(2)) / 2 for share, z in _SHARES.items()}
        for row in profile_opposed_scores.to_pylist()
    ]
    return pa.Table.from_pylist(rows, pa.schema([*_MODEL, ("term", pa.string()), *_doubles(*_SHARES)]))
