"""Times each layout's mapping of a million rows, which are copies of its sample under new identifiers.

Usage: VLADDB_SHARED=... python benchmarks/layouts.py FOLDER [WORK ...] [--rounds N]
"""

import sys

import duckdb
from processes import MILLION, SHARED, Bench, Command, main

from vladdb.paths import WAREHOUSE
from vladdb.text import literal

IDENTIFIERS = "(?i)^(epikey|pseudo_hesid|n_aih|subject_id|hadm_id)$"


def mapped(bench: Bench, layout: str, **samples: str) -> None:
    """Each keyword names a source and its sample. The first is brought to a million rows."""
    views, copies = "", None
    for source, sample in samples.items():
        path, rows = bench.folder / f"{layout}-{source}.parquet", SHARED / "data" / sample
        read = duckdb.read_parquet(str(rows)) if rows.suffix == ".parquet" else duckdb.read_csv(rows, all_varchar=True)
        copies = copies or -(-MILLION // len(read))
        renamed = f"columns({literal(IDENTIFIERS)}) || '-' || range as '\\0'"
        others = f"columns(lambda name: name <> 'range' and not regexp_matches(name, {literal(IDENTIFIERS)}))"
        copied = read.query("sample_rows", f"select {renamed}, {others} from sample_rows, range({copies})")
        (copied if views else copied.limit(MILLION)).to_parquet(str(path))
        views += f"create view {source} as from {literal(path)};"
    mapping = (WAREHOUSE / "layouts" / layout / "episodes.sql").read_text(encoding="utf-8")
    program = f"import duckdb; duckdb.execute({f'{views} create table mapped as {mapping}'!r})"
    bench.medians(Command(layout, sys.executable, "-c", program))


def hes(bench: Bench) -> None:
    mapped(bench, "hes", apc="hes_artificial/apc_0102.csv.gz")


def sih(bench: Bench) -> None:
    mapped(bench, "sih", admissions="sao_paulo_all/admissions.parquet")


def mimic(bench: Bench) -> None:
    tables = ("admissions", "patients", "diagnoses_icd")
    mapped(bench, "mimic", **{table: f"mimic_demo/{table}.csv.gz" for table in tables})


if __name__ == "__main__":
    main(__doc__, hes, sih, mimic)
