"""A data problem flags a result only if it closes a third of the gap, and leaves the rest within chance."""

from datetime import date, timedelta

import pytest
from helpers import rows
from step_helpers import Steps
from synthetic import as_csv

TOML = """
max_rejected = 1
inputs.episodes = "episodes.csv"
baseline = { from = 2020-01-01, to = 2020-12-31 }
monitor.limits = [{ odds_ratio = 1.5, h = 4 }, { odds_ratio = 0.5, h = 4 }]
[indicators.x]
outcome.kind = "in_hospital_death"
cohort.principal_diagnosis = ["I21"]
cohort.exclude = ["transfer_out"]
cohort.exclude_diagnoses = ["Z51.5"]
cohort.min_stay_if_survived = 2
risk.comorbidities.shock = ["R57"]
"""


def extract(change):
    """Four alike hospitals. One case in 20 dies without shock, and 9 in 20 with it. `change` edits A's second year."""
    records = []
    for hospital in "ABCD":
        for number in range(1400):
            day, shock = date(2020, 1, 1) + timedelta(number * 731 // 1400), number % 7 == 0
            record = {"episode_id": f"{hospital}{number:04}", "hospital": hospital, "discharged": day}
            record |= {"admitted": day - timedelta(5), "principal_diagnosis": "I21", "transfer_out": 0}
            record["secondary_diagnoses"] = "R57;I10;E11" if shock else "I10;E11"
            record["died"] = int(number // 7 * 9 % 20 < 9 if shock else number % 20 == 3)
            edits = change(number, record) if (hospital, day.year) == ("A", 2021) else {}
            records += [] if edits is None else [record | edits]
    return Steps(TOML, episodes=as_csv(records))


def survivors(edits):
    return lambda number, record: edits(record) if not record["died"] and number % 3 else {}


def deaths(edits):
    return lambda number, record: edits if record["died"] and number % 9 else {}


FLAWS = {
    "uncoded comorbidities": (lambda *_: {"secondary_diagnoses": ""}, "basic_model"),
    "survivors sent on": (survivors(lambda _: {"transfer_out": 1}), "transfers"),
    "survivors sent home early": (survivors(lambda record: {"admitted": record["discharged"]}), "length_of_stay"),
    "survivors undated": (survivors(lambda _: {"admitted": ""}), "lost_episodes"),
    "survivors not sent": (survivors(lambda _: None), "missing_episodes"),
    "deaths left empty": (deaths({"died": ""}), "lost_episodes"),
    "deaths unreadable": (deaths({"admitted": "?"}), "lost_episodes"),
    "deaths coded as palliative": (deaths({"secondary_diagnoses": "Z51.5"}), "exclusions"),
    "deaths uncoded": (deaths({"principal_diagnosis": ""}), "uncoded_deaths"),
}


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flaw_marks_its_alerts_and_its_place_in_the_funnel(flaw):
    change, doubt = FLAWS[flaw]
    results = extract(change)
    marks = """select unit, list(doubt) filter (check_data_first) from found_alerts
        left join quantified_caveats using (found_id, indicator, unit) group by found_id, unit"""
    found = rows(results, marks)
    assert found
    assert all(unit == "A" and doubt in marked for unit, marked in found)
    assert rows(results, "select unit from funnel where check_data_first") == [("A",)]
    # Without the flaw, A's year is that of any other hospital.
    ((observed, expected),) = rows(results, "select observed, expected from unit_doubts where doubt = ?", [doubt])
    assert observed / expected == pytest.approx(1, abs=0.16)


def test_thin_coding_does_not_excuse_a_gap_that_it_cannot_close():
    results = extract(lambda number, record: {"secondary_diagnoses": "", "died": int(number % 2 == 0)})
    sized = "select distinct doubt, check_data_first, share_of_gap between 0.05 and 0.2 from quantified_caveats"
    found = rows(results, f"{sized} where unit = 'A' and doubt = 'basic_model'")
    assert found == [("basic_model", False, True)]
    assert rows(results, "from quantified_caveats where check_data_first") == []
    assert rows(results, "select unit, message from input_findings where kind = 'coding_fell'") == [
        (
            "A",
            "It recorded far fewer secondary diagnoses from January 2021 to December 2021 (an average of 0.00 per "
            "stay, against 2.14 before), so its patients look healthier than they are.",
        )
    ]


def test_a_hospital_with_almost_no_deaths_is_marked_wherever_it_is_ranked():
    results = extract(lambda *_: {"died": 0}).give(
        league_ranks="indicator,unit_type,unit,depth,rank,residual\nx,hospital,A,1,1,-0.5\nx,hospital,B,1,2,-0.1",
        keys_in_use="key\nprofile",
    )
    assert rows(results, "select unit, check_data_first from league_table") == [("A", True), ("B", False)]
    assert rows(results, "select unit, doubt, observed from unit_doubts") == [("A", "not_comparable", None)]
    assert rows(results, "select unit from unit_status where check_data_first") == [("A",)]


@pytest.mark.parametrize("flaw", ["uncoded comorbidities", "survivors sent on", "survivors undated"])
def test_a_real_rise_beside_a_flaw_stands_with_its_corrected_figures_and_the_question(flaw):
    change, doubt = FLAWS[flaw]

    def with_harm(number, record):
        harm = {"died": 1} if number % 9 == 1 else {}
        edits = change(number, record | harm)
        return None if edits is None else harm | edits

    results = extract(with_harm)
    weighed = """select share_of_gap > 0.2, observed > 1.5 * expected, check_data_first, question is not null
        from quantified_caveats where unit = 'A' and period = 'compared' and doubt = ?"""
    assert rows(results, weighed, [doubt]) == [(True, True, False, True)]
    ((verdict, reason, question),) = rows(results, "select verdict, reason, question from priorities where unit = 'A'")
    assert (verdict, "explains only a part" in reason, question.endswith("?")) == ("got_worse", True, True)
