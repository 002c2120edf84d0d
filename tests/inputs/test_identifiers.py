"""A patient's identifier reaches no table and no message, wherever it sits. All data is synthetic."""

import pytest
from helpers import attempt, rows, write_project
from step_helpers import Steps
from synthetic import HEART_FAILURE, as_csv, episodes


@pytest.mark.parametrize(
    ("column", "identifier", "shown"),
    [
        ("age", "123-45-6789", "###-##-####"),
        ("died", "\uff19\uff14\uff13\uff14\uff17", "#####"),
        ("died", "PT88213", "AA#####"),
        ("discharged", "943 476 5919", "### ### ####"),
        ("age", "9434765919", "##########"),
    ],
)
def test_one_in_the_wrong_column_shows_only_its_form(column, identifier, shown):
    found = episodes(400)
    found[7][column] = identifier
    steps = Steps(HEART_FAILURE, episodes=as_csv(found))
    assert rows(steps, "select column_name, value from rejected_rows") == [(column, shown)]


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
