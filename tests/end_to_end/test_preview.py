"""A preview gives what a build would publish, and changes nothing."""

import shutil

import pytest
from helpers import attempt, build_project, run
from synthetic import as_csv
from years_helpers import hospitals, records, settings

import vladdb
from vladdb.engine.catalogue import result_tables

ABOUT_THE_RUN = {"runs", "run_steps"}


def files(folder):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("preview")
    build_project(folder, settings(), episodes=as_csv(records(count=1500)), hospitals=hospitals()).close()
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("name", ["demo", "sao_paulo", "amazonas"])
def test_every_table_equals_the_next_build_s(request, name, tmp_path):
    """One query reads them all, and gives a hash of each one's rows."""
    folder = shutil.copytree(request.getfixturevalue(name).folder, tmp_path / "project")
    tables = sorted(set(result_tables()) - ABOUT_THE_RUN)
    query = " union all ".join(f"select '{table}', count(*), sum(hash(each)) from {table} as each" for table in tables)
    before = files(folder)
    previewed = vladdb.preview(f"{query} order by 1", folder)
    assert files(folder) == before
    with vladdb.build(folder) as results:
        assert previewed.to_pylist() == results.sql(f"{query} order by 1").to_pylist()


@pytest.mark.slow
def test_tables_that_ignore_the_alerts_are_the_same_without_them(amazonas):
    query = "from funnel inner join unit_checks using (indicator, unit) order by indicator, unit, check_name"
    assert vladdb.preview(query, amazonas.folder).to_pylist() == amazonas.sql(query).to_pylist()


def test_tables_that_ignore_the_validation_are_the_same_without_it(project):
    query = "from vlad inner join vlad_limits using (unit, case_number) left join signals using (unit) order by all"
    with vladdb.open(project) as results:
        assert vladdb.preview(query, project) == results.sql(query)


def test_a_setting_gives_what_editing_the_file_would(project, tmp_path):
    query, limits = "with signals as (from SIGNALS) from signals order by all", "[{ odds_ratio = 2, h = 2 }]"
    before = files(project)
    previewed = run("preview", query, project, "--set", f"indicators.hf.monitor.limits={limits}", "--format", "csv")
    assert files(project) == before
    assert previewed.stdout != run("query", query, project, "--format", "csv").stdout
    build_project(edited := shutil.copytree(project, tmp_path / "edited"), settings(limits=limits)).close()
    assert previewed.stdout == run("query", query, edited, "--format", "csv").stdout


def test_the_stored_model_is_used_and_the_inputs_are_checked(project, tmp_path):
    folder, query = shutil.copytree(project, tmp_path / "project"), "select term, estimate from coefficients order by 1"
    (folder / "episodes.csv").write_text(as_csv(records(count=1400)))
    with vladdb.open(project) as results:
        assert vladdb.preview(query, folder) == results.sql(query)
    (folder / "episodes.csv").write_text(as_csv([row | {"died": "perhaps"} for row in records(count=100)]))
    with pytest.raises(vladdb.VladdbError, match="died"):
        vladdb.preview("from signals", folder)


def test_a_setting_that_each_indicator_overrides_is_pointed_out(project, caplog):
    vladdb.preview("from row_counts", project, settings={"monitor.limits": [{"odds_ratio": 2, "h": 2}]})
    assert "set indicators.NAME.monitor.limits" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["from signal"], 'There is no result table "signal"'),
        (["drop table signals"], "Give a select statement"),
        (["from signals", "--set", "label=two words"], "Text needs quotes"),
        (["from signals", "--set", "monitor.limts=1"], "limts"),
        (["from signals", "--set", "inputs.episodes.path='a'"], '"episodes" is not a table'),
    ],
)
def test_a_mistake_is_named(project, arguments, cause):
    assert cause in attempt("preview", *arguments, project).stderr
