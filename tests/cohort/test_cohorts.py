"""Cohort rules and outcomes at their edges. Each row's `want` is its outcome, or the rule that excludes it."""

import pytest
from cohort_helpers import built
from helpers import rows
from step_helpers import part


def test_an_episode_is_excluded_by_the_first_rule_that_it_fails():
    results = built(
        """
        outcome = { kind = "in_hospital_death" }
        monitor.to = 2020-12-31
        [indicators.x.cohort]
        principal_diagnosis = ["I21", "I22"]
        age = [30, 89]
        stay_days = [0, 30]
        min_stay_if_survived = 4
        require = ["acute"]
        exclude = ["transfer_out"]
        """,
        """
        episode_id,hospital,admitted,discharged,age,principal_diagnosis,died,acute,transfer_out,want
        other code,A,2020-01-01,2020-01-05,20,I20.0,0,1,0,
        late,A,2021-01-01,2021-01-05,20,I21.0,0,1,0,discharged outside the period
        age 29,A,2020-01-01,2020-01-05,29,I21.0,0,0,1,age outside 30-89
        age 30,A,2020-01-01,2020-01-05,30,I21.0,0,1,0,0
        age 89.9,A,2020-01-01,2020-01-05,89.9,I22,1,1,,1
        age 90,A,2020-01-01,2020-01-05,90,I21.0,0,1,0,age outside 30-89
        no age,A,2020-01-01,2020-01-05,,I21.0,0,1,0,age is empty
        not acute,A,2020-01-01,2020-03-05,50,I21.0,0,,1,not an acute admission
        sent on,A,2020-01-01,2020-03-05,50,I21.0,0,1,1,transferred out
        30 days,A,2020-01-01,2020-01-31,50,I21.0,0,1,0,0
        31 days,A,2020-01-01,2020-02-01,50,I21.0,1,1,0,stay outside 0-30 days
        3 days,A,2020-01-01,2020-01-04,50,I21.0,0,1,0,survived with a stay under 4 days
        4 dates,A,2020-01-01 23:00,2020-01-05 01:00,50,I21.0,0,1,0,0
        died at once,A,2020-01-01,2020-01-01,50,I21.0,1,1,0,1
        unknown fate,A,2020-01-01,2020-01-09,50,I21.0,,1,0,died is empty
        no admission,A,,2020-01-09,50,I21.0,0,1,0,admitted is empty
        """,
    )
    flow = rows(results, "select excluded, remaining from cohort_flow order by step")
    assert [remaining for _, remaining in flow] == [
        16 - sum(row[0] for row in flow[:n]) for n in range(1, len(flow) + 1)
    ]
    assert flow[-1][1] == 5


DEATHS = 'inputs.deaths = { path = "deaths.csv", complete_to = 2020-06-30 }'


def test_death_within_30_days_of_discharge():
    built(
        'cohort.principal_diagnosis = ["I50"]\noutcome = { kind = "death_within", days = 30, from = "discharge" }',
        """
        episode_id,patient_id,hospital,admitted,discharged,principal_diagnosis,died,want
        day 30,1,A,2020-02-20,2020-03-01,I50,0,1
        day 31,2,A,2020-02-20,2020-03-01,I50,0,0
        in hospital,3,A,2020-02-20,2020-03-01,I50,1,1
        in another hospital,4,A,2020-02-20,2020-03-01,I50,0,1
        that hospital,4,B,2020-03-10,2020-03-20,C34,1,
        dead before,5,A,2020-02-20,2020-03-01,I50,0,death recorded before admission
        last day covered,6,A,2020-05-20,2020-05-31,I50,0,0
        window open,7,A,2020-05-20,2020-06-01,I50,0,follow-up runs past the end of the deaths data
        died in open window,8,A,2020-05-20,2020-06-01,I50,0,follow-up runs past the end of the deaths data
        leading zero,01,A,2020-02-20,2020-03-01,I50,0,0
        no patient,,A,2020-02-20,2020-03-01,I50,0,patient_id is empty
        """,
        DEATHS,
        deaths="patient_id,died_on\n1,2020-03-31\n2,2020-04-01\n5,2020-02-19\n8,2020-06-02",
    )


def test_death_within_30_days_of_admission():
    built(
        'outcome = { kind = "death_within", days = 30, from = "admission" }',
        """
        episode_id,patient_id,hospital,admitted,discharged,died,want
        day 30,1,A,2020-03-01,2020-03-10,0,1
        day 31,2,A,2020-03-01,2020-03-10,0,0
        in hospital on day 31,3,A,2020-03-01,2020-04-01,1,0
        last day covered,4,A,2020-05-31,2020-06-20,0,0
        """,
        DEATHS,
        deaths="patient_id,died_on\n1,2020-03-31\n2,2020-04-01",
    )


