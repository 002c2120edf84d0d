"""The rows that a mapping drops are counted."""

import duckdb
from helpers import rows, run, write_project
from input_helpers import DEATHS_ONLY, read, refusal

import vladdb

STAYS = "episode_id,hospital,discharged,died,kind\n" + "".join(
    f"{n},H{n % 2},2020-01-{n + 1:02},{int(n % 3 == 0)},{'open' if n < 10 else 'closed'}\n" for n in range(30)
)


def test_check_build_and_report_give_both_counts(tmp_path):
    toml = f'[sources]\nstays = "stays.csv"\n[inputs]\nepisodes = "e.sql"\n{DEATHS_ONLY}'
    (write_project(tmp_path, toml, stays=STAYS + "\n,,,,\n") / "e.sql").write_text("from stays where kind = 'closed'")
    for command in ("check", "build"):
        said = run(command, tmp_path).output
        assert "Read 20 episodes" in said
        assert "A query made them from 30 rows of stays." in said
    with vladdb.open(tmp_path) as results:
        assert rows(results, "from source_counts") == [("episodes", "stays", 30, 20)]
    run("report", tmp_path)
    page = (tmp_path / "build" / "report" / "pages" / "quality.html").read_text(encoding="utf-8")
    assert all(f">{cell}<" in page.split("in the sources")[1] for cell in ("stays", 30, 20))


def test_only_the_tables_that_a_query_reads_are_its_sources(tmp_path):
    (tmp_path / "stays.csv").write_text(STAYS)
    with duckdb.connect(tmp_path / "pas.duckdb") as database:
        database.execute(f"create table stays as from '{tmp_path}/stays.csv'; create table wards as from range(3)")
    inputs = 'episodes = "e.sql"\n[sources]\npas = "pas.duckdb"\nkind = "stays.csv"'
    files = {"e.sql": "from PAS.main.stays where kind = 'open'"}
    assert read(tmp_path, files, inputs, DEATHS_ONLY, "from input_sources") == [("episodes", "pas.stays", 30)]


def test_a_column_that_a_pattern_picks_may_be_missing_from_some_files(tmp_path):
    files = {"p/a.csv": "id,code_1\n1,E11\n", "p/b.csv": "id,code_1,code_2\n2,I10,N17\n"}
    start = "select id as episode_id, 20200101 as discharged, 0 as died, "
    inputs = 'episodes = "e.sql"\n[sources]\np = "p"'
    files["e.sql"] = start + "concat(*columns('^code_')) as hospital from p"
    assert read(tmp_path, files, inputs, DEATHS_ONLY, "select hospital from input_episodes") == [("E11",), ("I10N17",)]
    files["e.sql"] = start + "concat(code_1, code_2) as hospital from p"
    assert refusal(tmp_path, files, inputs, DEATHS_ONLY).startswith('p/a.csv: has no column "code_2"')
