"""Whatever vladdb.toml holds, it is either understood or refused in words."""

import copy
import json
import re
import tomllib
from datetime import date, datetime, time
from functools import reduce
from operator import getitem

import pytest
from helpers import command, write_project
from hypothesis import given, settings
from hypothesis import strategies as st

from vladdb import VladdbError
from vladdb.definitions.codes import parse_range
from vladdb.definitions.project import load, resolve
from vladdb.definitions.rows import as_rows

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=500)
FULL = """
label = "Every key"
max_rejected = 0.02
sources.raw = { path = "a.xlsx", encoding = "cp1252", date_format = "%d/%m/%Y", decimal = ",", sheet = "s" }
inputs = { episodes = "e.sql", deaths = { path = "d.duckdb", table = "t", complete_to = 2021-01-31 } }
baseline = { from = 2020-01-01, to = 2020-06-30 }
responses.level_1 = "Look."
[monitor]
enabled = true
from = 2020-07-01
to = 2020-12-31
unit = "ward"
reset = "half"
head_start = 0.5
restart = [2020-10-01]
provisional_months = 1
sensitivity = true
limits = [
    { odds_ratio = 1.3, h = 2.8 },
    { odds_ratio = 0.7, run_length = 5000 },
    { odds_ratio = 2, false_alarm = { probability = 0.05, months = 12 } },
]
[indicators.stroke]
extends = "stroke_mortality"
baseline.rolling_months = 12
cohort = { age = [18, 110], first_in_years = 5, min_unit_cases = 50 }
risk = { numeric = ["score"], charlson = true, look_back_years = 5, select = "backward" }
[indicators.stroke.profile]
unit_types = ["hospital", "ward"]
patient.sex = "male"
context.ward_volume = "low"
method = "mcmc"
thresholds.icc = 0.1
[indicators.later]
extends = "stroke"
outcome = { kind = "death_within", days = 30, from = "admission" }
[indicators.own]
title = "Own"
outcome = { kind = "diagnosis", codes = ["T81"] }
risk.expected = "risk"
"""


def places(value, place=()):
    """The path to each value, table and list."""
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []
    return [found for key, item in items for found in [(*place, key), *places(item, (*place, key))]]


WRITTEN = tomllib.loads(FULL)
PLACES = places(WRITTEN)
KEYS = sorted({key for place in PLACES for key in place if isinstance(key, str)})
ODD = [
    "",
    " ",
    "\0",
    "é",
    "age",
    "intercept",
    "I21",
    "utf-16",
    "idna",
    "hex",
    "2020-13-01",
    True,
    False,
    0,
    -1,
    10**400,
]
ODD += [0.5, 1e308, float("nan"), float("inf"), date.min, date.max, datetime(2020, 1, 1), time(1), [], {}, [[]], [{}]]
TEXT = st.sampled_from(KEYS) | st.text(max_size=5)
VALUES = st.recursive(
    st.sampled_from(ODD + [reduce(getitem, place, WRITTEN) for place in PLACES]) | TEXT | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=4,
)


def understood(written):
    """Whether the definitions become rows. Any failure but a VladdbError that names the file is raised."""
    try:
        project, indicators = resolve(written)
    except VladdbError as error:
        assert error.problems
        assert all(problem.startswith("vladdb.toml: ") for problem in error.problems)
        return False
    return len(as_rows(project, indicators)["indicator_definitions"]) == len(indicators)


def changed(place, value, key=None):
    """FULL with one value replaced, or with `key` set beside it."""
    written = copy.deepcopy(WRITTEN)
    parent = reduce(getitem, place[:-1], written)
    parent[key if key is not None and isinstance(parent, dict) else place[-1]] = value
    return written


def test_every_key_together_is_understood():
    assert understood(WRITTEN)


@pytest.mark.parametrize("value", ODD, ids=lambda value: ascii(value)[:20])
def test_odd_value_in_every_place_gives_no_traceback(value):
    assert not all([understood(changed(place, value)) for place in PLACES])


