"""The SQL functions give what a build does, with nothing but a DuckDB connection."""

import os
import subprocess
import sys

import duckdb
import pytest
from helpers import rows, run, write_project
from step_helpers import Steps

CASES = "select 'A' as unit, i * 10 as case_number, i < 4 as observed, 0.1 as expected from range(6) as t (i)"
CALLS = """
with strokes as (from vlad where indicator = 'stroke_mortality')
select
    (select count_if(is_signal) from vlad_chart('strokes', 2, 3)),
    (select round(sum(ratio_lower), 6) from smr('strokes')),
    charlson(['I50', 'c7a.090']), elixhauser(['I50']), frailty(['F00']), has_code(['I61.0'], ['I6'])
"""


@pytest.fixture(scope="module")
def bare():
    with duckdb.connect() as connection:
        yield connection.execute(run("functions").stdout)


def attached(results):
    return duckdb.connect().execute(f"attach '{results.folder / 'build' / 'results.duckdb'}' as other (read_only)")


def test_a_cusum_resets_at_its_signal_and_case_numbers_may_have_gaps(bare):
    query = "select case_number, round(vlad, 1), round(cusum, 3), is_signal from vlad_chart('cases', 2, 1)"
    assert bare.execute(f"with cases as ({CASES}) {query}").fetchall()[1:5] == [
        (10, -1.8, 1.196, True),
        (20, -2.7, 0.598, False),
        (30, -3.6, 1.196, True),
        (40, -3.5, 0, False),
    ]


@pytest.mark.parametrize(
    ("changed", "call", "words"),
    [
        ("1.2 as expected", "vlad_chart('cases', 2, 4)", "risk from 0 to 1, but unit A has 1.2"),
        ("'nan'::double as expected", "smr('cases')", "risk from 0 to 1"),
        ("null as observed", "smr('cases')", "observed must be 0, 1"),
        ("0.6 as observed", "vlad_chart('cases', 2, 4)", "observed must be 0, 1"),
        ("null as unit", "smr('cases')", "needs a unit"),
        ("7 as case_number", "vlad_chart('cases', 2, 4)", "case_number 7 twice"),
        ("case_number::varchar as case_number", "vlad_chart('cases', 2, 4)", "10 comes before 9"),
        ("unit as unit", "vlad_chart('cases', 1, 4)", "odds_ratio must be"),
        ("unit as unit", "vlad_chart('cases', 2, null)", "h must be"),
        ("unit as unit", "(select has_code(['I10'], ['I69-I60']))", "runs backwards"),
        ("unit as unit", "(select has_code(['I10'], ['stroke']))", "is not an ICD-10 code"),
        ("unit as unit", "(select has_code(['I10'], [null]))", "is not an ICD-10 code"),
        ("unit as unit", "(select charlson(['428.0']))", "looks like an ICD-9 code"),
        ("'' as unit", "smr('cases')", "needs a unit"),
    ],
)
def test_bad_input_is_an_error(bare, changed, call, words):
    with pytest.raises(duckdb.Error, match=words):
        bare.execute(f"with cases as (select * replace ({changed}) from ({CASES})) from {call}").fetchall()


@pytest.mark.parametrize("listed", ["I60-I69", "i6", "C43-C44", "C77-C80", "G30-G31.1", "I21.x", "C1-D4"])
def test_has_code_matches_as_a_cohort_does(bare, listed):
    codes = ["I60", "i69.9", "I70", "C4A.1", "C7A.0", "C78X", "G31.1", "G31.2", "I21.A1", "D49", "M8140/3", "0000"]
    extract = "\n".join(
        [
            "episode_id,hospital,discharged,died,principal_diagnosis",
            *(f"{code},A,2020-01-01,0,{code}" for code in codes),
        ]
    )
    toml = f'''inputs.episodes = "episodes.csv"
        indicators.x = {{ outcome.kind = "in_hospital_death", cohort.principal_diagnosis = ["{listed}"] }}'''
    query = "select code from unnest($1) as given (code) where has_code([code], [$2]) order by 1"
    cohort = rows(Steps(toml, episodes=extract), "select episode_id from cases order by 1")
    assert bare.execute(query, [codes, listed]).fetchall() == cohort != []


