"""Time a build from PostgreSQL beside psql's \\copy to CSV and a build from that. Exits with 1 if a target is missed.

Usage: VLADDB_SHARED=... python benchmarks/postgres.py FOLDER [--episodes N] [--rounds N]

FOLDER keeps the synthetic extract, and needs 5 GB. It needs GNU time, and PostgreSQL, which it starts on 127.0.0.1 with
its data in the system's temporary folder.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import duckdb
from processes import Bench, Build, Command

import vladdb
from vladdb.text import literal

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from server_helpers import postgres_program, postgres_server

LIMIT = ("--memory-limit", "2GB")


def load(psql: list[str], extract: Path) -> None:
    rows = duckdb.sql(f"from {literal(extract)}")
    columns = ", ".join(f"{name} {kind}" for name, kind in zip(rows.columns, rows.types, strict=True))
    loading = [f"create table episodes ({columns})", f"\\copy episodes from {literal(extract)} csv header"]
    subprocess.run([*psql, *(f"--command={each}" for each in [*loading, "vacuum analyze", "checkpoint"])], check=True)


def signals(folder: Path) -> set[tuple[object, ...]]:
    with vladdb.open(folder) as results:
        return {tuple(row.values()) for row in results.sql("select episode_id, odds_ratio from signals").to_pylist()}


def compare(bench: Bench, episodes: int, url: str) -> None:
    psql = [str(postgres_program("psql")), "--quiet", "--no-psqlrc", "--set=ON_ERROR_STOP=1", url]
    load(psql, bench.extract(episodes, "csv"))
    copied = bench.folder / "copied.csv"
    from_csv = bench.project("from-csv", copied)
    from_postgres = bench.project("from-postgres", url)
    copy, second, direct = bench.medians(
        Command("psql \\copy", *psql, f"--command=\\copy episodes to {literal(copied)} csv header"),
        Build(from_csv, *LIMIT),
        Build(from_postgres, *LIMIT),
    )
    copied.unlink()
    bench.target("time over that of a copy and a build", direct.seconds / (copy.seconds + second.seconds), 1.25)
    bench.target("resident GB", direct.gigabytes, 3)
    expected = signals(from_csv)
    bench.target(f"signals that differ from the CSV's {len(expected):,}", len(signals(from_postgres) ^ expected), 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--episodes", type=int, default=10_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    asked = parser.parse_args()
    asked.folder.mkdir(parents=True, exist_ok=True)
    bench = Bench(asked.folder.absolute(), asked.rounds)
    with postgres_server() as url:
        compare(bench, asked.episodes, url)
    sys.exit(bench.missed > 0)
