"""Where a unit's figure lies."""

import random
from datetime import date, timedelta

import pytest
from helpers import rows
from scipy.stats import binom
from step_helpers import Steps
from synthetic import as_csv

from vladdb.errors import VladdbError

PROJECT = """
inputs.episodes = "episodes.csv"
[indicators.x]
outcome.kind = "in_hospital_death"
risk.expected = "risk"
monitor.breakdowns = {}
"""


def stays(count=20_000, hospitals="ABCDEFGH", **columns):
    """Weekends double the risk everywhere. A's surgery does too."""
    chance, records = random.Random(1), []
    for number in range(count):
        day, hospital = date(2020, 1, 1) + timedelta(number * 366 // count), chance.choice(hospitals)
        specialty = chance.choice(["surgery", "medicine", "medicine", "oncology", ""])
        risk = 0.1 * (2 if day.isoweekday() > 5 else 1) * (2 if (hospital, specialty) == ("A", "surgery") else 1)
        record = {"episode_id": number, "hospital": hospital, "admitted": day, "discharged": day, "risk": 0.1}
        record |= {"age": chance.choice([0, 30, 70, 90, ""]), "specialty": specialty}
        records.append(record | {"died": int(chance.random() < risk)} | {key: f(number) for key, f in columns.items()})
    return records


def divided(by, records):
    return Steps(PROJECT.format(by), episodes=as_csv(records))


@pytest.fixture(scope="module")
def built():
    return divided(["specialty", "admission_day", "age_band"], stays())


def test_one_hospital_s_surgery_stands_out_and_the_weekends_that_all_share_do_not(built):
    assert rows(built, "select unit, level, direction from breakdowns where stands_out") == [("A", "surgery", "higher")]
    weekends = (
        "select sum(observed) / sum(cases), sum(observed) / sum(expected) from breakdowns where level = 'weekend'"
    )
    assert rows(built, weekends) == [(pytest.approx(0.2, abs=0.02), pytest.approx(1, abs=0.01))]


def test_levels_add_up_to_the_unit_and_an_empty_value_excludes_no_case(built):
    summed = "select distinct unit, sum(cases), sum(observed), round(sum(expected), 6) from breakdowns"
    whole = rows(built, "select unit, cases, observed, round(expected, 6) from funnel order by unit")
    assert rows(built, f"{summed} group by unit, dimension order by unit") == whole
    assert sum(row[1] for row in whole) == 20_000
    ages = rows(built, "select distinct level from breakdowns where dimension = 'age_band' order by level")
    assert ages == [("0",), ("15 to 44",), ("65 to 74",), ("85 and over",), ("unknown",)]
    assert rows(built, "from audit_breakdowns") == []


def test_a_level_leads_to_each_of_its_events(built):
    listed = "select unit, dimension, level, count(*) from breakdown_events group by all order by all"
    assert rows(built, listed) == rows(built, "select unit, dimension, level, observed from breakdowns order by all")


def test_the_tail_is_binomial_given_the_unit_s_events(built):
    ((observed, expected, total, tail),) = rows(
        built,
        """select level_tails.observed, level_tails.expected / funnel.expected, funnel.observed, tail
        from level_tails inner join funnel using (unit) where unit = 'A' and level = 'surgery'""",
    )
    assert tail == pytest.approx(binom.sf(observed - 1, total, expected))


def test_a_level_that_few_units_have_is_shown_but_not_tested():
    records = [row | {"specialty": "burns"} if row["hospital"] == "B" and row["died"] else row for row in stays(4000)]
    steps = divided(["specialty"], records)
    assert rows(steps, "select unit, stands_out, ratio > 3 from breakdowns where not is_tested") == [("B", False, True)]


def test_a_rare_value_is_never_shown():
    steps = divided(["remark"], stays(500, remark=lambda number: f"name {number}" if number < 3 else "routine"))
    assert rows(steps, "select distinct level from breakdowns order by level") == [("(rare)",), ("routine",)]


def test_among_few_hospitals_no_level_stands_out():
    steps = divided(["admission_day"], stays(4000, "AB"))
    assert rows(steps, "select count(*), bool_or(stands_out), min(ratio) < 1.2 from breakdowns") == [(4, False, True)]


def test_a_derived_breakdown_is_left_out_without_its_column():
    records = [{key: value for key, value in row.items() if key != "admitted"} for row in stays(500)]
    assert rows(divided(["admission_day", "age_band"], records), "select distinct dimension from breakdowns") == [
        ("age_band",)
    ]


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("patient_id", str, '"patient_id" could identify patients'),
        ("died", lambda number: number % 2, '"died" is an outcome'),
        ("remark", lambda number: f"text {number % 201}", "201 different values, and the limit is 200"),
        ("surname", lambda number: f"name {number}" if number < 30 else "none", "30 belong to one episode each"),
    ],
)
def test_a_column_that_does_not_divide_patients_into_a_few_kinds_is_refused(column, value, message):
    with pytest.raises(VladdbError, match=message):
        divided([column], stays(1000, **{column: value})).sql("from audit_dimensions")


def test_the_audit_refuses_levels_that_do_not_add_up():
    steps = Steps(
        breakdowns="indicator,unit,dimension,cases,observed,expected\nx,A,d,5,1,0.5\nx,A,d,5,1,0.5",
        compared_units="indicator,unit,is_own,cases,observed,expected\nx,A,true,10,2,1.1",
    )
    with pytest.raises(VladdbError, match="does not add up by d"):
        steps.sql("from audit_breakdowns")