@SEEDED
@given(st.sampled_from(PLACES), VALUES, st.none() | TEXT)
def test_any_key_and_value_give_no_traceback(place, value, key):
    written = changed(place, value, key)
    before = repr(written)
    understood(written)
    assert repr(written) == before


@settings(SEEDED, max_examples=200)
@given(
    st.integers(0, len(FULL)),
    st.integers(0, 9),
    st.binary(max_size=3) | st.text("[]{}=.,\"'\n#0", max_size=3).map(str.encode),
)
def test_damaged_file_gives_no_traceback(tmp_path_factory, start, length, typed):
    folder = tmp_path_factory.getbasetemp()
    (folder / "vladdb.toml").write_bytes(FULL[:start].encode() + typed + FULL[start + length :].encode())
    try:
        assert load(folder).indicators
    except VladdbError as error:
        assert str(error).startswith("vladdb.toml: ")


CODE = st.from_regex(r"[A-Ca-c][0-9]{0,2}(\.?[0-9X])?[* ]?", fullmatch=True)


@SEEDED
@given(st.text() | st.text("IJi0129.-\u2013 *X\u0131\u0663", max_size=9) | st.lists(CODE, max_size=3).map("-".join))
def test_code_range_matches_something_or_is_refused_with_a_sound_suggestion(text):
    try:
        first, last = parse_range(text)
    except ValueError as error:
        assert str(error).startswith(f'"{text}" ')
        if meant := re.search(r'Did you mean "(.*)"\?$', str(error)):
            parse_range(meant[1])
    else:
        assert re.fullmatch("[A-Z][0-9A-Z]*-[A-Z][0-9A-Z]*", f"{first}-{last}")
        assert first[: len(last)] <= last
        assert parse_range(f"{first}-{last}") == (first, last)


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("i21.0", ("I210", "I210")),
        ("G30 \u2013 G31.1", ("G30", "G311")),
        ("I50.0*", ("I500", "I500")),
        ("I10X", ("I10", "I10")),
        ("I21.x", ("I21", "I21")),
        ("I60.x-I69.x", ("I60", "I69")),
        ("T36.0X1", ("T360X1", "T360X1")),
        ("C", ("C", "C")),
        ("X", ("X", "X")),
    ],
)
def test_code_range_spellings(text, ends):
    assert parse_range(text) == ends


def test_column_and_level_match_however_accents_and_spaces_are_stored():
    _, indicators = resolve(
        changed(("indicators", "own", "risk"), {"categorical": {"Regia\u0303o": "Sa\u0303o\u00a0Paulo"}})
    )
    assert indicators["own"].risk.categorical == {"região": "São Paulo"}


START = '[inputs]\nepisodes = "e.csv"\n[indicators.x]\nextends = "stroke_mortality"\n'
# The line that is wrong, and the key, value and remedy that the message gives.
MISTAKES = [
    ("cohort.ages = [30, 89]", "cohort.ages", "[30, 89]", 'Did you mean "age"?'),
    ("cohort.age = [89, 30]", "cohort.age", "[89, 30]", "Write the lowest and the highest"),
    ('cohort.principal_diagnosis = "I21"', "cohort.principal_diagnosis", '"I21"', "square brackets"),
    ('cohort.principal_diagnosis = ["410"]', "cohort.principal_diagnosis", '"410"', 'such as "I21.0"'),
    ('cohort.principal_diagnosis = ["I21, I22"]', "cohort.principal_diagnosis", '"I21, I22"', "one to a string"),
    ('cohort.principal_diagnosis = ["I21 I22"]', "cohort.principal_diagnosis", '"I21 I22"', "one to a string"),
    ('cohort.principal_diagnosis = [""]', "cohort.principal_diagnosis", '""', "Write a code"),
    ('risk.comorbidities.chest = ["J9-J22"]', "risk.comorbidities.chest", '"J9-J22"', 'Did you mean "J09-J22"?'),
    ("risk.comorbidities.chest = []", "risk.comorbidities.chest", "[]", "Add an entry"),
    ("risk.comorbidities.dementai = false", "risk.comorbidities.dementai", "false", "inherit"),
    ('risk.age_reference = "65"', "risk.age_reference", '"65"', "without quotes"),
    ("risk.age_reference = 66", "risk", "age_reference = 66", "Choose from [30, "),
    ('outcome.kind = "death"', "outcome.kind", '"death"', "'in_hospital_death'"),
    ('outcome.kind = "death_within"', "outcome", '"death_within"', "needs `days`"),
    ('baseline = { from = "01/07/2020", to = 2021-06-30 }', "baseline.from", '"01/07/2020"', "Write it as 2020-12-31"),
    ("baseline = { from = 2021-07-01, to = 2021-06-30 }", "baseline", "2021-07-01", "Swap them"),
    ("monitor.limits = [{ odds_ratio = 1, h = 3 }]", "monitor.limits", "odds_ratio = 1", "such as 1.5"),
    ("monitor.limits = [{ odds_ratio = 2, h = -3 }]", "monitor.limits.h", "-3", "greater than 0"),
    ("monitor.limits = [{ odds_ratio = 2, hh = 3 }]", "monitor.limits.hh", "3", 'Did you mean "h"?'),
    ("monitor.head_start = 50", "monitor.head_start", "50", "less than 1"),
    ('monitor.enabled = "no"', "monitor.enabled", '"no"', "true or false"),
]


