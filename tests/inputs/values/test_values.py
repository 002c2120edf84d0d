"""Each spelling of a value is read rightly, rejected with its row, or refused with the setting that settles it."""

import csv
import io
import os
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
from input_helpers import DEATHS_ONLY, export, read, refusal

from vladdb.errors import VladdbError
from vladdb.inputs.values import conventions

REJECTED = "rejected"
EMPTIES = dict.fromkeys(["", " ", "NA", " na ", "NULL", "Null", "N/A", "NaN", "#N/A", "<NA>", "\\N", "."])
DAY = date(2020, 3, 5)
# For each column: the indicator's keys that use it, and where the view hands it on.
USES = {
    "discharged": ("", "discharged"),
    "died": ("", "died"),
    "episode_id": ("", "episode_id"),
    "patient_id": ("", "patient_id"),
    "hospital": ("", "units.hospital"),
    "age": ("cohort.age = [0, 99]", "age"),
    "acute": ('cohort.require = ["acute"]', "flags.acute"),
    "score": ('risk.numeric = ["score"]', "numbers.score"),
    "risk": ('risk.expected = "risk"', "numbers.risk"),
    "sex": ('risk.categorical.sex = "male"', "categories.sex"),
    "grade": ('risk.categorical.grade = "1"', "categories.grade"),
}


