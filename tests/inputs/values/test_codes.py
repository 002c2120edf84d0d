"""Codes and identifiers keep their meaning through a whole build, and faults met in other tools stay away."""

import math
from itertools import count

import pytest
from helpers import build_project, rows
from step_helpers import Steps

CODED = """
[inputs]
episodes = "episodes.csv"
[indicators.x]
cohort.principal_diagnosis = ["I21.0", "I64", "I50"]
outcome.kind = "in_hospital_death"
[indicators.x.risk.comorbidities]
hypertension = ["I10"]
diabetes = ["E10-E14"]
renal = ["E11.2", "M99-N18"]
"""
PRINCIPAL = ["I210", "i21.0", "I64 ", "I64X", "I50.0*", " I50.0\u2020"]
# The spellings of each set of comorbidities. Each spelling gets ten episodes, of which so many die.
SPELLINGS = {
    "none": (1, ["", " ", "0000", "NA", "null", "\\N", ";;", "-", "Z99;;0000"]),
    "hypertension": (2, ["I10", "i10 ", "I10X", "I10.X", "I10;I10;i10x", ";I10;", "Z99 I10", "Z99|0000|I10"]),
    "diabetes": (3, ["E119", "e11.9", "E11.9+", "E10;E14", "E11 9"]),
    "renal": (4, ["N18", "N18.5*"]),
    "diabetes and renal": (6, ["E112", "E11.2\u2020", "E119,N185"]),
}
IDENTIFIERS = ["007", "7", "7.0", "1E2", "100", "NA"]


@pytest.fixture(scope="module")
def coded(tmp_path_factory):
    lines = ["episode_id,hospital,discharged,principal_diagnosis,secondary_diagnoses,died"]
    serial = count()
    for meaning, (deaths, spellings) in SPELLINGS.items():
        for spelling in spellings:
            for place in range(10):
                row = f'H,2020-03-05,{PRINCIPAL[place % len(PRINCIPAL)]},"{spelling}",{place < deaths}'
                lines.append(f"{meaning}:{next(serial)},{row}")
    lines += [f"{name},{name},2020-03-05,I64,,0" for name in IDENTIFIERS]
    lines += [f"other {code},H,2020-03-05,{code},I210,0" for code in ["", "0000", "I21", "I21.1", "I6", "410"]]
    return build_project(tmp_path_factory.mktemp("coded"), CODED, episodes="\n".join(lines))


@pytest.fixture(scope="module")
def logits(coded):
    """The distinct log odds that the episodes with each set of comorbidities were given."""
    query = """select split_part(episode_id, ':', 1), list(distinct ln(expected / (1 - expected)))
        from vlad where unit = 'H' group by all"""
    return dict(rows(coded, query))


@pytest.fixture(scope="module")
def estimates(coded):
    return dict(rows(coded, "select term, estimate from coefficients"))


def test_cohort_has_every_spelling_of_its_codes_and_no_other_code(coded):
    query = "select count(*), count_if(episode_id like 'other%') from vlad where unit = 'H'"
    assert rows(coded, query) == [(10 * sum(len(spellings) for _, spellings in SPELLINGS.values()), 0)]


def test_identifiers_stay_as_written(coded):
    found = rows(coded, "select unit, episode_id from vlad where unit <> 'H'")
    assert sorted(found) == sorted((name, name) for name in IDENTIFIERS)


@pytest.mark.parametrize("group", ["hypertension", "diabetes", "renal"])
def test_every_spelling_or_repeat_of_a_code_counts_once(logits, estimates, group):
    assert estimates[group] > 0.5
    assert logits[group] == [pytest.approx(estimates["intercept"] + estimates[group])]


def test_empty_code_switches_on_no_comorbidity(logits, estimates):
    assert logits["none"] == [pytest.approx(estimates["intercept"])]


def test_code_in_two_groups_counts_in_both(logits, estimates):
    both = estimates["intercept"] + estimates["diabetes"] + estimates["renal"]
    assert logits["diabetes and renal"] == [pytest.approx(both)]


CHARTED = """
[inputs]
episodes = "episodes.csv"
[monitor]
limits = [{ odds_ratio = 2, h = 2 }, { odds_ratio = 0.5, h = 1 }]
[indicators.x]
outcome.kind = "in_hospital_death"
risk.expected = "risk"
"""
OUTCOMES = [0, 1, 1, 0, 1, 1, 1] + [0] * 25
LAST_ROWS = {"whole": None, "no outcome": ",0.2", "no risk": "1,"}


@pytest.fixture(scope="module")
def charted():
    """Three units with the same cases, two to a date. Two of the units end on a row with an empty value."""
    lines = ["episode_id,hospital,discharged,died,risk"]
    for unit, last in LAST_ROWS.items():
        lines += [f"{unit} {n:02},{unit},2020-03-{n // 2 + 1:02},{died},0.2" for n, died in enumerate(OUTCOMES)]
        lines += [f"{unit} last,{unit},2020-03-31,{last}"] if last else []
    return Steps(CHARTED, episodes="\n".join(lines))


def test_two_cases_on_one_date_are_two_points(charted):
    found = rows(charted, "select day(discharged), observed, vlad from vlad where unit = 'whole' order by case_number")
    assert len(found) == len(OUTCOMES)
    assert found[2:6] == [
        (2, 1, pytest.approx(-1.4)),
        (2, 0, pytest.approx(-1.2)),
        (3, 1, pytest.approx(-2.0)),
        (3, 1, pytest.approx(-2.8)),
    ]


def test_empty_last_value_changes_no_earlier_signal(charted):
    # Five deaths and one survivor are needed to reach h = 2, and then so many survivors to reach h = 1.
    better = len(OUTCOMES) - 25 + math.ceil(1 / -math.log(0.9))
    for unit in LAST_ROWS:
        query = "select case_number, direction from signals where unit = ? order by case_number"
        assert rows(charted, query, [unit]) == [(7, "worse"), (better, "better"), (better + 10, "better")]
    assert rows(charted, "select episode_id, rule from exclusions order by all") == [
        ("no outcome last", "died is empty"),
        ("no risk last", "risk is empty"),
    ]


def test_signals_are_exactly_where_the_curve_meets_a_limit(charted):
    met = """select unit, case_number, direction from vlad inner join vlad_limits using (indicator, unit, case_number)
        where if(direction = 'worse', vlad <= limit_value, vlad >= limit_value) order by all"""
    signals = rows(charted, "select unit, case_number, direction from signals order by all")
    assert {direction for _, _, direction in signals} == {"worse", "better"}
    assert rows(charted, met) == signals
