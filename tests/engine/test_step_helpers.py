"""The helper runs the steps that a query needs, and no others."""

import pytest
from helpers import rows
from step_helpers import Steps

CASES = """
    chart_id,segment,discharged,tie_break,observed,expected
    7,1,2020-01-01,1,0,0.1
    7,1,2020-01-01,2,0,0.1
    8,1,2020-01-01,3,0,0.1
    """


def test_a_given_table_stands_in_for_its_step_and_all_before_it():
    steps = Steps(monitored_cases=CASES, charts="chart_id,indicator,unit,cases_before\n7,x,A,0\n8,x,B,0")
    assert rows(steps, "select chart_id, cases from segments order by chart_id") == [(7, 2), (8, 1)]
    assert {"segments", "cases", "vlad"} & set(steps.tables) == {"segments"}


def test_a_result_whose_key_repeats_fails_as_in_a_build():
    steps = Steps('[indicators.x]\noutcome.kind = "in_hospital_death"', stored_reviews="review_id\n1\n1")
    steps.give(
        chart_settings="key::varchar,unit::varchar,value::varchar",
        relocated_alerts="alert_id::integer,indicator::varchar,unit::varchar,unit_type::varchar",
    )
    with pytest.raises(AssertionError, match="keys of reviews"):
        steps.sql("from reviews")
