"""Procedures, `where`, excluded diagnoses and dates, and flags from the hospitals input."""

import pytest
from cohort_helpers import built
from helpers import rows
from step_helpers import Steps, part

from vladdb import VladdbError
from vladdb.definitions.codes import parse_procedures

DEATH = 'outcome.kind = "in_hospital_death"\n'
HOSPITALS = 'inputs.hospitals = "hospitals.csv"'


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("w37.1", ("W371", "W371")),
        ("W37 - W38.1", ("W37", "W381")),
        ("040601092-040601095", ("040601092", "040601095")),
        ("38497-00", ("3849700", "3849700")),
        ("5-820.0", ("58200", "58200")),
        ("38497-00-38497-03", ("3849700", "3849703")),
    ],
)
def test_a_hyphen_makes_a_range_only_between_like_codes(text, ends):
    assert parse_procedures(text) == ends


@pytest.mark.parametrize("text", ["", "W39-W37", "W37, W38", "W37-"])
def test_a_procedure_that_would_match_nothing_is_refused(text):
    with pytest.raises(ValueError, match=f'"{text}"'):
        parse_procedures(text)


def test_a_procedure_in_any_position_and_form_selects_an_episode():
    results = built(
        DEATH + 'cohort = { principal_diagnosis = ["S72"], procedures = ["W37-W38", "0408", "38497-00"] }',
        """
        episode_id,hospital,discharged,died,principal_diagnosis,procedures,procedure_1,procedure_2,want
        first,A,2020-01-05,1,S72.0,w37.1,,,1
        listed,A,2020-01-05,0,S72.0,Z94.2; W38.9 W37,,,0
        numbered,A,2020-01-05,0,S72.0,,Z94,0408040050,0
        hyphen,A,2020-01-05,0,S72.0,38497-00,,,0
        past the range,A,2020-01-05,0,S72.0,W39,,,
        lost its zero,A,2020-01-05,0,S72.0,408040050,,,
        none,A,2020-01-05,0,S72.0,,,,
        other diagnosis,A,2020-01-05,0,M16,W37,,,
        """,
    )
    assert rows(results, "select rule, excluded, remaining from cohort_flow where step < 3 order by step") == [
        ("all episodes", 0, 8),
        ("principal diagnosis not in S72", 1, 7),
        ("no procedure in W37-W38, 0408, 38497-00", 3, 4),
    ]


def test_excluded_diagnoses_count_in_any_position_and_excluded_dates_include_their_ends():
    dates, codes = "discharged from 2020-04-01 to 2020-07-31", "has a diagnosis in Z51.5"
    built(
        DEATH + 'cohort = { exclude_diagnoses = ["Z51.5"], exclude_dates = [[2020-04-01, 2020-07-31]] }',
        f"""
        episode_id,hospital,discharged,died,principal_diagnosis,secondary_diagnoses,want
        day before,A,2020-03-31,1,I21,Z51.1,1
        first day,A,2020-04-01,0,Z51.5,,{dates}
        last day,A,2020-07-31,0,I21,,{dates}
        principal,A,2020-08-01,0,Z51.5,,{codes}
        secondary,A,2020-08-01,0,I21,I10;z515,{codes}
        """,
    )


def test_where_and_flags_see_the_hospitals_input():
    results = built(
        DEATH + 'cohort.where = { sex = ["F"], ward = ["1", "B/2"], kind = ["public", "Publik", "unknown"] }\n'
        'cohort.exclude = ["hospice"]',
        """
        episode_id,hospital,ward,discharged,died,sex,want
        kept,A,1,2020-01-05,1,2,1
        male,A,1,2020-01-05,0,M,sex is not female
        no sex,A,1,2020-01-05,0,,sex is empty
        other ward,A,2,2020-01-05,0,F,ward is not 1 or B/2
        unknown kind,B,2,2020-01-05,0,F,0
        private,C,1,2020-01-05,0,F,kind is not public or Publik or unknown
        in a hospice,D,1,2020-01-05,0,F,marked as hospice
        not listed,E,1,2020-01-05,0,F,hospice is empty
        """,
        HOSPITALS,
        hospitals="hospital,kind,hospice\nA,public,N\nB,,no\nC,private,0\nD,public,Y",
    )
    ((message,),) = rows(results, f"select message from {part('input_checks', 'unmatched_value')}")
    assert '"Publik" as their kind' in message


def test_an_unreadable_flag_of_a_hospital_is_named():
    with pytest.raises(VladdbError, match='hospital "A" is listed with hospice "perhaps", which is not yes or no'):
        Steps(
            f'inputs.episodes = "episodes.csv"\n{HOSPITALS}\n[indicators.x]\n{DEATH}cohort.exclude = ["hospice"]',
            episodes="episode_id,hospital,discharged,died\n1,A,2020-01-05,0",
            hospitals="hospital,hospice\nA,perhaps",
        )


RETURNS = """
    episode_id,patient_id,hospital,admitted,discharged,principal_diagnosis,died,emergency,transfer_in,transfer_out,want
    back that day,1,A,2020-02-20,2020-03-01,I50,0,1,0,0,{0}
    1b,1,A,2020-03-01,2020-03-12,J18,0,1,0,0,
    sent on,2,A,2020-02-20,2020-03-01,I50,0,1,0,1,0
    2b,2,B,2020-03-01,2020-03-12,J18,0,1,0,0,
    taken in,3,A,2020-02-20,2020-03-01,I50,0,1,0,0,0
    3b,3,B,2020-03-01,2020-03-12,J18,0,1,1,0,
    planned,4,A,2020-02-20,2020-03-01,I50,0,1,0,0,0
    4b,4,B,2020-03-01,2020-03-12,Z50,0,0,0,0,
    back and died,5,A,2020-02-20,2020-03-01,I50,0,1,0,0,{1}
    5b,5,A,2020-03-01,2020-03-01,J18,1,1,0,0,
    the end,6,A,2020-06-01,2020-06-30,J18,0,1,0,0,
    """


@pytest.mark.parametrize(("key", "wanted"), [("true", (1, 1)), ("false", (0, '"died, so not at risk"'))])
def test_a_return_on_the_day_of_discharge_counts_if_asked_and_no_transfer(key, wanted):
    outcome = f'outcome = {{ kind = "readmission", days = 30, same_day_return = {key} }}'
    built(f'cohort.principal_diagnosis = ["I50"]\n{outcome}', RETURNS.format(*wanted))


def test_a_procedure_that_is_not_found_is_named():
    results = built(
        DEATH + 'cohort.procedures = ["0408040050", "9999"]',
        """
        episode_id,hospital,discharged,died,procedures,want
        kept,A,2020-01-05,1,0SR9019/0408040050,1
        """,
    )
    ((message,),) = rows(results, f"select message from {part('input_checks', 'unmatched_value')}")
    assert "procedure 9999 should" in message


def test_procedure_codes_that_lost_a_zero_stop_the_build():
    results = Steps(
        f'inputs.episodes = "episodes.csv"\n[indicators.x]\n{DEATH}cohort.procedures = ["0408040050"]',
        episodes="episode_id,hospital,discharged,died,procedures\n1,A,2020-01-05,0,0408040050\n2,B,2020-01-05,0,408040050",
    )
    with pytest.raises(VladdbError, match="lost their leading zero, such as 408040050"):
        results.sql("from audit_procedure_zeros")
