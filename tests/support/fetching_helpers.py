"""Reads projects whose tables are kept elsewhere, through the input views alone."""

import traceback

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from helpers import copy_project
from input_helpers import CLEAN, EVERYTHING, opened

from vladdb.errors import VladdbError

_AS_TEXT = pyarrow.csv.ConvertOptions(column_types={"episode_id": pa.string(), "hospital": pa.string()})
EPISODES = pyarrow.csv.read_csv(pa.BufferReader(CLEAN.encode()), convert_options=_AS_TEXT)
WIDE = EPISODES.append_column("surname", pa.array(["A", "B", "C"]))
READ = "select * exclude (file_id) from input_episodes"


def write(folder, inputs, mapping=None, indicator=EVERYTHING):
    (folder / "vladdb.toml").write_text(f"[inputs]\n{inputs}\n{indicator}", encoding="utf-8")
    if mapping:
        (folder / "e.sql").write_text(mapping, encoding="utf-8")
    return folder


def fetched(folder, query=READ, **handed):
    """The query's rows, and the columns that were copied."""
    with opened(folder, handed) as (connection, scratch):
        copied = {name for copy in scratch.glob("*.parquet") for name in pq.read_schema(copy).names}
        return connection.execute(f"from ({query}) order by all").fetchall(), copied


def as_from_csv(folder):
    """What `fetched` gives for WIDE, wherever it is kept."""
    (folder / "csv").mkdir()
    (folder / "csv" / "e.csv").write_text(CLEAN, encoding="utf-8")
    return fetched(write(folder / "csv", 'episodes = "e.csv"'))[0], set(EPISODES.column_names)


def refused(folder, **handed):
    """The error, as a traceback shows it."""
    with pytest.raises(VladdbError) as error:
        fetched(folder, **handed)
    return "".join(traceback.format_exception(error.value))


def sao_paulo_from(shared, folder, source):
    """A copy of the project that reads `source`, and its admissions."""
    copy_project(shared / "data" / "sao_paulo", folder)
    admissions = pq.read_table(folder / "admissions.parquet")
    (folder / "admissions.parquet").unlink()
    settings = folder / "vladdb.toml"
    settings.write_text(settings.read_text().replace('"admissions.parquet"', source))
    return admissions


def digest(folder, **handed):
    return fetched(folder, f"select count(*), sum(hash(episode)) from ({READ}) as episode", **handed)[0]
