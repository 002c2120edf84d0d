"""Each sentence that is chosen by a sign or a ratio follows from the figures beside it."""

import re
from types import SimpleNamespace

import duckdb
import pytest
from markupsafe import Markup

from vladdb.report import formats
from vladdb.report.contents import QUERIES
from vladdb.report.rendering import _environment


def said(template, macro, *arguments):
    made = getattr(_environment().get_template(f"sections/{template}").module, macro)(*arguments)
    return re.sub(r"\s+", " ", Markup(made).striptags())


@pytest.mark.parametrize(
    ("cases", "risk", "answer"),
    [
        (1000, 0.2, "Yes"),
        (1000, 0.05, "No, they are less sick"),
        (1000, 0.101, "Not clearly"),
        (3, 0.13, "Not clearly"),
    ],
)
def test_patients_are_called_sicker_only_beyond_chance(cases, risk, answer):
    with duckdb.connect() as connection:
        connection.execute(f"""
            create table case_risks as
            select 'a' as indicator, unit, mean * (range % 3) as compared_expected
            from (values ('own', {cases}, {risk}), ('other', 3000, 0.1)) as units (unit, cases, mean), range(cases);
            create table data_quality as select 'other' as unit, 'low_coding' as kind;
            create table funnel as
            select indicator, unit, count(*) as cases, sum(compared_expected)::double as expected,
                true as comparable, null as peer_group
            from case_risks group by all""")
        found = connection.sql((QUERIES / "patients/expected_rates.sql").read_text("utf-8"))
        other, rates = found.order("unit").to_arrow_table().to_pylist()
    assert said("patients.html", "sicker", other, "deaths").startswith("We cannot tell")
    assert said("patients.html", "sicker", rates, "deaths").startswith(answer)


def test_a_run_length_has_no_more_digits_than_a_reader_can_use():
    assert [formats.run_length(cases) for cases in (1234.4, 1e27)] == ["1,234", "over 1 billion"]


@pytest.mark.parametrize(("gap", "heading"), [(4, "Deaths above the"), (-4, "Deaths below the")])
def test_a_list_of_diagnoses(gap, heading):
    group = {"title": "I63", "cases": 90, "observed": 10 + gap, "expected": 10, "gap": gap, "to_pull": []}
    whole = {"indicator": "a", "cases": 99, "observed": 20, "expected": 9}
    assert heading in said("patients.html", "group_chart", [group], whole, SimpleNamespace(events=lambda _: "deaths"))