def meanings(folder, column, texts, settings="", delimiter=","):
    """What each text becomes when together they make up one column."""
    rows = [{"episode_id": "e", "discharged": DAY, "died": 0, "hospital": "H", column: text} for text in texts]
    content = io.StringIO()
    writer = csv.DictWriter(content, list(rows[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    keys, output = USES[column]
    query = f"select row_number() over (), {output}, unreadable[1].column_name from input_episodes"
    inputs = f'episodes = {{ path = "e.csv"{settings and ", "}{settings} }}'
    found = read(folder, {"e.csv": content.getvalue()}, inputs, DEATHS_ONLY + keys, query)
    return {
        text: REJECTED if faulty == column else value for text, (_, value, faulty) in zip(texts, found, strict=True)
    }


def each(meaning, *texts):
    return dict.fromkeys(texts, meaning)


COLUMNS = {
    "dates": (
        "discharged",
        each(DAY, "2020-03-05", " 2020-3-5 ", "2020/03/05", "2020.03.05", "20200305", "20200305.0", "202003052359")
        | each(DAY, "05-Mar-2020", "5 MAR 2020", "05-mar-20", "05MAR2020:10:30:00", "5 March 2020", "Mar 5, 2020")
        | each(DAY, "2020-03-05 23:59", "2020-03-05T23:59:59.999Z", "2020-03-05T00:30:00+10:00", "20200305 23:59:00")
        | each(DAY, "2020-03-05 11:59 PM", "05-Mar-2020 23:59")
        | {"1801-01-01": date(1801, 1, 1), "1970-01-01": date(1970, 1, 1), "31-Dec-9999": date(9999, 12, 31)}
        | each(REJECTED, "2020-02-30", "05-03-20", "43895", "2020115", "epoch", "infinity", "2020-03", "soon")
        | EMPTIES,
    ),
    "day first": (
        "discharged",
        each(DAY, "05/03/2020", "5/3/2020", "05.03.2020", "05-03-2020 23:59", "2020-03-05", "20200305")
        | {"13/03/2020": date(2020, 3, 13), "31/31/2020": REJECTED, "05/03/20": REJECTED},
    ),
    "month first": ("discharged", each(DAY, "03/05/2020", "3/5/2020 11:59:00 PM") | {"3/13/2020": date(2020, 3, 13)}),
    "order does not matter": ("discharged", {"01/01/2020": date(2020, 1, 1)}),
    "yes and no": (
        "died",
        each(True, "true", "TRUE", "T", "1", "1.0", "1,0", "Y", " y ", "Yes")
        | each(False, "false", " False", "0", "0.00", "N", "no ", "NO")
        | each(REJECTED, "2", "-1", "0.5", "dead", "?")
        | EMPTIES,
    ),
    "standard flag": ("acute", {"Y": 1, "n": 0, "": 0, "NA": 0, "x": REJECTED}),
    "sex": (
        "sex",
        each("male", "M", "m ", "male", "MALE", "1", "1.0")
        | each("female", "F", " f", "Female", "2", "2.0")
        | each(None, "U", "9", "Unknown")
        | each(REJECTED, "0", "3", "71")
        | {"X": "other"}
        | EMPTIES,
    ),
    "age": ("age", {"71": 71, " 71 ": 71, "70.5": 70.5} | each(REJECTED, "> 89", "90+", "7_1", "inf") | EMPTIES),
    "decimal point": ("score", {"1.5": 1.5, "1,234": 1234, "1,234.5": 1234.5, "-1e-3": -0.001, "\u22122": -2}),
    "decimal comma": ("score", {"1,5": 1.5, "1,234": 1.234, "1.234": 1234, "1.234,5": 1234.5, "1 234,5": 1234.5}),
    "three decimals": ("score", {"1.234": 1.234}),
    "risk": ("risk", {"0": 0, "0.05": 0.05, "1": 1} | each(REJECTED, "1.01", "-0.1", "5%", "12") | EMPTIES),
    "category": ("grade", {"1.0": "1", "10": "10", "01": "01", " A ": "A", "None": "None", "TRUE": "true"} | EMPTIES),
    "identifier": ("episode_id", {"007": "007", "1E5": "1E5", "1.0": "1.0", " 7\t": "7", "NA": "NA", "NULL": None}),
    "unit": ("hospital", {"NA": "NA", "007": "007", "Évora ": "Évora", "": None, "NULL": None}),
    "unseen differences": ("hospital", each("São João", "São João", "São\u00a0João", "Sa\u0303o Joa\u0303o")),
    "no unit": ("hospital", each(None, "null", "<NA>", "\\N", "#N/A")),
    "patient": ("patient_id", {"007": "007", "12.0": "12", "Nan1": "Nan1"} | EMPTIES),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_spellings(tmp_path, name):
    column, expected = COLUMNS[name]
    assert meanings(tmp_path, column, list(expected)) == expected


@pytest.mark.parametrize(
    ("column", "texts", "words", "setting", "settled"),
    [
        ("discharged", ["05/03/2020", "31/12/9999"], "no date in the", 'date_format = "%d/%m/%Y"', DAY),
        ("discharged", ["05-03-20", "13-03-20"], "which part is the year", 'date_format = "%d-%m-%y"', DAY),
        ("score", ["1,234", "7"], "decimals or thousands", 'decimal = ","', 1.234),
        ("score", ["1.234", "7"], "decimals or thousands", 'decimal = ","', 1234),
        ("score", ["1,5", "2.5"], "and with a point", 'decimal = ","', 1.5),
    ],
)
def test_doubt_is_refused_with_the_setting_that_settles_it(tmp_path, column, texts, words, setting, settled):
    with pytest.raises(VladdbError, match=f"e.csv: {column}: .*{words}") as error:
        meanings(tmp_path, column, texts, delimiter=";")
    assert setting in str(error.value)
    assert meanings(tmp_path, column, texts, setting, delimiter=";")[texts[0]] == settled


def test_value_against_the_setting_is_rejected(tmp_path):
    assert meanings(tmp_path, "discharged", ["03/13/2020"], 'date_format = "%d/%m/%Y"') == {"03/13/2020": REJECTED}
    assert meanings(tmp_path, "score", ["1.5"], 'decimal = ","') == {"1.5": REJECTED}


@pytest.mark.parametrize("date_format", ["DD/MM/YYYY", "%d/%M/%Y", "%Q", "%d/%m/%Y %z"])
def test_wrong_date_format(tmp_path, date_format):
    with pytest.raises(VladdbError, match=r"inputs\.episodes\.date_format"):
        meanings(tmp_path, "discharged", ["05/03/2020"], f'date_format = "{date_format}"')


def test_proof_may_be_on_the_last_row(tmp_path):
    assert meanings(tmp_path, "discharged", ["03/05/2020"] * 9000 + ["03/13/2020"])["03/05/2020"] == DAY


def test_late_doubtful_value_is_rejected_and_never_guessed(tmp_path):
    assert meanings(tmp_path, "discharged", ["2020-03-05"] * 9000 + ["03/05/2020"])["03/05/2020"] == REJECTED
    assert meanings(tmp_path, "score", ["1"] * 9000 + ["1,234"])["1,234"] == REJECTED


def test_proof_serves_the_file_but_not_other_files(tmp_path):
    header = "episode_id,hospital,died,admitted,discharged\n"
    files = {"p/a.csv": header + "1,H,0,28/02/2020,05/03/2020\n"}
    assert read(tmp_path, files, 'episodes = "p"', DEATHS_ONLY, "select discharged from input_episodes") == [(DAY,)]
    files = {"p/b.csv": header + "2,H,0,01/01/2020,05/03/2020\n"}
    assert refusal(tmp_path, files, 'episodes = "p"', DEATHS_ONLY).startswith("p/b.csv: discharged:")


def test_the_machine_s_time_zone_changes_nothing(tmp_path):
    export("select 1 episode_id, 1 hospital, 0 died, timestamptz '2020-03-05 23:30+00' discharged", tmp_path / "e")
    query = "select discharged::varchar from input_episodes"
    toml = f'time_zone = "UTC"\ninputs.episodes = "e"\n{DEATHS_ONLY}'
    assert read(tmp_path, {"vladdb.toml": toml}, query=query) == [("2020-03-05",)]
    code = "import sys, input_helpers as h; print(h.read_project(h.Path(sys.argv[1]), sys.argv[2]))"
    elsewhere = subprocess.run(
        [sys.executable, "-c", code, tmp_path, query],
        env=os.environ | {"TZ": "Pacific/Auckland"},
        cwd=Path(__file__).parents[2] / "support",
        capture_output=True,
        text=True,
    )
    assert "2020-03-05" in elsewhere.stdout


CODED = DEATHS_ONLY + 'cohort.principal_diagnosis = ["I21"]\nrisk.comorbidities.diabetes = ["E11"]'
START = "episode_id,hospital,discharged,died,principal_diagnosis"
CODES = "select list_filter(split(secondary_diagnoses, ';'), lambda code: code <> '') from input_episodes"


def test_a_hundred_diagnosis_columns(tmp_path):
    codes = [f"A{number:02}" for number in range(99)]
    names = ",".join(f"Diagnosis {number}" for number in range(1, 101))
    content = f"{START},{names}\n1,H,{DAY},0,I21,I21,{','.join(codes)}\n2,H,{DAY},0,I21,E11{',' * 99}\n"
    assert read(tmp_path, {"episodes.csv": content}, indicator=CODED, query=CODES) == [(codes,), (["E11"],)]


def test_listed_diagnoses(tmp_path):
    row = "1 episode_id, 1 hospital, 20200305 discharged, 0 died, 'I21' principal_diagnosis"
    export(f"select {row}, ['E11', null, 'I10'] secondary_diagnoses", tmp_path / "e.parquet")
    assert read(tmp_path, {}, 'episodes = "e.parquet"', CODED, CODES) == [(["E11", "I10"],)]


def test_long_diagnoses_stand_in_for_the_column(tmp_path):
    files = {
        "episodes.csv": f"{START}\n007,H,{DAY},0,I21\n",
        "d.csv": "episode_id,code,present_on_admission\n007,E11,Y\n007,I10,U\n007,N17,N\n",
    }
    assert "diagnosis_2, diagnosis_3" in refusal(tmp_path, files, indicator=CODED)
    query = "select episode_id, code, present_on_admission, unreadable[1].column_name from input_diagnoses"
    assert read(tmp_path, files, 'episodes = "episodes.csv"\ndiagnoses = "d.csv"', CODED, query) == [
        ("007", "E11", True, None),
        ("007", "I10", None, None),
        ("007", "N17", False, None),
    ]


def test_too_many_codes(tmp_path):
    content = f"{START},secondary_diagnoses\n1,H,{DAY},0,I21,{'E11 ' * 1000}\n2,H,{DAY},0,I21,{'E11 ' * 1001}\n"
    query = "select episode_id, unreadable[1].reason from input_episodes"
    assert read(tmp_path, {"episodes.csv": content}, indicator=CODED, query=query) == [
        ("1", None),
        ("2", "has more codes than the limit of 1,000 to an episode"),
    ]


def test_column_that_nothing_uses_is_not_parsed(tmp_path):
    files = {"episodes.csv": f"episode_id,hospital,discharged,died,age\n1,H,{DAY},0,old\n"}
    query = "select age, unreadable[1].column_name from input_episodes"
    assert read(tmp_path, files, indicator=DEATHS_ONLY, query=query) == [(None, None)]


def test_absent_flag_is_null_and_absent_died_is_false(tmp_path):
    indicator = '[indicators.x]\noutcome = { kind = "death_within", days = 30 }\ncohort.require = ["acute"]'
    files = {"e.csv": f"episode_id,hospital,discharged,patient_id\n1,H,{DAY},7\n", "d.csv": "patient_id,died_on\n"}
    query = "select died, [flags.acute] from input_episodes"
    assert read(tmp_path, files, 'episodes = "e.csv"\ndeaths = "d.csv"', indicator, query) == [(False, [None])]


def test_ward_belongs_to_its_hospital_which_may_lend_a_label(tmp_path):
    indicator = DEATHS_ONLY + 'monitor.unit = "ward"\nrisk.categorical.hospital_type = "local"'
    inputs = 'episodes = "e.csv"\nhospitals = "h.csv"'
    files = {
        "e.csv": f"episode_id,hospital,ward,discharged,died\n1,O'Neill,4,{DAY},0\n2,B,4,{DAY},0\n",
        "h.csv": "hospital,name,Hospital Type\nO'Neill,x,local\nO'Neill,x,local\n",
    }
    query = "select episode_id, [units.ward, categories.hospital_type] from input_episodes"
    assert read(tmp_path, files, inputs, indicator, query) == [("1", ["O'Neill/4", "local"]), ("2", ["B/4", None])]
    clash = {"h.csv": files["h.csv"] + "O'Neill,x,regional\n"}
    assert 'hospital_type "local" and "regional"' in refusal(tmp_path, clash, inputs, indicator)


@pytest.mark.parametrize(
    ("spelling", "settings"),
    [
        ("%d%b%Y:%H:%M:%S", ""),
        ("%d-%b-%y", ""),
        ("%b %d, %Y %I:%M %p", ""),
        ("%d/%m/%Y %H:%M", ""),
        ("%m/%d/%Y %H:%M:%S", ""),
        ("%m/%d/%y %H:%M", 'date_format = "%m/%d/%y"'),
    ],
)
def test_the_quick_reading_of_a_column_s_own_spelling_changes_no_date(tmp_path, monkeypatch, spelling, settings):
    days = {f"{day:{spelling}}": day for day in (DAY, date(2020, 3, 13), date(1970, 1, 1), date(2021, 12, 31))}
    days |= {"2020-03-05": DAY, f"{date(2021, 12, 31):{spelling}} or so": REJECTED}
    found, find = [], conventions._spelling
    monkeypatch.setattr(conventions, "_spelling", lambda *given: found.append(find(*given)) or found[-1])
    assert meanings(tmp_path, "discharged", days, settings) == days
    assert found == [spelling]


def test_a_column_with_both_orders_of_date_is_refused_with_an_example_of_each(tmp_path):
    with pytest.raises(VladdbError, match=r'mixes two orders of date: "13.03.2020" has the day first, but "03.13'):
        meanings(tmp_path, "discharged", ["05.03.2020 10:00", "03.13.2020", "13.03.2020"], delimiter=";")
