"""Files in object storage, and Delta tables."""

import sys

import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, write_deltalake
from fetching_helpers import WIDE, as_from_csv, digest, fetched, refused, sao_paulo_from, write
from input_helpers import CLEAN
from server_helpers import s3_server


@pytest.fixture(scope="module")
def lake():
    with s3_server() as store:
        files = {"text/2020 é.csv": CLEAN, "text/_SUCCESS": "", "text/old/a.txt": "x", "cut.parquet": "PAR1"}
        for name, text in files.items():
            with store.open_output_stream(f"lake/{name}") as stream:
                stream.write(text.encode())
        pq.write_table(WIDE, "lake/one.parquet", filesystem=store, row_group_size=2)
        pq.write_to_dataset(WIDE, "lake/parts", ["hospital"], filesystem=store)
        yield store


def with_history(place):
    """Its folder still holds the rows of an earlier version."""
    write_deltalake(place, WIDE.slice(1), partition_by=["hospital"])
    write_deltalake(place, WIDE, mode="overwrite")
    assert DeltaTable(place).version() == 1


@pytest.mark.parametrize("path", ["lake/delta", "lake", "lake/d*"])
def test_a_delta_table_is_read_at_its_current_version(tmp_path, path):
    with_history(tmp_path / "lake" / "delta")
    assert fetched(write(tmp_path, f'episodes = "{path}"')) == as_from_csv(tmp_path)


def test_a_delta_table_that_cannot_be_read_whole_is_refused(tmp_path, monkeypatch):
    write_deltalake(tmp_path / "delta", WIDE, partition_by=["sex"])
    next((tmp_path / "delta").rglob("*.parquet")).unlink()
    assert "delta: could not be read to its end" in refused(write(tmp_path, 'episodes = "delta"'))
    monkeypatch.setitem(sys.modules, "deltalake", None)
    assert "Install the extra vladdb[delta]" in refused(tmp_path)


@pytest.mark.parametrize("record", [".hoodie/hoodie.properties", "metadata/v1.metadata.json"])
def test_the_files_of_a_hudi_or_iceberg_table_are_refused(tmp_path, record):
    for folder in ((tmp_path / "lake" / record).parent, tmp_path / "lake" / "data"):
        folder.mkdir(parents=True)
    (tmp_path / "lake" / record).write_text("{}")
    pq.write_table(WIDE, tmp_path / "lake" / "data" / "1.parquet")
    assert "whose files also hold deleted rows" in refused(write(tmp_path, 'episodes = "lake/data"'))


@pytest.mark.slow
@pytest.mark.parametrize("path", ["one.parquet", "parts/", "parts/**/*.parquet", "text/2020 é.csv", "te*/*.csv"])
def test_objects_read_as_files_do(lake, tmp_path, path):
    expected, used = as_from_csv(tmp_path)
    found, copied = fetched(write(tmp_path, f'episodes = "s3://lake/{path}"'))
    assert found == expected
    assert copied <= used


@pytest.mark.slow
def test_a_list_joins_files_objects_and_delta_tables(lake, tmp_path):
    with_history("s3://lake/delta")
    (tmp_path / "e.csv").write_text(CLEAN, encoding="utf-8")
    write(tmp_path, 'episodes = ["e.csv", "s3://lake/one.parquet", "s3://lake/delta"]')
    query = "select file, count(*) from input_episodes inner join input_files using (file_id) group by all"
    assert fetched(tmp_path, query)[0] == [("e.csv", 3), ("s3://lake/delta", 3), ("s3://lake/one.parquet", 3)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("lake/absent", "holds or matches no data file"),
        ("absent/e.csv", "holds or matches no data file"),
        ("lake/cut.parquet", "s3://lake/cut.parquet: cannot be read"),
    ],
)
def test_a_missing_or_damaged_object_is_named(lake, tmp_path, path, message):
    assert message in refused(write(tmp_path, f'episodes = "s3://{path}"'))


@pytest.mark.slow
def test_s3_and_delta_give_the_rows_of_sao_paulo(lake, shared, tmp_path):
    pq.write_table(sao_paulo_from(shared, tmp_path / "s3", '"s3://lake/sp/"'), "lake/sp/a.parquet", filesystem=lake)
    write_deltalake(tmp_path / "table", sao_paulo_from(shared, tmp_path / "delta", '"../table"'))
    assert digest(tmp_path / "s3") == digest(tmp_path / "delta") == digest(shared / "data" / "sao_paulo")