def test_first_admission_in_five_years_and_a_minimum_per_hospital():
    results = built(
        """
        cohort = { principal_diagnosis = ["I50"], first_in_years = 5, min_unit_cases = 3 }
        outcome = { kind = "in_hospital_death" }
        """,
        """
        episode_id,patient_id,hospital,admitted,discharged,principal_diagnosis,secondary_diagnoses,died,want
        a,1,B,2015-03-01,2015-03-10,J18,I50.9,0,
        exactly five years,1,A,2020-03-10,2020-03-15,I50,,0,had the diagnosis in the previous 5 years
        b,2,B,2015-03-01,2015-03-09,J18,I50.9,0,
        and a day,2,A,2020-03-10,2020-03-15,I50,,0,0
        same-day stay,3,A,2020-03-10,2020-03-10,I50,,0,0
        back that day,3,A,2020-03-10,2020-03-12,I50,,0,had the diagnosis in the previous 5 years
        only later,4,A,2020-03-10,2020-03-12,I50,,0,0
        c,4,B,2020-04-01,2020-04-09,J18,I50.9,0,
        small 1,5,C,2020-03-10,2020-03-12,I50,,0,hospital has fewer than 3 cases
        small 2,6,C,2020-03-10,2020-03-12,I50,,1,hospital has fewer than 3 cases
        small 3,1,C,2020-04-10,2020-04-12,I50,,0,had the diagnosis in the previous 5 years
        """,
    )
    assert not rows(results, "from input_findings where kind = 'admitted_after_death'")


# The longest stay is of 20 days, so returns are known only to 2020-06-10.
READMISSIONS = """
    episode_id,patient_id,hospital,admitted,discharged,principal_diagnosis,died,emergency,transfer_in,transfer_out,want
    day 30,1,A,2020-02-20,2020-03-01,I50,0,1,0,0,1
    1b,1,B,2020-03-31,2020-04-02,J18,0,1,0,0,
    day 31,2,A,2020-02-20,2020-03-01,I50,0,1,0,0,0
    2b,2,A,2020-04-01,2020-04-02,J18,0,1,0,0,
    planned return,3,A,2020-02-20,2020-03-01,I50,0,1,0,0,0
    3b,3,A,2020-03-10,2020-03-12,Z51,0,0,0,0,
    planned then emergency,4,A,2020-02-20,2020-03-01,I50,0,1,0,0,1
    4b,4,A,2020-03-10,2020-03-12,Z51,0,0,0,0,
    4c,4,A,2020-03-20,2020-03-22,J18,0,1,0,0,
    transferred,5,A,2020-02-20,2020-03-01,I50,0,1,0,0,0
    5b,5,B,2020-03-02,2020-03-12,J18,0,1,1,0,
    back the same day,6,A,2020-02-20,2020-03-01,I50,0,1,0,0,0
    6b,6,B,2020-03-01,2020-03-12,J18,0,1,0,0,
    overlapping,7,A,2020-02-20,2020-03-01,I50,0,1,0,0,0
    7b,7,B,2020-02-25,2020-02-27,J18,0,1,0,0,
    first half,8,A,2020-02-20,2020-03-01,I50,0,1,0,1,part of the same stay as a later case
    second half,8,B,2020-03-01,2020-03-20,I50,0,1,1,0,1
    8c,8,A,2020-04-19,2020-04-22,J18,0,1,0,0,
    died,9,A,2020-02-20,2020-03-01,I50,1,1,0,0,"died, so not at risk"
    died after transfer,10,A,2020-02-20,2020-03-01,I50,0,1,0,1,"died, so not at risk"
    10b,10,B,2020-03-01,2020-03-04,J18,1,1,1,0,
    next day,11,A,2020-02-20,2020-03-01,I50,0,1,0,0,1
    itself a case,11,A,2020-03-02,2020-03-05,I50,0,1,0,0,0
    last day covered,12,A,2020-05-01,2020-05-11,I50,0,1,0,0,0
    window open,13,A,2020-05-01,2020-05-12,I50,0,1,0,0,follow-up runs past the end of the extract
    13b,13,A,2020-06-10,2020-06-30,J18,0,1,0,0,
    """


def test_emergency_readmission_within_30_days():
    indicator = 'cohort.principal_diagnosis = ["I50"]\noutcome = { kind = "readmission", days = 30 }'
    results = built(indicator, READMISSIONS)
    assert rows(results, f"select count(*) > 0 from {part('input_checks', 'stays_not_readmissions')}") == [(True,)]


