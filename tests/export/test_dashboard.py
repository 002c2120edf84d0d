"""The manual's page on dashboards: its tables, its queries and its row-level security, on the demo."""

import re
from datetime import date
from pathlib import Path

import duckdb
from helpers import attempt, copy_project, review, rows, run
from report_helpers import words
from server_helpers import ask, postgres_server

from vladdb.engine.catalogue import result_tables
from vladdb.report import write_site

PAGE = (Path(__file__).parents[2] / "docs" / "dashboards.md").read_text(encoding="utf-8")
QUERIES = re.findall(r"(?ms)^```sql\n(.*?)^```", PAGE)
SCORECARD, VLAD, FUNNEL, TREND, OVERDUE, FINDINGS, SHARED, SINCE = QUERIES
ABOUT_ONE_HOSPITAL = {"unit", "alert_id", "episode_id"}


def test_a_row_that_belongs_to_one_hospital_names_it(demo):
    for name in demo.tables:
        columns = set(demo.sql(f"from {name} limit 0").column_names)
        assert "hospital" in columns or not columns & ABOUT_ONE_HOSPITAL, name
        if "unit" in columns:
            assert rows(demo, f"select distinct unit from {name} where hospital is distinct from unit[:3]") == [], name
    assert rows(demo, "select distinct hospital_type is null from known_hospitals") == [(False,)]


def test_every_expected_says_which_one_it_is(demo):
    names = tuple(f"{name}: " for name in re.findall(r"(?m)^\| (\w+ (?:expected|risk)) \|", PAGE))
    query = "select table_name, comment from duckdb_columns() where regexp_matches(column_name, 'expected(_since)?$')"
    assert [table for table, comment in rows(demo, query) if not comment.startswith(names)] == []


def test_the_dashboard_set_is_the_page_s_and_no_sum_counts_a_case_twice(demo, tmp_path):
    url = f"duckdb:///{tmp_path / 'bi.duckdb'}"
    run("export", url, demo.folder, "--schema", "main", "--tables", "dashboard")
    with duckdb.connect(tmp_path / "bi.duckdb") as bi:
        tables = {name for (name,) in bi.execute("show tables").fetchall()}
        assert tables == set(re.findall(r"(?m)^\| `(\w+)` \|", PAGE)) and len(tables) == 10
        assert all(bi.execute(query).fetchall() for query in QUERIES[:5])
        cases = "select sum(cases) from {} where indicator like 'hospital_mortality%'"
        sums = [bi.execute(cases.format(name)).fetchall() for name in ("indicators", "unit_trends")]
        assert sums == [rows(demo, "select count(*) from case_risks where indicator = 'hospital_mortality'")] * 2
        assert bi.execute("select count(*) from vlad where indicator like '%/%'").fetchall() == [(0,)]
    assert "no result table" in attempt("export", url, demo.folder, "--schema", "a", "--tables", "alert").stderr


def test_some_tables_are_exported_alone_and_another_project_is_still_stopped(demo, tmp_path):
    line = ["export", f"duckdb:///{tmp_path / 'bi.duckdb'}", "--schema", "main", "--tables", "alerts, funnel"]
    assert "the 2 tables" in run(*line, demo.folder).stdout
    assert "another project" in attempt(*line, copy_project(demo.folder, tmp_path / "other")).stderr


def test_the_funnel_s_curves_pass_close_to_each_hospital_s_limits(demo):
    """The curves take the average case mix, and each hospital its own."""
    query = """select
            bool_and(funnel.overdispersed_upper between 0.97 * next_upper and 1.03 * curve.overdispersed_upper)
        from funnel asof join (
            select *, lead(overdispersed_upper) over (partition by indicator order by point) as next_upper
            from funnel_limits
        ) as curve on funnel.indicator = curve.indicator and funnel.expected >= curve.expected
        where funnel.indicator = 'hospital_mortality'"""
    assert rows(demo, query) == [(True,)]


def test_the_queries_give_the_figures_of_the_first_screens(demo, tmp_path):
    site = write_site(demo, tmp_path)
    front, own = words(site), words(next(tmp_path.glob("pages/hospital*H10*.html")))
    for row in demo.sql(SCORECARD).to_pylist()[:3]:
        figures = "{excess:+.1f} ({excess_lower:.1f} to {excess_upper:.1f})", "{robust_excess:.1f}", "{expected:,.1f}"
        assert all(figure.format(**row) in front for figure in (*figures, "{observed} deaths", "{reason}"))
    latest = demo.sql(TREND).to_pylist()[-1]
    figures = "{observed} ", "{expected:.1f}", "{ratio:.2f} times as many ({ratio_lower:.2f} to {ratio_upper:.2f})"
    assert all(figure.format(**latest) in own for figure in figures)
    assert f"alert {demo.sql(OVERDUE)['alert_id'][0]}" in front
    assert f"{demo.sql(FINDINGS).num_rows} findings" in front and f"{demo.sql(SINCE).num_rows} alerts" in front
    rises = [row["rise"] for row in demo.sql(SHARED).to_pylist() if row["indicator"] == "hospital_mortality"]
    (closed,) = [row for row in demo.sql(SINCE).to_pylist() if row["closed_on"] == date(2006, 3, 31)]
    assert f"{max(rises):+.0%}" in front and f"{closed['expected_since']:.1f}" in front


def test_a_hospital_s_role_sees_only_its_rows_after_a_second_export_too(demo, tmp_path):
    folder = copy_project(demo.folder, tmp_path / "project")
    ((alert_id,),) = rows(demo, "select min(alert_id) from alerts where unit = 'H03'")
    with postgres_server() as url:
        run("export", url, folder, "--schema", "monitoring")
        recipe = re.search(r"(?ms)^```postgresql\n(.*?)^```", PAGE)[1]
        ask(url, "create role hospital_readers", "create role h03 in role hospital_readers")
        ask(url, *re.split(r"(?<=;)\s+(?=grant usage|do \$\$)", recipe))
        ask(url, "insert into monitoring.hospital_roles values ('h03', 'H03')")
        review(folder, alert_id, "open", None, "Ours", "QA")
        run("export", url, folder, "--schema", "monitoring")
        as_h03 = "set role h03", "set search_path = monitoring"
        for name in result_tables():
            seen = str(ask(url, *as_h03, f"select * from {name}"))
            # Two chapters of ICD-10 look like the demo's hospitals.
            assert set(re.findall(r"\bH\d\d\b", seen.replace("H00-H59", "").replace("H60-H95", ""))) <= {"H03"}, name
        assert ask(url, *as_h03, "select note from reviews") == [("Ours",)]
        assert [row[1] for row in ask(url, *as_h03, FUNNEL)].count(None) == 50
        assert all(ask(url, *as_h03, query) for query in (SCORECARD, VLAD))
        assert all(ask(url, as_h03[1], query) for query in QUERIES)
