"""The dbt package, run by dbt itself in the example host project."""

import json
import os
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import duckdb
import pytest
from helpers import run

import vladdb
from vladdb.commands.init import write_starter
from vladdb.engine.catalogue import USERS_COLUMN, result_tables
from vladdb.engine.database import attach, connect
from vladdb.engine.steps import all_steps

pytestmark = pytest.mark.slow

# Text that CSV, Jinja, dbt's seed reader or a spreadsheet would change.
TITLES = ["007", "NA", "null", "", " '=1+1", "'quoted'", "=1+1", '{{ 1 / 0 }} {% x %} "é", \\ ? %s\nline\r\nend\r']


def dbt(host, *arguments):
    # dbt would spend much of its time on collecting garbage and on writing a debugging log.
    start = "import gc; gc.set_threshold(500_000); from dbt.cli.main import cli; cli()"
    line = [sys.executable, "-c", start, *arguments, "--no-use-colors", "--log-level-file", "none"]
    settings = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    settings |= {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
    return subprocess.run(line, cwd=host, env=settings, capture_output=True, encoding="utf-8", check=False)


def statuses(host):
    results = json.loads((host / "target" / "run_results.json").read_text(encoding="utf-8"))["results"]
    return {result["unique_id"].split(".")[2]: result["status"] for result in results}


def near(value):
    """Threads add floats in any order."""
    return pytest.approx(value, rel=1e-9) if isinstance(value, float) else value


def damage(extract):
    """Give some rows a discharge date that cannot be read."""
    lines = extract.read_text(encoding="utf-8").splitlines()
    for at in range(1, len(lines), 5000):
        values = lines[at].split(",")
        lines[at] = ",".join([*values[:5], "31/02/2005", *values[6:]])
    extract.write_text("\n".join(lines) + "\n", encoding="utf-8")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The starter project with every option on, built both ways."""
    folder = tmp_path_factory.mktemp("dbt") / "project"
    write_starter(folder)
    settings = re.sub(r"(?m)^#(?=\S)", "", (folder / "vladdb.toml").read_text(encoding="utf-8"))
    for number, title in enumerate(TITLES):
        settings += f'[indicators.text_{number}]\ntitle = {json.dumps(title)}\ncohort.principal_diagnosis = ["I61"]\n'
        settings += 'outcome.kind = "in_hospital_death"\nmonitor = { enabled = false, sensitivity = false }\n'
    (folder / "vladdb.toml").write_text(settings, encoding="utf-8")
    damage(folder / "synthetic" / "admissions.csv")
    host = folder / "dbt"
    # The host has a model with the name of a result, and one with the name of a step.
    for name in ("signals", "cases"):
        (host / "models" / f"{name}.sql").write_text("select 1 as hosts_own", encoding="utf-8")
    run("dbt", folder, "--out", host / "vladdb_package")
    for arguments in (["deps"], ["build", "--warn-error"]):
        done = dbt(host, *arguments)
        assert done.returncode == 0, done.stdout + done.stderr
    vladdb.build(folder, refit=True)
    with connect() as connection:
        attach(connection, shutil.copyfile(host / "warehouse.duckdb", folder / "copy.duckdb"), "warehouse")
        attach(connection, folder / "build" / "results.duckdb", "results")
        yield SimpleNamespace(folder=folder, host=host, sql=connection.sql, statuses=statuses(host))


def test_the_signals_are_those_of_a_build(built):
    expected = built.sql("from results.signals order by all").fetchall()
    assert len(expected) > 10
    assert built.sql("from warehouse.main_vladdb.signals order by all").fetchall() == expected


# The host's models do the mapping, so dbt has no sources to count.
@pytest.mark.parametrize("name", sorted(set(result_tables()) - {"runs", "run_steps", "source_counts"}))
def test_each_result_is_that_of_a_build(built, name):
    order = ", ".join(f'"{column}"' for column in result_tables()[name].key)
    # A rejected row names the input where a build names the file.
    columns = "* exclude (file)" if name == "rejected_rows" else "*"
    ours, theirs = (
        built.sql(f"select {columns} from {schema}.{name} order by {order}")
        for schema in ("warehouse.main_vladdb", "results")
    )
    assert (ours.columns, ours.types) == (theirs.columns, theirs.types)
    for found, expected in zip(ours.fetchall(), theirs.fetchall(), strict=True):
        assert found == expected or list(found) == [near(value) for value in expected]


def test_the_comparison_reaches_rejections_fits_and_profiles(built):
    for name in ("rejected_rows", "coefficients", "run_lengths", "league_table", "alerts", "sensitivity"):
        assert built.sql(f"from warehouse.main_vladdb.{name} limit 1").fetchall(), name


def test_the_run_is_described_as_a_build_describes_it(built):
    query = "select * exclude (started_at, seconds, inputs_hash) from {}.runs"
    assert built.sql(query.format("warehouse.main_vladdb")).fetchall() == built.sql(query.format("results")).fetchall()


def test_text_in_seeds_is_unchanged(built):
    query = "from warehouse.main_vladdb_work.vladdb_indicator_definitions where indicator similar to 'text_[0-9]'"
    assert built.sql(f"select title {query} order by indicator").fetchall() == [(title,) for title in TITLES]


def test_tables_and_columns_have_the_comments_of_a_build(built):
    for listing, column in (("duckdb_tables()", "''"), ("duckdb_columns()", "column_name")):
        ours, theirs = (
            built.sql(f"select table_name, {column}, comment from {listing} where {where} order by all").fetchall()
            for where in ("schema_name = 'main_vladdb'", "database_name = 'results'")
        )
        # The package is written before dbt reads the hospitals input, so it cannot describe the user's own columns.
        assert ours == [(table, name, None if said == USERS_COLUMN else said) for table, name, said in theirs]


def test_each_audit_and_key_is_a_test(built):
    audits = {f"vladdb_{name}" for name, step in all_steps().items() if step.is_audit}
    keys = {f"vladdb_key_of_{name}" for name in result_tables()}
    assert {name for name, status in built.statuses.items() if status == "pass"} == audits | keys


def test_the_hosts_models_keep_their_names(built):
    assert built.sql("from warehouse.main.signals, warehouse.main.cases").fetchall() == [(1, 1)]


def test_a_repeated_or_empty_key_fails_its_test(built):
    with duckdb.connect(built.host / "warehouse.duckdb") as connection:
        connection.execute("insert into main_vladdb.units from main_vladdb.units limit 1")
        connection.execute("insert into main_vladdb.funnel (indicator) values ('no_unit')")
    expected = {"vladdb_key_of_units": "fail", "vladdb_key_of_funnel": "fail"}
    assert dbt(built.host, "test", "--select", *expected).returncode == 1
    assert statuses(built.host) == expected


def test_too_many_rejected_rows_stop_the_signals(built):
    with duckdb.connect(built.host / "warehouse.duckdb") as connection:
        connection.execute("update main_vladdb_work.vladdb_settings set max_rejected = 0")
    expected = {"vladdb_audit_rejections": "fail", "vladdb_signals": "skipped"}
    assert dbt(built.host, "build", "--indirect-selection", "empty", "--select", *expected).returncode == 1
    assert statuses(built.host) == expected
    with duckdb.connect(built.host / "warehouse.duckdb") as connection:
        ((problem,),) = connection.execute("from main_vladdb_work.vladdb_audit_rejections").fetchall()
    assert "31/02/2005" in problem
