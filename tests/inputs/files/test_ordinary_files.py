"""Archives, lists of paths, footers, day numbers and statistical packages' files give the rows of a clean file."""

import gzip
import io
import shutil
import sys
import zipfile
from datetime import date
from types import SimpleNamespace

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from helpers import build_project, rows
from input_helpers import DEATHS_ONLY, read, refusal

from vladdb.inputs.files import statistical

HEADER = "episode_id,hospital,discharged,died\n"
FIRST, SECOND = "007,São João,2020-03-05,1\n", "8,B,2020-12-31,0\n"
CLEAN = HEADER + FIRST + SECOND
VALUES = "select episode_id, hospital, discharged, died from input_episodes"
EXPECTED = [("007", "São João", date(2020, 3, 5), True), ("8", "B", date(2020, 12, 31), False)]


def episodes(folder, files, path, query=VALUES, indicator=DEATHS_ONLY):
    return read(folder, files, f"episodes = {path}", indicator, query)


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def workbook(*lines):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in lines:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


CELLS = [line.split(",") for line in CLEAN.splitlines()]
PARTS = {"a.csv": HEADER + FIRST, "in/b.csv": HEADER + SECOND}
SAME = {
    "zip": ({"e.zip": zipped({"e.csv": CLEAN})}, '"e.zip"'),
    "zip with clutter": ({"e.zip": zipped(PARTS | {"__MACOSX/._a.csv": "\0", "README.txt": "x"})}, '"e.zip"'),
    "zip of a workbook": ({"e.zip": zipped({"e.xlsx": workbook(*CELLS)})}, '"e.zip"'),
    "file in a zip": ({"e.zip": zipped({"x/e[1].csv": CLEAN, "x/deaths.csv": "x"})}, '"e.zip/x/e[1].csv"'),
    "pattern in zips": ({f"{n[-5]}.zip": zipped({n: t, "notes.pdf": "\0"}) for n, t in PARTS.items()}, '"*.zip/*.csv"'),
    "folder named like a zip": ({"e.zip/e.csv": CLEAN}, '"e.zip/e.csv"'),
    "list": (PARTS, '["a.csv", "in"]'),
    "list that names a file twice": (PARTS, '{ path = ["a.csv", "**/*.csv"] }'),
    "rows affected": ({"e": CLEAN + "\n(2 rows affected)\n\nCompletion time: 2021-01-05T10:00:00+00:00\n"}, '"e"'),
    "rows affected, with crlf": ({"e": (CLEAN + "(2 row(s) affected)").replace("\n", "\r\n")}, '"e"'),
    "rows selected, in gzip": ({"e": gzip.compress(f"{CLEAN}\n2 rows selected.\n".encode())}, '"e"'),
    "rows, in utf-16": ({"e": f"{CLEAN}(2 rows)\n".encode("utf-16")}, '{ path = "e", encoding = "utf-16" }'),
    "rows, after rows that end with a comma": (
        {"e": HEADER + (FIRST + SECOND).replace("\n", ",\n") + "(2 rows)"},
        '"e"',
    ),
    "totals": ({"e": CLEAN + "Total,,,1\n,,,\n"}, '"e"'),
    "short totals": ({"e": CLEAN + ',"Grand total:",1\n'}, '"e"'),
    "totals in a workbook": ({"e.xlsx": workbook(*CELLS, [], ["TOTAL", None, None, 1])}, '"e.xlsx"'),
}


@pytest.mark.parametrize("form", SAME)
def test_form_gives_the_clean_rows(tmp_path, form):
    assert episodes(tmp_path, *SAME[form]) == EXPECTED


def test_a_file_in_an_archive_has_its_name_and_stays_in_the_scratch_folder(tmp_path):
    files = {"e.zip": zipped({f"{tmp_path}/a.csv": HEADER + FIRST, "b.csv": HEADER + SECOND})}
    assert episodes(tmp_path, files, '"e.zip"', "select file from input_files") == [
        (f"e.zip/{tmp_path}/a.csv",),
        ("e.zip/b.csv",),
    ]
    assert not (tmp_path / "a.csv").exists()


def locked(archive):
    """With the flag that says that its file is encrypted."""
    flags = archive.index(b"PK\x01\x02") + 8
    return archive[:flags] + b"\x01" + archive[flags + 1 :]


