"""The profile's steps: its four models, and the normal tail that gives POOR."""

import math

import pyarrow as pa
from threadpoolctl import threadpool_limits

from vladdb.engine.steps import step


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
    if not profile_cells.num_rows:
        return FITS.empty_table()
    import pyarrow.compute as pc

    from vladdb.statistics.multilevel.design import Design
    from vladdb.statistics.multilevel.summary import fitted_models

    rows = []
    for profile in profiles.sort_by("indicator").to_pylist():
        own = pc.field("indicator") == profile["indicator"]
        cells = profile_cells.filter(own)
        if cells.num_rows and 0 < pc.sum(cells["events"]).as_py() < pc.sum(cells["cases"]).as_py():
            # The matrices are small: BLAS threads would spend longer waiting for each other than working.
            with threadpool_limits(1, "blas"):
                design = Design(cells, profile_terms.filter(own), profile_pattern_terms.filter(own))
                rows += fitted_models(profile, design)
    return pa.Table.from_pylist(rows, FITS)


@step("profile", "profile")
def profile_opposed_shares(profile_opposed_scores: pa.Table) -> pa.Table:
    """One row per context term of a unit type: the normal tail beyond its z, and beyond each end of z's interval."""
    rows = [
        row | {share: math.erfc(row[z] / math.sqrt(2)) / 2 for share, z in _SHARES.items()}
        for row in profile_opposed_scores.to_pylist()
    ]
    return pa.Table.from_pylist(rows, pa.schema([*_MODEL, ("term", pa.string()), *_doubles(*_SHARES)]))
