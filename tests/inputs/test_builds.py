"""An untidy extract gives the results of a clean one, from end to end."""

import gzip

import pytest
from helpers import build_project, rows, write_project
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

import vladdb

pytestmark = pytest.mark.slow

TOML = HEART_FAILURE + BASELINE_2020
RECORDS = episodes(3000, odds=lambda hospital, day: 3 if hospital == "A" and day.year > 2020 else 1)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    names = "hospital,name\nA,St Ann\nB,ST  ANN\nC,St Anne\n"
    toml = TOML.replace("[inputs]", '[inputs]\nhospitals = "hospitals.csv"')
    return build_project(tmp_path_factory.mktemp("clean"), toml, episodes=as_csv(RECORDS), hospitals=names)


def untidy(records, date_format, separator, order):
    spelled = [
        record
        | {name: record[name].strftime(date_format) for name in ("admitted", "discharged")}
        | {name: record[name].lower().replace(";", " ") for name in ("principal_diagnosis", "secondary_diagnoses")}
        | {"died": " Yes" if record["died"] else "n ", "age": f"{record['age']},0"}
        for record in records
    ]
    names = sorted(spelled[0])[::order]
    lines = [["Discharges"], [], [name.replace("_", " ").title() for name in names]]
    lines += [[str(record[name]) for name in names] for record in spelled]
    return "".join(separator.join(line) + "\r\n" for line in lines).encode("utf-8-sig")


def test_untidy_files_give_the_clean_results(clean, tmp_path):
    parts = write_project(tmp_path, TOML.replace("episodes.csv", "parts")) / "parts"
    parts.mkdir()
    (parts / "a.csv").write_bytes(untidy(RECORDS[::2], "%d/%m/%Y %H:%M", ";", 1))
    (parts / "b.tsv.gz").write_bytes(gzip.compress(untidy(RECORDS[1::2], "%m/%d/%Y", "\t", -1)))
    with vladdb.build(tmp_path) as results:
        for table in ("cohort_flow", "coefficients", "vlad", "signals"):
            query = f"from {table} order by all"
            assert rows(results, query) == rows(clean, query) != []


def test_hospitals_input_with_names_that_differ_only_by_case_or_spacing(clean):
    assert rows(clean, "select unit from data_quality where kind = 'similar_names' order by all") == [("A",), ("B",)]
