"""Input past a stated limit is refused in words, by a process that may not grow past 2 GB."""

import gzip
import os
import sys

import openpyxl
import pytest
from helpers import command, write_project
from input_helpers import export

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space"),
]

INDICATOR = """
[indicators.x]
outcome.kind = "in_hospital_death"
risk.comorbidities.diabetes = ["E11"]
"""
HEADER = "episode_id,hospital,discharged,died,secondary_diagnoses"
EPISODE = "'H' as hospital, date '2020-03-05' as discharged, range % 9 = 0 as died, range as episode_id"


def cap_memory():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2_000_000_000, 2_000_000_000))


def refusal(folder, episodes, more_inputs="", indicator=INDICATOR):
    write_project(folder, f'[inputs]\nepisodes = "{episodes}"\n{more_inputs}\n{indicator}')
    # The cap counts address space, which each thread and Arrow's allocator would reserve without using it.
    frugal = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2", "ARROW_DEFAULT_MEMORY_POOL": "system"}
    done = command("build", folder, "--threads", "2", preexec_fn=cap_memory, env=os.environ | frugal)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def test_columns_of_a_text_file(tmp_path):
    (tmp_path / "e.csv").write_text(HEADER + ",x" * 400_000)
    assert "e.csv: has 400,005 columns, past the limit of 2,000" in refusal(tmp_path, "e.csv")


def test_columns_of_a_parquet_file(tmp_path):
    export(f"select {', '.join(f'0 as c{number}' for number in range(2001))}", tmp_path / "e.parquet")
    assert "e.parquet: has 2,001 columns, past the limit of 2,000" in refusal(tmp_path, "e.parquet")


@pytest.mark.parametrize("line", [2, 5002])
def test_line_larger_than_memory(tmp_path, line):
    start = HEADER + "\n" + "1,H,2020-03-05,0,E11\n" * (line - 2)
    (tmp_path / "e.csv.gz").write_bytes(gzip.compress(start.encode()) + gzip.compress(b"x" * 3_000_000) * 1000)
    assert f"e.csv.gz: line {line} is longer than the limit of 1,000,000" in refusal(tmp_path, "e.csv.gz")


def test_cells_of_a_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(HEADER.split(","))
    book.active["XFD1048576"] = "x"
    book.save(tmp_path / "e.xlsx")
    assert "reaches to cell XFD1048576, past the limit of 30,000,000" in refusal(tmp_path, "e.xlsx")


def test_codes_in_a_list(tmp_path):
    codes = "list_transform(range(50000), lambda code: 'E' || code) as secondary_diagnoses"
    export(f"select {EPISODE}, {codes} from range(50)", tmp_path / "e.parquet")
    assert "has more codes than the limit of 1,000 to an episode" in refusal(tmp_path, "e.parquet")


def test_codes_in_the_diagnoses_input(tmp_path):
    export(f"select {EPISODE} from range(50)", tmp_path / "e.parquet")
    export("select 7 as episode_id, 'E' || range as code from range(500000)", tmp_path / "d.parquet")
    message = refusal(tmp_path, "e.parquet", 'diagnoses = "d.parquet"')
    assert "Episode 7 has 500,000 diagnosis codes, past the limit of 1,000" in message


def test_identifier_used_as_a_category(tmp_path):
    export(f"select {EPISODE}, range as record from range(200000)", tmp_path / "e.parquet")
    indicator = '[indicators.x]\noutcome.kind = "in_hospital_death"\nrisk.categorical.record = "1"'
    message = refusal(tmp_path, "e.parquet", indicator=indicator)
    assert "indicators.x.risk.categorical.record: its 200,000 levels take the model past the limit of 500" in message
