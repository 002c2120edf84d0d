"""Each sentence that is chosen by a sign or a ratio follows from the figures beside it."""

import re
from datetime import date

import pytest
from markupsafe import Markup

from vladdb.report.rendering import _environment

MONTHS = {"from_date": date(2020, 1, 1), "to_date": date(2020, 12, 31), "compared_with": "all comparable units"}


def said(template, macro, *arguments):
    made = getattr(_environment().get_template(f"sections/{template}").module, macro)(*arguments)
    return re.sub(r"\s+", " ", Markup(made).striptags())


@pytest.mark.parametrize(("risk", "answer"), [(0.06, "Yes"), (0.04, "No, less sick"), (0.0502, "No, much the same")])
@pytest.mark.parametrize(
    ("observed", "gap"), [(120, "20.0 more than the 100.0"), (80, "20.0 fewer than the 100.0"), (100, "just the 100.0")]
)
def test_are_our_patients_sicker(risk, answer, observed, gap):
    rates = {"expected_rate": risk, "expected_rate_elsewhere": 0.05, "observed": observed, "expected": 100.02}
    text = said("patients.html", "sicker", rates | MONTHS | {"comparable": True}, "deaths")
    assert text.startswith(answer) and f"{observed} deaths, {gap} expected from all comparable units" in text
    assert ("does not account for" in text) == (observed > 100)


@pytest.mark.parametrize(("observed", "moved"), [(9, "fell by 4.0"), (1, "rose by 4.0")])
def test_a_window_s_sketch(observed, moved):
    alert = {"observed": observed, "expected": 5, "from_case": 1, "to_case": 9}
    assert moved in said("monitoring.html", "sketch", alert | {"sketch": {"left": 0, "right": 9, "lines": []}})


@pytest.mark.parametrize(("gap", "heading"), [(4, "Deaths beyond those"), (-4, "Deaths short of those")])
def test_a_list_of_diagnoses(gap, heading):
    group = {"title": "I63", "cases": 90, "observed": 10 + gap, "expected": 10, "gap": gap, "to_pull": []}
    assert heading in said(
        "patients.html", "group_chart", [group], {"cases": 99, "observed": 20, "expected": 9}, "deaths"
    )
