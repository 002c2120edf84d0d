"""Whether a model is fit for use is judged on the monitored cases that it scored. All data is synthetic."""

import random
from datetime import date, timedelta

import pytest
from helpers import rows
from step_helpers import Steps
from synthetic import as_csv

TOML = """
inputs.episodes = "episodes.csv"
baseline = { from = 2020-01-01, to = 2020-12-31, renew = [2022-01-01] }
[indicators.x]
outcome.kind = "in_hospital_death"
risk = { by_diagnosis.min_events = 20, flags = ["frail"] }
"""


def test_each_group_s_model_has_its_own_later_fit_and_so_has_a_renewed_one():
    """Frailty stops telling heart failure patients apart in 2021, and matters again in 2022."""
    draw, records = random.Random(1).random, []
    for number in range(9000):
        day, code, frail = date(2020, 1, 1) + timedelta(number * 1096 // 9000), ["I50", "J18"][number % 2], draw() < 0.4
        risk = 0.17 if (code, day.year) == ("I50", 2021) else 0.35 if frail else 0.05
        records.append({"episode_id": number, "hospital": "A", "discharged": day, "principal_diagnosis": code})
        records[-1] |= {"frail": frail, "died": draw() < risk}
    steps = Steps(TOML, episodes=as_csv(records))
    judged = "select model_id, is_latest, fitness, year(scores_from), auc from models where diagnosis_group <> 'other'"
    assert [row[:4] for row in rows(steps, judged)] == [
        ("2022-01/I50", True, "caution", 2022),
        ("2022-01/J18", True, "fit", 2022),
        ("baseline/I50", False, "caution", 2021),
        ("baseline/J18", False, "fit", 2021),
    ]
    assert rows(steps, judged)[2][4] == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(
    ("auc", "slope", "intercept", "error", "events", "said"),
    [
        (0.65, 0.796, 0.204, 0.01, 10, "fit for use"),
        (0.649, 1, 0, 0.01, 10, "poorly (AUC 0.649)"),
        (0.8, 0.79, 0, 0.01, 10, "too extreme (slope 0.79)"),
        (0.8, 1.4, 0, 0.01, 10, "too alike"),
        (0.8, 1, 0.3, 0.01, 10, "expects too few"),
        (0.8, 1, -0.3, 0.01, 10, "expects too many"),
        (0.8, 0.7, 0.3, 0.2, 10, "fit for use"),
        (0.5, 1, 0, 0.01, 9, "not yet been tested"),
    ],
)
def test_the_judgement_follows_its_thresholds_and_allows_for_chance(auc, slope, intercept, error, events, said):
    steps = Steps(
        scoring_models="indicator,model_id,is_latest,diagnosis_group::varchar\nx,baseline,true,",
        tested_models="indicator,model_id,curve\nx,baseline,test",
        areas=f"indicator,curve,auc\nx,test,{auc}",
        tested_calibration="indicator,curve,tested_cases,tested_events,calibration_slope::double,"
        f"calibration_intercept::double,slope_error,intercept_error\nx,test,100,{events},{slope},{intercept},{error},{error}",
        model_validation="indicator::varchar,measure::varchar,corrected::double",
    )
    assert said in rows(steps, "select fitness_reason from models")[0][0]


@pytest.mark.parametrize(("auc", "slope", "fitness"), [(0.65, 0.8, "fit"), (0.64, 1, "caution"), (0.8, 0.7, "caution")])
def test_before_any_monitored_case_the_bootstrap_judges_it(auc, slope, fitness):
    records = [{"episode_id": n, "hospital": "A", "discharged": "2020-01-01", "died": n % 4 == 0} for n in range(99)]
    steps = Steps(
        'inputs.episodes = "episodes.csv"\n[indicators.x]\noutcome.kind = "in_hospital_death"', episodes=as_csv(records)
    )
    steps.give(model_validation=f"indicator,measure,corrected\nx,auc,{auc}\nx,calibration_slope,{slope}")
    assert rows(steps, "select fitness, auc from models") == [(fitness, None)]
