"""A row that cannot be used is listed and counted, and too many of them stop the build."""

import pytest
from helpers import attempt, rows, write_project

import vladdb
from vladdb import VladdbError
from vladdb.commands.check import checked
from vladdb.engine.runner import insert, run, workspace

PROJECT = """
[inputs]
episodes = "episodes.csv"
[indicators.ami]
cohort = { principal_diagnosis = ["I21"], age = [30, 89] }
outcome.kind = "in_hospital_death"
risk.expected = "risk"
"""
SOUND = {
    "episode_id": "",
    "hospital": "H",
    "admitted": "2020-03-01",
    "discharged": "2020-03-05",
    "age": "70",
    "principal_diagnosis": "I21",
    "died": "0",
    "risk": "0.1",
}
HEADER = ",".join(SOUND) + "\n"


def line(episode_id, **changes):
    return ",".join((SOUND | {"episode_id": str(episode_id)} | changes).values()) + "\n"


def sound(count):
    return HEADER + "".join(line(number, died=str(int(number % 10 == 0))) for number in range(count))


# For each episode: what is wrong with it, and the column, value and reason that rejected_rows gives.
FAULTS = {
    "unreadable": ({"died": "maybe"}, ("died", "maybe", "is not yes or no")),
    "no such day": ({"discharged": "2020-02-30"}, ("discharged", "2020-02-30", "is not a date")),
    "no discharge": ({"discharged": "NULL"}, ("discharged", None, "is empty")),
    "backwards": ({"discharged": "2020-02-29"}, ("discharged", "2020-02-29", "is before the admission")),
    "infant": ({"age": "7001"}, ("age", "####", "is not an age in years")),
    "negative": ({"age": "-1"}, ("age", "-1", "is not an age in years")),
    "masked": ({"age": "> 89"}, ("age", "> 89", "is not a number")),
    "early": ({"admitted": "1801-01-01"}, ("admitted", "1801-01-01", "is a placeholder")),
    "zero day": ({"admitted": "1900-01-01"}, ("admitted", "1900-01-01", "is a placeholder")),
    "open": ({"discharged": "9999-12-31"}, ("discharged", "9999-12-31", "says still in hospital")),
    "mistyped year": ({"discharged": "2202-03-05"}, ("discharged", "2202-03-05", "is in the future")),
    "percent": ({"risk": "12.5"}, ("risk", "12.5", "is not a risk from 0 to 1")),
    "below zero": ({"risk": "-0.1"}, ("risk", "-0.1", "is not a risk from 0 to 1")),
    "in no cohort": ({"age": "7001", "principal_diagnosis": "J18"}, ("age", "####", "is not an age in years")),
}
OTHERS = (
    line("")
    + line("twice") * 2
    + line("differs", died="0")
    + line("differs", died="1")
    + line("too young", age="20")
    + line("other disease", principal_diagnosis="J18")
)


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    """A built project's folder and what the build printed. The faults are in the second of two files."""
    folder = write_project(
        tmp_path_factory.mktemp("faulty"),
        "max_rejected = 0.5" + PROJECT.replace("episodes.csv", "*.csv"),
        first=sound(100),
        second=HEADER + "".join(line(name, **changes) for name, (changes, _) in FAULTS.items()) + OTHERS,
    )
    done = attempt("build", folder)
    assert done.returncode == 0, done.stderr
    with vladdb.open(folder) as results:
        yield results, done.stdout


@pytest.mark.parametrize("episode", FAULTS)
def test_rejected_row_has_its_file_column_value_and_reason(faulty, episode):
    query = "select file, column_name, value, reason from rejected_rows where episode_id = ?"
    ((file, column, value, reason),) = rows(faulty[0], query, [episode])
    *expected, words = FAULTS[episode][1]
    assert [file, column, value] == ["second.csv", *expected]
    assert reason.startswith(words)


def test_first_of_identical_copies_is_kept_and_copies_that_differ_all_go(faulty):
    assert rows(faulty[0], "select value, reason from rejected_rows where column_name = 'episode_id' order by all") == [
        ("differs", "is repeated, on rows that differ"),
        ("differs", "is repeated, on rows that differ"),
        ("twice", "is repeated; the first copy is kept"),
        (None, "is empty"),
    ]
    assert rows(faulty[0], "select episode_id from vlad where not regexp_full_match(episode_id, '\\d+')") == [
        ("twice",)
    ]


