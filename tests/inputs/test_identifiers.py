"""A patient's identifier reaches no table and no message, wherever it sits. All data is synthetic."""

import pytest
from helpers import attempt, rows, write_project
from step_helpers import Steps
from synthetic import HEART_FAILURE, as_csv, episodes

from vladdb.errors import VladdbError


@pytest.mark.parametrize(
    ("column", "identifier", "shown"),
    [
        ("age", "123-45-6789", "###-##-####"),
        ("died", "\uff19\uff14\uff13\uff14\uff17", "#####"),
        ("died", "PT88213", "AA#####"),
        ("discharged", "943 476 5919", "### ### ####"),
        ("age", "9434765919", "##########"),
        ("hospital", "PT88213", "AA#####"),
    ],
)
def test_one_in_the_wrong_column_shows_only_its_form(column, identifier, shown):
    found = episodes(400)
    found[7][column] = identifier
    steps = Steps(HEART_FAILURE, episodes=as_csv(found))
    assert rows(steps, "select column_name, value from rejected_rows") == [(column, shown)]


def test_one_in_the_hospital_column_is_no_unit_though_a_small_hospital_is():
    found = [row | {"hospital": f"00{ord(row['hospital'])}"} for row in episodes(400)]
    found[7]["hospital"], found[8]["hospital"] = "9434765919", "0099"
    steps = Steps(HEART_FAILURE, episodes=as_csv(found))
    assert rows(steps, "select unit from units where unit > '009'") == [("0099",)]
    assert rows(steps, "select message from data_quality where contains(message || unit, '9434765919')") == []


def test_one_of_the_hospitals_form_is_rejected_if_the_hospitals_input_lacks_it():
    found = [row | {"hospital": f"00{ord(row['hospital'])}"} for row in episodes(400)]
    found[7]["hospital"], found[8]["hospital"] = "0098", "0099"
    toml = HEART_FAILURE.replace("[inputs]", '[inputs]\nhospitals = "hospitals.csv"')
    steps = Steps(toml, episodes=as_csv(found), hospitals="hospital\n0099")
    assert rows(steps, "select episode_id, value from rejected_rows") == [(str(found[7]["episode_id"]), "####")]


def with_patients(count):
    return [row | {"patient_id": str(number)} for number, row in enumerate(episodes(count))]


@pytest.mark.parametrize(("identifier", "stays"), [("P7", 1), ("PT700005", 6)])
def test_a_hospital_that_is_its_row_s_patient_is_rejected(identifier, stays):
    found = with_patients(700)
    for row in found[:stays]:
        row["hospital"] = row["patient_id"] = identifier
    steps = Steps(HEART_FAILURE, episodes=as_csv(found))
    assert rows(steps, "select column_name, hospital from rejected_rows") == [("hospital", None)] * stays


def test_a_hospital_with_other_patients_is_real():
    found = [row | {"hospital": "7"} for row in with_patients(40)]
    for row in found[:3]:
        row["hospital"] = "10001"
    assert rows(Steps(HEART_FAILURE, episodes=as_csv(found)), "from rejected_rows") == []


def test_more_hospitals_than_patients_stop_the_build():
    found = [row | {"patient_id": row["hospital"], "hospital": f"P{n // 6}"} for n, row in enumerate(episodes(180))]
    with pytest.raises(VladdbError, match="has 30 different values and patient_id has only 3"):
        Steps(HEART_FAILURE, episodes=as_csv(found)).sql("from audit_swapped_columns")


def test_swapped_headers_stop_a_check_that_quotes_no_patient(tmp_path):
    found = [row | {"patient_id": row["hospital"], "hospital": f"PT{88200 + n}"} for n, row in enumerate(episodes(40))]
    done = attempt("check", write_project(tmp_path, HEART_FAILURE, episodes=as_csv(found)))
    assert "hospital looks like a patient's identifier" in done.stderr
    assert "PT882" not in done.stdout + done.stderr


def test_a_file_with_no_header_is_refused_without_quoting_its_first_row(tmp_path):
    text = as_csv([{"patient_id": f"PT{88213 + number}"} | row for number, row in enumerate(episodes(40))])
    refusal = attempt("build", write_project(tmp_path, HEART_FAILURE, episodes=text.partition("\n")[2])).stderr
    assert "header" in refusal and "88213" not in refusal


def test_a_cast_that_fails_in_a_mapping_does_not_quote_the_value(tmp_path):
    toml = HEART_FAILURE.replace('episodes = "episodes.csv"', 'episodes = "map.sql"\n[sources]\nraw = "raw.csv"')
    write_project(tmp_path, toml, raw=as_csv([row | {"age": "PT88213"} for row in episodes(40)]))
    (tmp_path / "map.sql").write_text("select * replace (age::integer as age) from raw")
    refusal = attempt("build", tmp_path).stderr
    assert "AA#####" in refusal and "88213" not in refusal