def test_a_stay_that_cannot_be_read_or_hides_behind_a_day_case_is_not_lost():
    doubt = "a later episode that may hold the outcome is rejected or undated"
    built(
        'cohort.principal_diagnosis = ["I50"]\noutcome = { kind = "readmission", days = 30 }',
        f"""
        episode_id,patient_id,hospital,admitted,discharged,principal_diagnosis,emergency,died,want
        a,a,A,2020-03-01,2020-03-05,I50,1,0,1
        planned day case,a,A,2020-03-15,2020-03-15,Z49,0,0,
        emergency that day,a,A,2020-03-15,2020-03-25,J18,1,0,
        b,b,A,2020-03-01,2020-03-05,I50,1,0,{doubt}
        still in hospital,b,A,2020-03-15,,J18,1,0,
        c,c,A,2020-03-01,2020-03-05,I50,1,0,{doubt}
        undated,c,A,,2020-03-20,J18,1,0,
        d,d,A,2020-03-01,2020-03-05,I50,1,0,0
        rejected after the window,d,A,2020-05-15,,J18,1,0,
        the end,e,A,2020-06-01,2020-06-30,J18,1,0,
        """,
        "max_rejected = 0.5",
    )


def test_a_transfer_leaves_one_first_admission():
    again = "had the diagnosis in the previous year"
    built(
        'cohort = { principal_diagnosis = ["I50"], first_in_years = 1 }\noutcome = { kind = "in_hospital_death" }',
        f"""
        episode_id,patient_id,hospital,admitted,discharged,principal_diagnosis,transfer_in,died,want
        same day 0,a,A,2020-03-01,2020-03-01,I50,0,0,0
        same day 1,a,B,2020-03-01,2020-03-01,I50,1,1,{again}
        overlapped,b,A,2020-03-01,2020-03-05,I50,0,0,0
        overlapping,b,B,2020-03-04,2020-03-09,I50,1,1,{again}
        """,
    )


def test_long_stay():
    built(
        'outcome = { kind = "long_stay", days = 21 }',
        """
        episode_id,hospital,admitted,discharged,died,want
        21 days,A,2020-03-01,2020-03-22,0,0
        22 days,A,2020-03-01,2020-03-23,0,1
        died,A,2020-03-01,2020-03-03,1,"died, so not at risk"
        """,
    )


def test_a_complication_is_a_secondary_code_that_was_not_present_on_admission():
    built(
        'outcome = { kind = "diagnosis", codes = ["L89", "I80.1-I80.2"] }',
        """
        episode_id,hospital,discharged,principal_diagnosis,want
        acquired,A,2020-03-01,S72.0,1
        not stated,A,2020-03-01,S72.0,0
        exempt,A,2020-03-01,S72.0,0
        before any is marked,A,2019-03-01,S72.0,1
        came with it,A,2020-03-01,S72.0,0
        past the range,A,2020-03-01,S72.0,0
        principal,A,2020-03-01,L89.1,0
        """,
        'inputs.diagnoses = "diagnoses.csv"',
        diagnoses="episode_id,code,present_on_admission\nacquired,L89.1,N\nnot stated,I80.2,\n"
        "came with it,L89.1,Y\npast the range,I80.3,N\nexempt,L89.1,E\nbefore any is marked,L89.1,",
    )


@pytest.mark.parametrize("unit", ["ward", "surgeon"])
def test_a_ward_belongs_to_its_hospital_and_a_surgeon_to_none(unit):
    results = built(
        f'outcome = {{ kind = "column", column = "event" }}\nmonitor.unit = "{unit}"',
        f"""
        episode_id,hospital,{unit},discharged,event,want
        1,A,1,2020-03-01,yes,1
        2,B,1,2020-03-01,no,0
        3,B,,2020-03-01,no,{unit} is empty
        4,B,1,2020-03-01,,event is empty
        """,
    )
    placed = rows(results, "select distinct unit, parent_unit from cases join units using (unit) order by all")
    assert placed == {"ward": [("A/1", "A"), ("B/1", "B")], "surgeon": [("1", None)]}[unit]


def test_a_stay_that_is_sent_several_times_counts_once():
    again = "another record of the same stay is counted"
    built(
        'outcome = { kind = "in_hospital_death" }',
        f"""
        episode_id,patient_id,hospital,admitted,discharged,died,want
        interim bill,1,A,2020-03-01,2020-03-31,0,{again}
        final bill,1,A,2020-03-01,2020-04-09,1,1
        copy 1,2,A,2020-03-01,2020-03-01,1,1
        copy 2,2,A,2020-03-01,2020-03-01,1,{again}
        day case,3,A,2020-03-01,2020-03-01,0,0
        back that day,3,A,2020-03-01,2020-03-04,0,0
        moved that day,3,B,2020-03-01,2020-03-04,0,0
        a stranger,unknown,A,2020-03-01,2020-03-04,0,0
        another,unknown,A,2020-03-01,2020-03-05,1,1
        """,
    )