def test_every_row_is_used_excluded_or_rejected(faulty):
    results, printed = faulty
    assert rows(results, "from row_counts") == [("episodes", 121, 101, 2, 18)]
    assert rows(results, "select count(*) from rejected_rows") == [(18,)]
    assert "Read 121 episodes: 101 in a cohort, 2 in none, 18 rejected (see rejected_rows)." in printed


def test_audit_catches_a_lost_row(tmp_path):
    counts = {"input": "episodes", "rows_read": 10, "rows_used": 7, "rows_excluded": 1, "rows_rejected": 1}
    with workspace(tmp_path) as connection:
        connection.execute("""
            create table row_counts (input text, rows_read int, rows_used int, rows_excluded int, rows_rejected int);
            create table cohort_flow (indicator text, step int, remaining int);
            create table defined_indicators (indicator text, cases int)""")
        insert(connection, {"row_counts": [counts]})
        with pytest.raises(VladdbError, match="10 read, 7 used, 1 excluded and 1 rejected"):
            run(connection, ["audit_row_balance"])


def counts(folder):
    with checked(folder) as results:
        return rows(results, "select input, rows_read, rows_rejected from row_counts")


def test_one_percent_may_be_rejected_and_no_more(tmp_path):
    bad = line("x", age="7001")
    assert counts(write_project(tmp_path, PROJECT, episodes=sound(99) + bad)) == [("episodes", 100, 1)]
    done = attempt("build", write_project(tmp_path, PROJECT, episodes=sound(98) + bad))
    assert done.returncode == 1
    assert "1 of the 99 rows of episodes cannot be used (1.01%), and max_rejected allows 1%" in done.stderr
    assert 'age is not an age in years, from 0 to 125, such as "####" (episode x) in episodes.csv' in done.stderr
    assert not (tmp_path / "build").exists()


def test_max_rejected_of_zero_allows_none(tmp_path):
    write_project(tmp_path, "max_rejected = 0" + PROJECT, episodes=sound(999) + line("x", died="?"))
    with pytest.raises(VladdbError, match="1 of the 1,000 rows"):
        counts(tmp_path)


def test_rows_of_the_other_inputs_are_rejected_too(tmp_path):
    names = "".join(f'{name} = "{name}.csv"\n' for name in ("diagnoses", "deaths", "hospitals"))
    write_project(
        tmp_path,
        "max_rejected = 1" + PROJECT.replace("[inputs]\n", f"[inputs]\n{names}"),
        episodes=sound(20),
        diagnoses="episode_id,code,present_on_admission\n1,E11,Y\n2,E11,perhaps\n,E11,Y\n",
        deaths="patient_id,died_on\n1,2020-04-01\n2,1801-01-01\n3,\n",
        hospitals="hospital,name\nH,Here\n,Nowhere\n",
    )
    with checked(tmp_path) as results:
        assert rows(results, "select file, column_name, value from rejected_rows order by all") == [
            ("deaths.csv", "died_on", "1801-01-01"),
            ("deaths.csv", "died_on", None),
            ("diagnoses.csv", "episode_id", None),
            ("diagnoses.csv", "present_on_admission", "perhaps"),
            ("hospitals.csv", "hospital", None),
        ]
        assert rows(results, "from row_counts")[1:] == [
            ("deaths", 3, 1, 0, 2),
            ("diagnoses", 3, 1, 0, 2),
            ("hospitals", 2, 1, 0, 1),
        ]


@pytest.mark.parametrize(
    ("last", "words"),
    [
        ("x,H\n", "episodes.csv: line 5002 has 2 values where the header has 8"),
        (line("x", hospital='"H') + line("y"), "episodes.csv: line 5002 has a quote that is not closed"),
    ],
    ids=["ragged row", "unclosed quote"],
)
def test_broken_line_stops_the_build(tmp_path, last, words):
    done = attempt("build", write_project(tmp_path, "max_rejected = 1" + PROJECT, episodes=sound(5000) + last))
    assert (done.returncode, done.stderr[: len(words)]) == (1, words)
    assert not (tmp_path / "build").exists()


def test_header_alone_is_refused(tmp_path):
    with pytest.raises(VladdbError, match="The episodes input has no rows"):
        counts(write_project(tmp_path, PROJECT, episodes=HEADER))