def test_vlad_chart_gives_the_signals_of_sao_paulo(sao_paulo):
    connection, found = attached(sao_paulo), []
    for indicator, odds_ratio, h in rows(sao_paulo, "select indicator, odds_ratio, h from run_lengths"):
        connection.execute(f"create or replace view cases as from other.vlad where indicator = '{indicator}'")
        found += connection.execute(
            f"""select '{indicator}', unit, case_number, {odds_ratio}::double, cusum, vlad, limit_value
            from other.vlad_chart('cases', {odds_ratio}, {h}) where is_signal"""
        ).fetchall()
    built = rows(sao_paulo, "select indicator, unit, case_number, odds_ratio, cusum, vlad, limit_value from signals")
    assert (len(found), sorted(found)) == (297, [pytest.approx(row) for row in sorted(built)])


@pytest.mark.parametrize("name", ["demo", "sao_paulo", "amazonas"])
@pytest.mark.slow
def test_smr_over_compared_expected_gives_the_funnel(request, name):
    results = request.getfixturevalue(name)
    query = """with cases as (
        select (indicator, unit) as unit, observed, compared_expected as expected from case_risks
        where compared_expected is not null
    ) select unit[1], unit[2], cases, observed, expected, ratio from smr('cases') order by 1, 2"""
    funnel = rows(results, "select indicator, unit, cases, observed, expected, ratio from funnel order by 1, 2")
    assert rows(results, query) == [(*row[:2], *(pytest.approx(cell, rel=1e-9) for cell in row[2:])) for row in funnel]


def test_the_indexes_are_those_of_a_build_for_every_episode_of_the_demo(demo, tmp_path):
    indexes = ("charlson", "elixhauser", "frailty")
    toml = f"""sources.admissions = '{demo.folder / "synthetic" / "admissions.csv"}'
        inputs.episodes = {{ path = '{demo.folder / "episodes.sql"}', date_format = "%d/%m/%Y" }}
        [indicators.x]
        outcome.kind = "in_hospital_death"
        risk = {{ {", ".join(f"{index} = true" for index in indexes)} }}"""
    steps = Steps.of_project(write_project(tmp_path, toml))
    built = steps.sql("""
        select variable, coalesce(value, 0) as score, codes
        from cases inner join risk_variables using (indicator) left join case_terms using (case_key, variable_order)
        left join (
            select episode_key, list(written) as codes from written_codes
            where written <> principal_diagnosis group by all
        ) using (episode_key)""")
    connection = attached(demo).register("built", built)
    for index in indexes:
        query = f"select count_if(score <> other.{index}(codes)), count_if(score <> 0) from built where variable = ?"
        ((differing, scored),) = connection.execute(query, [index]).fetchall()
        assert (differing, scored > 10_000) == (0, True)


def test_the_stored_functions_give_the_same_on_duckdb_1_4(demo):
    if not os.environ.get("VLADDB_OLD_DUCKDB"):
        pytest.skip("set VLADDB_OLD_DUCKDB to a folder with DuckDB 1.4 installed, as `make test` does")
    script = "import sys, duckdb; print(duckdb.connect(sys.argv[1], True).execute(sys.argv[2]).fetchall())"
    line = [sys.executable, "-c", script, demo.folder / "build" / "results.duckdb", CALLS]
    old, new = (
        subprocess.check_output(line, env=os.environ | {"PYTHONPATH": path}, text=True)
        for path in (os.environ["VLADDB_OLD_DUCKDB"], "")
    )
    assert old == new and new.endswith(", 3.0, 7.0, 7.1, True)]\n")
