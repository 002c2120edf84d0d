"""A file gives the same rows however it was saved, or a message that says what is wrong with it."""

import csv
import gzip
import io
from datetime import date, datetime

import duckdb
import openpyxl
import pytest
from input_helpers import CLEAN, DEATHS_ONLY, export, read, refusal

ROWS = list(csv.reader(io.StringIO(CLEAN)))
HEADER, *LINES = CLEAN.splitlines(keepends=True)
BODY = "".join(LINES)
VALUES = """
select * exclude (file_id) replace (nullif(trim(secondary_diagnoses), '') as secondary_diagnoses) from input_episodes
"""
EXPECTED = [
    ("007", None, "NA", date(2020, 3, 1), date(2020, 3, 5), 71, "I210", "E119;I10", None, True, None, None, None,
     {"transfer_in": False}, {"score": 1.5}, {"sex": "male"}, {"hospital": "NA"}, None, None, None),
    ("1E5", None, "São João", date(2020, 1, 30), date(2020, 2, 13), 64, "I219", None, None, False, None, None, None,
     {"transfer_in": True}, {"score": 0.25}, {"sex": "female"}, {"hospital": "São João"}, None, None, None),
    ("A3", None, "H2", date(2020, 12, 1), date(2020, 12, 31), 80, "I500", "N179", None, None, None, None, None,
     {"transfer_in": False}, {"score": None}, {"sex": "male"}, {"hospital": "H2"}, None, None, None),
]  # fmt: skip


