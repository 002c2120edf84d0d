"""The move from the state's first format, from the file that 1.0.0 wrote."""

import stat

import duckdb
import pytest
from helpers import run
from release_helpers import unpack

from vladdb.store.state import FORMAT_VERSION


@pytest.fixture
def released(tmp_path):
    return unpack("reviewed", tmp_path)


def test_a_review_migrates_every_row_and_keeps_the_old_file(released):
    state, copy = released / "state.duckdb", released / "state-format-1.duckdb"
    state.chmod(0o600)
    before = state.read_bytes()
    run("review", "1", released, "--owner", "Quality")
    run("review", "1", released, "--owner", "Safety")
    assert sorted(released.glob("*state*")) == [copy, state]
    assert (copy.read_bytes(), stat.S_IMODE(copy.stat().st_mode)) == (before, 0o600)
    with duckdb.connect() as both:
        both.execute(f"attach '{copy}' as old (read_only); attach '{state}' as new (read_only)")
        assert both.sql("from new.format").fetchall() == [(FORMAT_VERSION,)]
        tables = both.sql("select table_name from duckdb_tables() where database_name = 'old'").fetchall()
        for table in {name for (name,) in tables} - {"format"}:
            # A signal's key loses its episode_id. test_state shows that the alerts are still recognised by it.
            # Firth's intercept is corrected, and the risks with it. test_state checks their values.
            changed = {"alerts": "signal_keys", "fits": "terms", "case_mix": "risk"}.get(table)
            kept = f"select {', '.join(name for name in both.table(f'old.{table}').columns if name != changed)}"
            assert both.sql(f"{kept} from old.{table} except all {kept} from new.{table}").fetchall() == [], table
        # A review saw the run that had started before it, and not the one that started after it.
        seen = both.sql("""
            select seen_run_id, seen.started_at <= reviewed_at
                and reviewed_at < coalesce(later.started_at + interval 1 second, 'infinity')
            from new.reviews
            left join new.runs as seen on seen.run_id = seen_run_id
            left join new.runs as later on later.run_id = seen_run_id + 1
        """).fetchall()
    assert all(fits for _, fits in seen) and len({run_id for run_id, _ in seen}) > 1


def test_a_check_leaves_the_old_format_alone(released):
    before = (released / "state.duckdb").read_bytes()
    run("check", released)
    assert [path.read_bytes() for path in released.glob("*state*")] == [before]


def test_an_earlier_partly_is_no_longer_a_finding(tmp_path):
    folder = unpack("reviewed", tmp_path, "1.2.0")
    with duckdb.connect(folder / "state.duckdb") as state:
        state.execute(
            "update reviews set answers = 'data: partly, case mix: yes' where finding in ('data', 'case_mix')"
        )
    run("review", "1", folder, "--owner", "Quality")
    with duckdb.connect(folder / "state.duckdb") as state:
        found = state.sql("select finding from reviews where answers is not null order by review_id").fetchall()
    assert found == [(None,), ("case_mix",)]
