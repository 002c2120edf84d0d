"""Tables that a program hands to vladdb.build."""

import shutil
import sys

import duckdb
import ibis
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pytest
from fetching_helpers import EPISODES, WIDE, as_from_csv, digest, fetched, refused, sao_paulo_from, write
from helpers import rows
from input_helpers import DEATHS_ONLY

import vladdb

MAPPED = 'episodes = "e.sql"\n[sources]\npas = "absent.csv"'
KINDS = {
    "arrow": lambda: WIDE,
    "batches": lambda: WIDE.to_reader(1),
    "dataset": lambda: pyarrow.dataset.dataset(WIDE),
    "pandas": lambda: WIDE.to_pandas().set_index("episode_id").assign(band=pd.cut([1, 2, 3], 2)),
    "polars": lambda: pl.from_arrow(WIDE),
    "lazy polars": lambda: pl.from_arrow(WIDE).lazy(),
    "duckdb": lambda: duckdb.connect().from_arrow(WIDE),
    "ibis": lambda: ibis.memtable(WIDE),
}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return as_from_csv(tmp_path_factory.mktemp("expected"))


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_reads_as_a_file_does_and_only_its_used_columns(tmp_path, expected, kind):
    assert fetched(write(tmp_path, MAPPED), episodes=KINDS[kind]()) == expected


@pytest.mark.parametrize(
    ("others", "rest", "copied"),
    [
        ("", "from pas", set()),
        (", columns('^s(ex|core)$')", "from pas where Age > 0 -- surname", {"sex", "score", "age"}),
        ("", "from (select * from (select episode_id, hospital, discharged, died from pas))", set()),
        ("", "from (select distinct * from pas)", set(WIDE.column_names)),
        (", hash(p) as row_hash", "from pas as p", set(WIDE.column_names)),
        ("", "from pas natural left join (select true as died)", set(WIDE.column_names)),
    ],
)
def test_a_mapping_gets_the_columns_that_it_uses(tmp_path, others, rest, copied):
    write(tmp_path, MAPPED, f"select episode_id, hospital, discharged, died{others} {rest}", DEATHS_ONLY)
    found = fetched(tmp_path, "select count(*) from input_episodes", pas=WIDE)
    assert found == ([(3,)], {"episode_id", "hospital", "discharged", "died"} | copied)


def test_an_input_may_be_added_and_lends_its_columns(tmp_path):
    write(tmp_path, 'episodes = "absent.csv"', indicator=DEATHS_ONLY + 'monitor.unit = "region"')
    hospitals = pa.table({"hospital": ["H2", "NA"], "region": ["east", None], "merged_into": [None, "H2"], "x": [1, 2]})
    query = "select episode_id, units.region from input_episodes"
    found, _ = fetched(tmp_path, query, episodes=EPISODES, hospitals=hospitals)
    assert found == [("007", "east"), ("1E5", None), ("A3", "east")]


def test_long_identifiers_stay_apart(tmp_path):
    long = duckdb.connect().sql(
        "select (1::hugeint << 100) + range as episode_id, 'H' as hospital, current_date as discharged, true as died "
        "from range(2)"
    )
    write(tmp_path, 'episodes = "absent.csv"', indicator=DEATHS_ONLY)
    assert fetched(tmp_path, "select episode_id from input_episodes", episodes=long)[0] == [
        (str(2**100),),
        (str(2**100 + 1),),
    ]


def test_a_stream_that_breaks_is_no_shorter_extract(tmp_path):
    def batches():
        yield from WIDE.to_batches()
        raise ConnectionError("the line went dead")

    message = refused(write(tmp_path, MAPPED), episodes=pa.RecordBatchReader.from_batches(WIDE.schema, batches()))
    assert "episodes: could not be read to its end" in message
    assert "the line went dead" in message


@pytest.mark.parametrize(
    ("handed", "message"),
    [
        ({"pass": WIDE}, 'sources["pass"]: is not an input, and no mapping reads it. Did you mean "pas"?'),
        ({"pas": [1]}, 'sources["pas"]: has the type list. Give an Ibis table'),
        ({"episodes": WIDE.rename_columns({"died": "dies"})}, 'Did you mean "dies"?'),
    ],
)
def test_a_slip_is_named(tmp_path, handed, message):
    assert message in refused(write(tmp_path, MAPPED, "from pas"), **handed)


def test_a_table_without_its_name_is_refused(tmp_path):
    with pytest.raises(vladdb.VladdbError, match="names and their tables"):
        vladdb.build(tmp_path, sources=WIDE)


@pytest.mark.slow
def test_a_build_takes_a_filtered_ibis_table(tmp_path):
    table = ibis.memtable(WIDE)
    write(tmp_path, 'episodes = "absent.csv"', indicator=DEATHS_ONLY)
    with vladdb.build(tmp_path, sources={"episodes": table.filter(table.age < 80)}) as results:
        assert rows(results, "select episode_id from vlad order by 1") == [("007",), ("1E5",)]


@pytest.mark.slow
def test_spark_hands_over_the_rows_of_sao_paulo(shared, tmp_path, monkeypatch):
    sql = pytest.importorskip("pyspark.sql")
    if not shutil.which("java"):
        pytest.skip("install Java 17")
    real = shared / "data" / "sao_paulo"
    sao_paulo_from(shared, tmp_path / "project", '"absent.csv"')
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    settings = {"ui.enabled": "false", "driver.host": "127.0.0.1", "driver.extraJavaOptions": "-XX:TieredStopAtLevel=1"}
    builder = sql.SparkSession.builder.master("local[1]")
    with builder.config(map={f"spark.{key}": value for key, value in settings.items()}).getOrCreate() as spark:
        frame = spark.read.parquet(str(real / "admissions.parquet"))
        frame.createTempView("admissions")
        table = ibis.pyspark.connect(spark).table("admissions")
        found = [digest(tmp_path / "project", admissions=each) for each in (frame, table.filter(table.IDENT == "1"))]
        spark.sql(
            "select * from values ('a', 9007199254740993L), ('b', null) t (episode_id, patient_id)"
        ).createTempView("long")
        long = ibis.pyspark.connect(spark).table("long").mutate(hospital=ibis.literal("H"), discharged=20200101, died=1)
        write(tmp_path, 'episodes = "absent.csv"', indicator=DEATHS_ONLY)
        patients, _ = fetched(tmp_path, "select patient_id from input_episodes", episodes=long)
    assert found == [digest(real)] * 2
    assert patients == [("9007199254740993",), (None,)]