def written(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


TYPED_CELLS = [
    ROWS[0],
    ["007", "NA", date(2020, 3, 1), datetime(2020, 3, 5, 23, 59), 71, 1, "I210", "E119;I10", True, 0, 1.5],
    ["1E5", "São João", date(2020, 1, 30), date(2020, 2, 13), 64.0, 2, "I219", None, False, 1, 0.25],
    ROWS[3],
]
SAME = {
    "clean": CLEAN,
    "semicolons": written(delimiter=";"),
    "tabs": written(delimiter="\t"),
    "pipes": written(delimiter="|"),
    "decimal commas": written(delimiter=";").replace(".", ","),
    "all quoted": written(quoting=csv.QUOTE_ALL),
    "bom": "\ufeff" + CLEAN,
    "cr": CLEAN.replace("\n", "\r"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "mixed line ends": HEADER + BODY.replace("\n", "\r\n"),
    "no last line end": CLEAN.rstrip("\n"),
    "gzip": gzip.compress(CLEAN.encode()),
    "title": 'Admissions, 2020; all sites\nHospital,"St Mary\'s"\n\n,,,\n' + CLEAN,
    "empty rows": HEADER + "\n" + LINES[0] + ",,,,,,,,,,\n" + LINES[1] + "\n\n" + LINES[2] + "\n",
    "rows of spaces": HEADER + "  \n" + BODY + ",,\n",
    "header case and spaces": HEADER.upper().replace("_", " ").replace(",", " , ") + BODY,
    "padded values": HEADER + written([[f" {value}\u00a0" for value in row] for row in ROWS[1:]]),
    "separator after each row": HEADER + BODY.replace("\n", ",\n"),
    "index column": written([[index or "", *row] for index, row in enumerate(ROWS)]),
    "free text": written([[*row, 'it\'s "odd",\nreally'] for row in ROWS]),
    "xlsx": workbook(data=TYPED_CELLS),
    "xlsx with a cover and a title": workbook(cover=[["Hospital"], ["x"]], data=[["Title"], [], *TYPED_CELLS, []]),
}


@pytest.mark.parametrize("form", SAME)
def test_form_gives_the_clean_rows(tmp_path, form):
    name = "e.xlsx" if "xlsx" in form else "e.csv.gz" if form == "gzip" else "e.csv"
    assert read(tmp_path, {name: SAME[form]}, f'episodes = "{name}"', query=VALUES) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encoding_is_read_only_when_named(tmp_path, encoding):
    files = {"episodes.csv": CLEAN.encode(encoding)}
    assert f'encoding = "{encoding}"' in refusal(tmp_path, files)
    inputs = f'episodes = {{ path = "episodes.csv", encoding = "{encoding}" }}'
    assert read(tmp_path, files, inputs, query=VALUES) == EXPECTED


@pytest.mark.parametrize("path", ["parts", "parts/*.csv", "**/*.csv"])
def test_files_may_order_their_columns_differently(tmp_path, path):
    backwards = written([row[::-1] for row in (ROWS[0], ROWS[3])], delimiter=";")
    files = {"parts/a.csv": written(ROWS[:3]), "parts/b.csv": backwards, "parts/._a.csv": b"\0\5"}
    assert read(tmp_path, files, f'episodes = "{path}"', query=VALUES) == EXPECTED
    query = "select episode_id, file from input_episodes join input_files using (file_id)"
    assert read(tmp_path, {}, f'episodes = "{path}"', query=query)[1:] == [
        ("1E5", "parts/a.csv"),
        ("A3", "parts/b.csv"),
    ]


def test_path_with_spaces_quotes_accents_and_brackets(tmp_path):
    folder = tmp_path / "O'Neill [é], 1"
    files = {"d[1]/l'été 1.csv": CLEAN, "d1/l'été 1.csv": HEADER}
    assert read(folder, files, 'episodes = "d[1]/l\'été 1.csv"', query=VALUES) == EXPECTED


def test_parquet_folder_with_partitions_and_clutter(tmp_path):
    row = "select {} as episode_id, {} as discharged, {} as died"
    export(row.format("1", "date '2020-03-05'", "true"), tmp_path / "out/hospital=007/part-0")
    export(row.format("2.0::double", "20200306", "0.0::double"), tmp_path / "out/hospital=St%20Mary/part-0.parquet")
    export(row.format("'3'", "timestamp '2020-03-07 23:59'", "'nan'::double"), tmp_path / "out/hospital=NA/p.parquet")
    export(row.format("null", "null", "null"), tmp_path / "out/_temporary/p.parquet")
    files = {"out/_SUCCESS": "", "out/hospital=007/.part-0.crc": "x"}
    query = "select episode_id, hospital, day(discharged), died, unreadable[1].column_name from input_episodes"
    assert read(tmp_path, files, 'episodes = "out"', DEATHS_ONLY, query) == [
        ("1", "007", 5, True, None),
        ("2", "St Mary", 6, False, None),
        ("3", "NA", 7, None, None),
    ]


def test_database_is_read_and_left_unchanged(tmp_path):
    (tmp_path / "e.csv").write_text(CLEAN, encoding="utf-8")
    with duckdb.connect(tmp_path / "w.duckdb") as database:
        database.execute(f"create table stays as from read_csv('{tmp_path}/e.csv'); create table other (x int)")
    before = (tmp_path / "w.duckdb").read_bytes()
    assert read(tmp_path, {}, 'episodes = { path = "w.duckdb", table = "Stays" }', query=VALUES) == EXPECTED
    mapped = 'episodes = "e.sql"\n[sources]\nwarehouse = "w.duckdb"'
    assert read(tmp_path, {"e.sql": "from warehouse.stays"}, mapped, query=VALUES) == EXPECTED
    assert "warehouse.other, warehouse.stays" in refusal(tmp_path, {"e.sql": "from stays"}, mapped)
    assert 'table = "..."' in refusal(tmp_path, {}, 'episodes = "w.duckdb"')
    assert (tmp_path / "w.duckdb").read_bytes() == before


GOOD = "9,H,2020-01-01,2020-01-02,70,M,I21,,0,0,\n"
MANY = HEADER + GOOD * 5000
BROKEN = {
    "short last row": (CLEAN + "9,H,2020-01-01", "line 5 has 3 values where the header has 11"),
    "long row": (HEADER + GOOD + GOOD.replace(",\n", ",1,2\n"), "line 3 has 12 values"),
    "long row that ends empty": (MANY + GOOD.replace(",H,", ",H, East,"), "line 5002 has 12 values"),
    "unclosed quote": (MANY + GOOD.replace("H", '"H') + GOOD, "line 5002 has a quote that is not closed"),
    "stray pair of quotes": (
        MANY + GOOD.replace("H", '"H') + GOOD + GOOD.replace("H", 'H"'),
        "line 5002 opens a quote that closes only on a later row",
    ),
    "late bad byte": (MANY.encode() + GOOD.replace("H", "é").encode("cp1252"), "line 5002 is not utf-8 text"),
    "late other line end": (MANY + GOOD.replace("\n", "1\r\n"), "mixes Windows and Unix line ends"),
    "cut gzip": (gzip.compress((HEADER + "".join(f"{n}{GOOD}" for n in range(50000))).encode())[:-9000], "gzip"),
    "gzip with a changed byte": (gzip.compress(MANY.encode(), 0)[::-1].replace(b"07", b"08", 1)[::-1], "damaged"),
    "cut parquet": (b"PAR1" + b"x" * 99, "cannot be read"),
    "zip": (b"PK\x03\x04" + b"x" * 99, "cannot be read as a workbook"),
    "empty": ("\n\n", "is empty"),
    "repeated column": (written([[*row, row[4]] for row in ROWS]), 'has two columns named "age"'),
    "long first line": ("x" * 3_000_000, "line 1 is longer than the limit of 1,000,000"),
    "long later line": (MANY + GOOD.replace("H", "H" * 3_000_000), "line 5002 is longer than the limit"),
    "too many columns": (HEADER.strip() + ",x" * 50_000, "past the limit of 2,000"),
    "two sheets of data": (workbook(a=TYPED_CELLS, b=TYPED_CELLS), 'sheet = "a"'),
    "dates that a spreadsheet half converted": (
        workbook(data=[ROWS[0], TYPED_CELLS[1], [*ROWS[3][:3], "31/12/2020", *ROWS[3][4:]]]),
        "swapped",
    ),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_broken_file_is_refused_with_its_cause(tmp_path, fault):
    content, words = BROKEN[fault]
    message = refusal(tmp_path, {"episodes.csv": content})
    assert message.startswith("episodes.csv: ")
    assert words in message


def test_named_sheet(tmp_path):
    files = {"e.xlsx": workbook(old=TYPED_CELLS[:2], new=TYPED_CELLS)}
    assert read(tmp_path, files, 'episodes = { path = "e.xlsx", sheet = "new" }', query=VALUES) == EXPECTED
    assert 'Did you mean "new"?' in refusal(tmp_path, {}, 'episodes = { path = "e.xlsx", sheet = "neww" }')


def test_error_cell_is_a_fault_and_not_an_empty_value(tmp_path):
    rows = [[f"{number}", *TYPED_CELLS[1][1:9], "#REF!", "#N/A"] for number in range(4000)]
    files = {"e.xlsx": workbook(data=[ROWS[0], *rows, [*TYPED_CELLS[2][:10], "#N/A"]])}
    query = "select count(*), unreadable[1].column_name, unreadable[1].value from input_episodes group by all"
    assert read(tmp_path, files, 'episodes = "e.xlsx"', query=query) == [
        (1, None, None),
        (4000, "transfer_in", "#REF!"),
    ]


def test_one_error_lists_every_problem(tmp_path):
    indicator = '[indicators.late]\noutcome = { kind = "death_within", days = 30 }\ncohort.age = [1, 9]'
    files = {"episodes.csv": "episode_id,hospital,discharge,patient_id\n", "hospital.csv": ""}
    lines = refusal(tmp_path, files, 'episodes = "episodes.csv"\nhospitals = "hospitals.csv"', indicator).splitlines()
    assert len(lines) == 4
    assert "indicators.late.outcome needs the deaths input" in lines[0]
    assert 'inputs.hospitals: "hospitals.csv" does not exist' in lines[1]
    assert 'Did you mean "hospital.csv"?' in lines[1]
    assert 'episodes.csv: has no column "discharged", which every build needs. Did you mean "discharge"?' in lines[2]
    assert '"age", which indicators.late.cohort.age in vladdb.toml needs' in lines[3]


def test_optional_column_in_only_some_files_is_refused(tmp_path):
    files = {"p/a.csv": CLEAN, "p/b.csv": CLEAN.replace("transfer_in", "other")}
    assert refusal(tmp_path, files, 'episodes = "p"').startswith('p/b.csv: has no column "transfer_in"')


def test_error_that_no_input_caused_passes_through(tmp_path):
    with pytest.raises(duckdb.ConversionException):
        read(tmp_path, {"episodes.csv": CLEAN}, query="select hospital::integer from input_episodes")


MAPPED = 'episodes = "e.sql"\n[sources]\nepisodes = "raw"'


def test_mapping_sees_tidy_text_under_a_name_that_a_step_also_has(tmp_path):
    files = {
        "raw/a.csv": "Report\nNo;Left On;Sep Mode;Site\n01;13/02/2020;DIED ;NA\n;;;\n",
        "raw/b.csv": "site,no,left on,sep mode,new\nH,02,01/02/2020,NULL,x\n",
        "e.sql": """-- It's a comment.
            select no as episode_id, "left on" as discharged, sep_mode = 'DIED' as died, site as hospital
            from episodes;  -- And another.""",
    }
    query = "select episode_id, hospital, discharged, died from input_episodes"
    assert read(tmp_path, files, MAPPED, DEATHS_ONLY, query) == [
        ("01", "NA", date(2020, 2, 13), True),
        ("02", "H", date(2020, 2, 1), None),
    ]
    in_main = "select table_name from information_schema.tables where table_schema = 'main'"
    assert all(name.startswith("input_") for (name,) in read(tmp_path, {}, MAPPED, DEATHS_ONLY, in_main))
    uses_new = {"e.sql": files["e.sql"].replace("site as", "new as")}
    assert refusal(tmp_path, uses_new, MAPPED, DEATHS_ONLY).startswith('raw/a.csv: has no column "new"')


def test_mapping_inherits_the_date_format_of_its_source(tmp_path):
    files = {"a.csv": "episode_id,hospital,died,discharged\n1,H,0,01/02/2020\n", "e.sql": "from a"}
    inputs = 'episodes = "e.sql"\n[sources]\na = { path = "a.csv", date_format = "%m/%d/%Y" }'
    assert read(tmp_path, files, inputs, DEATHS_ONLY, "select discharged from input_episodes") == [(date(2020, 1, 2),)]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("select *\nfrom episodes\nwhere ages > 1", 'e.sql: line 3: Referenced column "ages"'),
        ("select *\nform episodes", "e.sql: line 2: syntax error"),
        ("from admissions", "The [sources] of vladdb.toml offer: episodes."),
        ("from episodes where age > 1", "columns of a CSV source are text"),
        ("select * replace (hospital::integer as hospital) from episodes", "e.sql: fails on a row: Could not convert"),
        ("select *, false as died from episodes", 'e.sql: has two columns named "died"'),
        ("select * exclude (died) from episodes", "Add it to the SELECT: ... as died."),
        ("select * replace ([age] as age) from episodes", 'column "age" holds VARCHAR[]'),
        ("create table t as from episodes; from t", "must hold one SELECT"),
        ("", "must hold one SELECT"),
    ],
)
def test_fault_in_mapping_names_its_file(tmp_path, query, words):
    assert words in refusal(tmp_path, {"raw/a.csv": CLEAN, "e.sql": query}, MAPPED)


def test_ragged_source_is_blamed_and_not_its_mapping(tmp_path):
    message = refusal(tmp_path, {"raw/a.csv": MANY + "9,H\n", "e.sql": "from episodes"}, MAPPED)
    assert message.startswith("raw/a.csv: line 5002 has 2 values")
