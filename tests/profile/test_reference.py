"""The profile against outside results: glmmTMB's, JAGS's and the paper's printed figures."""

import csv

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from helpers import copy_project, rows
from scipy import stats

import vladdb
from vladdb.engine.planning import plan
from vladdb.steps.profile import FITS

pytestmark = pytest.mark.slow

TOLERANCES = {
    "profile_models": (["model"], {"log_likelihood": {"abs": 1e-3}, "auc": {"abs": 1e-4}}),
    "profile_variances": (["model", "unit_type"], {name: {"rel": 1e-3} for name in ("variance", "icc", "mor")}),
    "profile_effects": (["model", "term"], {"estimate": {"abs": 2e-4}, "std_error": {"rel": 1e-3}}),
    "league_table": (["unit_type", "unit"], {"residual": {"abs": 1e-4}}),
}


def read_expected(path):
    with path.open() as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module", params=["wards", "neighbourhoods"])
def results(shared, tmp_path_factory, request):
    return vladdb.build(copy_project(shared / "data" / request.param, tmp_path_factory.mktemp("profile") / "data"))


def test_the_fits_agree_with_glmmtmb(results):
    folder = results.folder / "expected"
    for path in (path for path in folder.iterdir() if path.stem != "posterior"):
        key, columns = TOLERANCES[path.stem]
        ours = {tuple(str(row[k]) for k in key): row for row in results.sql(f"from {path.stem}").to_pylist()}
        for row in read_expected(path):
            for column, tolerance in columns.items():
                assert ours[tuple(row[k] for k in key)][column] == pytest.approx(float(row[column]), **tolerance)
    models = [int(row["model"]) for row in read_expected(folder / "profile_models.csv")]
    assert rows(results, "select model, converged from profile_models order by 1") == [(m, True) for m in models]


def test_pcv_and_poor_follow_from_glmmtmbs_variances(results):
    expected = read_expected(results.folder / "expected/profile_variances.csv")
    variances = {(int(row["model"]), row["unit_type"]): float(row["variance"]) for row in expected}
    changes = {level: variances[4, level] / variances[3, level] - 1 for _, level in variances}
    found = rows(results, "select unit_type, pcv from profile_variances where model = 4")
    assert dict(found) == pytest.approx(changes, abs=1e-3)

    levels = {"hospital_type": "hospital", "ward_volume": "ward", "poorarea": "neighbourhood"}
    shares = {
        term: stats.norm.sf(abs(estimate) / np.sqrt(2 * variances[4, level]))
        for term, estimate in rows(results, "select term, estimate from profile_effects where model = 4")
        if (level := levels.get(term.partition("=")[0]))
    }
    assert shares
    found = rows(results, "select term, opposed_share from profile_effects where opposed_share is not null")
    assert dict(found) == pytest.approx(shares, abs=1e-3)


def test_the_posterior_on_wards_agrees_with_jags(shared, tmp_path):
    folder = copy_project(shared / "data/wards", tmp_path / "wards")
    toml = folder / "vladdb.toml"
    toml.write_text(toml.read_text().replace('"laplace"', '"mcmc"\nchains = 2'))
    results = vladdb.build(folder)
    query = """select variance_lower, variance, variance_upper, effective_draws
        from profile_variances join profile_diagnostics using (indicator, model)
        where model = 3 and unit_type = parameter and unit_type = ?"""
    for jags in read_expected(folder / "expected/posterior.csv"):
        ((*ours, effective),) = rows(results, query, [jags["unit_type"]])
        assert effective >= 400
        # Each quantile's Monte Carlo error, taking the standard deviation's posterior as normal.
        theirs = np.sqrt([float(jags[column]) for column in ("variance_lower", "variance", "variance_upper")])
        shares, spread = np.array([0.025, 0.5, 0.975]), np.ptp(theirs) / 3.92
        errors = np.sqrt(shares * (1 - shares) * (1 / effective + 1 / float(jags["effective_draws"])))
        assert np.all(np.abs(np.sqrt(ours) - theirs) < 3 * errors * spread / stats.norm.pdf(stats.norm.ppf(shares)))


def run_steps(target, **given):
    """One result table, from hand-made tables in place of the steps before it."""
    with duckdb.connect() as connection:
        for name, table in given.items():
            connection.register(name, table if isinstance(table, pa.Table) else pa.Table.from_pylist(table))
        for step in plan([target], given):
            if callable(step.source):
                made = step.source(*(connection.table(name).to_arrow_table() for name in step.reads))
            else:
                made = connection.sql(step.source).to_arrow_table()
            connection.register(step.name, made)
        return made.to_pylist()


@pytest.fixture(scope="module")
def paper():
    """The variances and odds ratios of Ghith and others (2016), Tables 3 and 4."""
    odds_ratios = {"municipal": (1, 0.89), "provincial": (1, 1.26), "second": (2, 0.81), "third": (2, 0.60)}
    terms = [
        {"term": term, "estimate": np.log(ratio), "draws": [np.log(ratio)], "finite": True}
        for term, (_, ratio) in odds_ratios.items()
    ]
    fits = [
        {"indicator": "hf", "model": model, "terms": terms if model == 4 else []}
        | {"levels": [{"depth": depth, "draws": [variance]} for depth, variance in enumerate(variances, 1)]}
        for model, variances in {3: (0.013, 0.170), 4: (0.007, 0.117)}.items()
    ]
    types = [
        {"indicator": "hf", "depth": depth, "unit_type": name} for depth, name in enumerate(["hospital", "ward"], 1)
    ]
    return {
        "profile_fits": pa.Table.from_pylist(fits, FITS),
        "profile_unit_types": types,
        "profile_units": types,
        "profile_terms": [
            {"indicator": "hf", "term": term, "depth": depth, "position": position, "reference": "first"}
            for position, (term, (depth, _)) in enumerate(odds_ratios.items())
        ],
    }


def test_the_papers_icc_mor_and_pcv(paper):
    found = run_steps("profile_variances", **paper)
    assert [round(row["icc"], 3) for row in found] == [0.004, 0.053, 0.002, 0.036]
    assert [round(row["mor"], 2) for row in found] == [1.11, 1.50, 1.08, 1.40]
    assert [row["pcv"] and round(100 * row["pcv"], 2) for row in found] == [None, None, -46.15, -31.18]


def test_the_papers_poor(paper):
    found = run_steps("profile_effects", **paper)
    assert [(row["unit_type"], round(100 * row["opposed_share"])) for row in found] == [
        ("hospital", 16),
        ("hospital", 3),
        ("ward", 33),
        ("ward", 15),
    ]