def problems(folder, text):
    with pytest.raises(VladdbError) as error:
        load(write_project(folder, text))
    return error.value.problems


@pytest.mark.parametrize(("line", "key", "value", "remedy"), MISTAKES)
def test_mistake_is_told_with_its_file_key_value_and_remedy(tmp_path, line, key, value, remedy):
    (problem,) = problems(tmp_path, START + line)
    assert problem.startswith(f"vladdb.toml: indicators.x.{key}: ")
    assert value in problem
    assert remedy in problem


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (START.replace("stroke_", "strok_"), 'extends: "strok_mortality" is not an indicator. Did you mean "stroke_'),
        (START.replace("stroke_mortality", "x"), 'extends: "x" leads back to x'),
        (START.replace("episodes", "episode"), 'inputs.episode: is not a key here (its value is "e.csv"). Did you'),
        (START.replace('"e.csv"', '{ path = "e.csv", encoding = "ansii" }'), 'encoding: "ansii" is not an encoding'),
        (START.replace("e.csv", "C:\\data\\e.csv"), "line 2, column 17). Text needs straight quotes, paths need"),
        (START + "title = " + "1" * 5000, "is not valid TOML"),
        (START + "title = " + "[" * 5000, "is nested too deeply"),
        (START + "title." + "a." * 2000 + "a = 1", "vladdb.toml: "),
        (START + f"risk.numeric = {json.dumps([f'n{number}' for number in range(500)])}", "past the limit of 500"),
        ("", 'inputs: is missing. Add an [inputs] table with episodes = "episodes.csv"'),
    ],
    ids=range(10),
)
def test_mistake_in_the_whole_file(tmp_path, text, words):
    assert words in "\n".join(problems(tmp_path, text))


@pytest.mark.parametrize("name", ["check", "build"])
def test_command_lists_every_mistake_and_exits_1(tmp_path, name):
    text = f'max_rejected = 5\n{START}cohort.ages = [30, 89]\nrisk.comorbidities.chest = ["J9-J22"]'
    done = command(name, write_project(tmp_path, text))
    assert done.returncode == 1
    assert done.stderr.splitlines() == [
        "vladdb.toml: max_rejected: 5 will not do: it should be less than or equal to 1.",
        'vladdb.toml: indicators.x.cohort.ages: is not a key here (its value is [30, 89]). Did you mean "age"?',
        'vladdb.toml: indicators.x.risk.comorbidities.chest: "J9-J22" runs backwards and matches no code. '
        'Did you mean "J09-J22"?',
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["vladdb.toml"]


def test_file_that_cannot_be_opened(tmp_path):
    (tmp_path / "vladdb.toml").mkdir()
    with pytest.raises(VladdbError, match=r"vladdb\.toml: cannot be read"):
        load(tmp_path)