ONE = zipped({"e.csv": CLEAN})
REFUSED = {
    "changed byte": ({"e.zip": ONE.replace(b"2020-03", b"2021-03")}, '"e.zip"', "e.zip: is a damaged"),
    "password": ({"e.zip": locked(ONE)}, '"e.zip"', "e.zip: has a password"),
    "empty zip": ({"e.zip": zipped({})}, '"e.zip"', "e.zip: holds no data file"),
    "zip in a zip": ({"e.zip": zipped({"in.zip": ONE})}, '"e.zip"', "holds another zip file, in.zip"),
    "wrong name": ({"e.zip": ONE}, '"e.zip/ee.csv"', 'holds no "ee.csv". Did you mean "e.csv"?'),
    "ragged file in a zip": ({"e.zip": zipped({"e.csv": CLEAN + "9,B"})}, '"e.zip"', "e.zip/e.csv: line 4 has 2"),
    "missing from a list": (PARTS, '["a.csv", "c.csv"]', '"c.csv" does not exist'),
    "empty list": ({}, "[]", "inputs.episodes.path: [] is empty"),
    "query in a list": ({}, '["a.csv", "e.sql"]', "lists a query among other paths"),
    "setting for a list": (PARTS | {"a.csv": CLEAN.encode("cp1252")}, '["a.csv", "in"]', '["in", { path = "a.csv", e'),
    "footer among rows": ({"e": HEADER + FIRST + "(1 row affected)\n" + SECOND}, '"e"', 'line 3 is "(1 row affected)"'),
    "fewer rows than the footer": (
        {"e": CLEAN + "(1,200 rows affected)\n"},
        '"e"',
        'has 2 rows, but ends with "(1,200',
    ),
    "not stata": ({"e.dta": CLEAN}, '"e.dta"', "e.dta: cannot be read as a SAS, SPSS or Stata file"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_refusal_names_its_cause(tmp_path, fault):
    files, path, words = REFUSED[fault]
    assert words in refusal(tmp_path, files, f"episodes = {path}", DEATHS_ONLY, VALUES)


def test_archive_that_the_disk_cannot_hold_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10))
    assert "the disk has room for" in refusal(tmp_path, {"e.zip": ONE}, 'episodes = "e.zip"', DEATHS_ONLY)


@pytest.mark.parametrize(
    "row", ["Total,9,2020-03-05,0", "Total,9,20200305,0", "Total,9,15.03.2020,0", "Total,B,43895,0"]
)
def test_last_row_with_a_date_or_a_name_is_data(tmp_path, row):
    assert episodes(tmp_path, {"e": HEADER + row}, '"e"', "select episode_id from input_episodes") == [("Total",)]


def test_a_footer_is_named_in_a_finding(tmp_path):
    toml = f'[inputs]\nepisodes = "e.csv"\n{DEATHS_ONLY}'
    with build_project(tmp_path, toml, e=CLEAN + "Total,,,1\n\n(2 rows affected)\n") as results:
        assert rows(results, "select message from data_quality where kind = 'footer'") == [
            ('e.csv ends with "Total,,,1 (2 rows affected)", which is no row of data and was left out.',)
        ]
        assert rows(results, "select rows_read, rows_rejected from row_counts") == [(2, 0)]
        assert rows(results, "from source_counts") == []


@pytest.mark.parametrize(("date_format", "first", "second"), [("excel", 43895, 44196), ("excel_1904", 42433, 42734)])
def test_day_numbers_are_read_through_the_setting(tmp_path, date_format, first, second):
    files = {
        "e.csv": CLEAN.replace("2020-03-05", f"{first}.99").replace("2020-12-31", str(second)),
        "e.xlsx": workbook(CELLS[0], ["007", "São João", first, 1], ["8", "B", date(2020, 12, 31), 0]),
    }
    for name in files:
        assert episodes(tmp_path, files, f'{{ path = "{name}", date_format = "{date_format}" }}') == EXPECTED
    ((reason,),) = episodes(tmp_path, files, '"e.csv"', "select distinct unreadable[1].reason from input_episodes")
    assert reason.endswith('day number, set date_format = "excel"')


TABLE = pd.DataFrame(
    {
        "episode_id": ["007", "8"],
        "hospital": ["São João", "B"],
        "discharged": [date(2020, 3, 5), date(2020, 12, 31)],
        "died": [1, 0],
    }
)


@pytest.mark.parametrize(("name", "write"), [("e.dta", "write_dta"), ("E.SAV", "write_sav"), ("e.xpt", "write_xport")])
def test_statistical_packages(tmp_path, monkeypatch, name, write):
    monkeypatch.setattr(statistical, "ROWS_AT_ONCE", 1)
    getattr(pyreadstat, write)(TABLE, tmp_path / name)
    assert episodes(tmp_path, {}, f'"{name}"') == EXPECTED


def test_sex_and_flags_are_read_by_their_labels_but_a_mapping_sees_codes(tmp_path):
    labels = {"sex": {1: "female", 2: "male"}, "died": {1: "No", 2: "Yes"}, "hospital": {5: "Alder"}}
    table = TABLE.assign(sex=[1, 2], died=[2, None], hospital=[5, 6])
    pyreadstat.write_dta(table, tmp_path / "e.dta", variable_value_labels=labels)
    indicator = DEATHS_ONLY + 'risk.categorical.sex = "male"'
    query = "select hospital, categories.sex, died from input_episodes"
    assert episodes(tmp_path, {}, '"e.dta"', query, indicator) == [("5", "female", True), ("6", "male", None)]
    mapping = {"e.sql": "select * replace (died = 2 as died) from raw where sex = 1"}
    assert episodes(tmp_path, mapping, '"e.sql"\n[sources]\nraw = "e.dta"', "select died from input_episodes") == [
        (True,)
    ]


def test_without_pyreadstat_the_message_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    assert "vladdb[readstat]" in refusal(tmp_path, {"e.sas7bdat": "\0"}, 'episodes = "e.sas7bdat"', DEATHS_ONLY)


def test_mapping_reads_the_projects_own_files_wherever_it_is_run(tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text(HEADER + "1,Other,2020-01-01,0\n")
    monkeypatch.chdir(tmp_path)
    query = """-- Évora's
        from 'a.csv' union all from read_csv(['in/*.csv'], all_varchar = true) where length('a.csv') = 5"""
    assert episodes(tmp_path / "St Mary's, [2020]", PARTS | {"e.sql": query}, '"e.sql"') == EXPECTED
