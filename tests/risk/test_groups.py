"""How diagnoses are grouped, and each group's model."""

import pytest
from group_helpers import BY_DIAGNOSIS, all_diagnoses, coded
from helpers import rows, write_project
from step_helpers import Steps, part
from synthetic import as_csv

from vladdb import VladdbError

GROUPS = "select diagnosis_group, cases, events from diagnosis_groups order by 1"
LATER = "select distinct diagnosis_group from case_risks where discharged = '2021-06-01' and observed = 1 order by 1"
STATE = "fits", "model_groups"


def with_lookup(folder, text, keys='code = "ICD10", group = "Group"'):
    toml = BY_DIAGNOSIS.replace("min_events = 5", f'min_events = 5, lookup = {{ path = "groups.csv", {keys} }}')
    return Steps.of_project(write_project(folder, toml, episodes=coded(I210=3, I219=6, I22=3, J18=6), groups=text))


def test_a_category_with_enough_events_is_a_group_then_the_rest_of_a_chapter_then_other():
    steps = Steps(BY_DIAGNOSIS, episodes=coded(I630=2, I639=3, I21=4, I50=1, J18=4, C4A=3, D3A=2, K35=0, XYZ=6))
    assert rows(steps, GROUPS) == [("C00-D49", 40, 5), ("I00-I99", 40, 5), ("I63", 40, 5), ("other", 60, 10)]
    assert rows(steps, "select title from diagnosis_groups where diagnosis_group like 'I%' order by 1") == [
        ("I00-I99 Diseases of the circulatory system (other codes)",),
        ("I63 Cerebral infarction",),
    ]


def test_each_group_has_the_model_that_it_would_have_alone():
    episodes, terms = as_csv(all_diagnoses(1500)), 'risk.numeric = ["age"]\nrisk.categorical = { sex = "male" }\n'
    alone = '[indicators.y]\nextends = "x"\nrisk.by_diagnosis = false\ncohort.principal_diagnosis = ["J18"]'
    steps = Steps(BY_DIAGNOSIS + terms + alone, episodes=episodes)
    query = "select estimate, std_error from coefficients where model_id = '{}' order by term"
    assert rows(steps, query.format("baseline/J18")) == [
        pytest.approx(row) for row in rows(steps, query.format("baseline"))
    ]
    for events, expected in rows(steps, "select events, expected from diagnosis_groups where events > 0"):
        assert expected == pytest.approx(events)


def test_a_group_without_events_still_scores_its_cases():
    steps = Steps(BY_DIAGNOSIS, episodes=coded(I63=10, K35=0, U07=None))
    # One event is added to its 20 cases, at the rate of all groups, which is a quarter.
    assert rows(steps, "select distinct expected from case_risks where diagnosis_group = 'other'") == [
        (pytest.approx(1 / 24),)
    ]
    assert rows(steps, "select kind from model_findings") == [("sparse_group",)]


def test_a_group_without_baseline_cases_takes_the_rate_of_all():
    steps = Steps(BY_DIAGNOSIS, episodes=coded(I63=10, U07=None))
    assert rows(steps, "select expected from case_risks where diagnosis_group = 'other'") == [(pytest.approx(0.5),)]


def test_a_code_first_seen_later_goes_to_its_chapter_or_to_other_and_many_get_a_finding():
    episodes = coded(I63=9, I21=3, I50=3, I10=None, U071=None, U072=None, U079=None)
    steps = Steps(BY_DIAGNOSIS, episodes=episodes)
    assert rows(steps, LATER) == [("I00-I99",), ("other",)]
    [(message,)] = rows(steps, "select message from result_checks where file = 'new_diagnosis'")
    assert message.startswith("3 patients, with 3 deaths among them, have the new principal diagnosis U07")


@pytest.mark.parametrize(("refit", "groups"), [(False, ["I63", "other"]), (True, ["J18", "other"])])
def test_groups_stay_put_until_a_refit(refit, groups):
    first = Steps(BY_DIAGNOSIS, episodes=coded(I63=6, J18=2))
    second = Steps(BY_DIAGNOSIS, episodes=coded(I63=2, J18=6), refit=refit).after(first, *STATE)
    assert [group for group, *_ in rows(second, GROUPS)] == groups
    assert rows(second, "select distinct reused from models") == [(not refit,)]


def test_rolling_models_share_the_first_window_s_groups():
    toml = BY_DIAGNOSIS.replace("from = 2020-01-01\nto = 2020-12-31", "rolling_months = 21")
    steps = Steps(toml, episodes=as_csv(all_diagnoses(1000)))
    groups = [group for group, *_ in rows(steps, GROUPS)]
    months = ["2021-10", "2021-11", "2021-12"]
    assert rows(steps, "select model_id from models") == [(f"{month}/{group}",) for month in months for group in groups]
    assert rows(steps, "select count(*) from case_risks") == [(1000,)]


def test_a_lookup_gives_groups_by_its_longest_prefix(tmp_path):
    steps = with_lookup(tmp_path, "\ufeffICD10;Group\nI2;7\ni21.9;Infarction\nJ18X;\n\n")
    assert rows(steps, GROUPS) == [("7", 40, 6), ("Infarction", 20, 6), ("J00-J99", 20, 6), ("other", 0, 0)]
    assert rows(steps, "select min(title) from diagnosis_groups where diagnosis_group = '7'") == [
        ("Group 7, led by I21 Acute myocardial infarction",)
    ]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("ICD10,Group\nI21,a\nI21X,b\n", 'groups.csv: I21X is in both "a" and "b"'),
        ("ICD10,Group\nI20-I25,a\n", '"I20-I25" is not one ICD-10 code'),
        ("ICD10,Groups\nI21,a\n", 'has no column "group". Did you mean "groups"'),
        ("ICD10,Group\nI21,\n", "no code has a group"),
    ],
)
def test_a_faulty_lookup_is_refused(tmp_path, text, problem):
    with pytest.raises(VladdbError, match=problem):
        with_lookup(tmp_path, text)


def test_a_group_with_several_titles_takes_that_of_most_events_and_an_idle_lookup_is_told(tmp_path):
    text, keys = "code,group,label\nI20,7,Angina\nI21,7,Infarction\nJ18,Lung,Lung\n", 'title = "label"'
    titles = rows(with_lookup(tmp_path, text, keys), "select title from diagnosis_groups where events > 5")
    assert titles == [("7 Infarction",), ("Lung",)]
    idle = with_lookup(tmp_path, "code,group,label\nK35,7,Appendix\n", keys)
    assert ("unused_lookup",) in rows(idle, "select file from result_checks")


def test_a_changed_lookup_is_a_new_model(tmp_path):
    hashes = [
        rows(with_lookup(tmp_path / str(number), f"ICD10,Group\n{text}"), "select model_hash from risk_definitions")
        for number, text in enumerate(["I21,a\nJ18,b\n", "J18,b\nI21,a\n", "I21,a\nJ18,a\n"])
    ]
    assert hashes[0] == hashes[1] != hashes[2]


def test_the_built_in_allows_for_what_the_extract_has_and_says_what_it_lacks():
    toml = BY_DIAGNOSIS.split("outcome")[0] + 'extends = "hospital_mortality"\nrisk.by_diagnosis.min_events = 20'
    lacking = [{name: row[name] for name in row if name != "secondary_diagnoses"} for row in all_diagnoses(800)]
    steps = Steps(toml, episodes=as_csv(lacking))
    assert rows(steps, f"select message from {part('input_checks', 'skipped_term')} order by 1") == [
        (f"The extract has no {column} column, so the expected risks do not allow for it.",)
        for column in ("emergency", "secondary_diagnoses", "transfer_in")
    ]
    assert rows(steps, "select count(*) from case_risks") == [(800,)]
    assert rows(steps, "select distinct palliative_share, coding_depth from unit_context") == [(None, None)]


def test_each_death_within_30_days_counts_once_on_the_last_stay():
    steps = Steps(
        """
        inputs = { episodes = "episodes.csv", deaths = "deaths.csv" }
        [indicators.x]
        extends = "hospital_mortality_30_day"
        cohort.exclude_diagnoses = ["Z49"]
        monitor.enabled = false
        """,
        episodes="""
        episode_id,patient_id,hospital,admitted,discharged,age,principal_diagnosis,died,secondary_diagnoses
        sent_on,1,A,2020-01-01,2020-01-03,70,I63,0,
        died_there,1,B,2020-01-03,2020-01-03,70,I63,1,
        earlier,2,A,2020-01-01,2020-01-05,70,J18,0,
        died_at_home,2,B,2020-01-08,2020-01-10,70,I50,0,
        excluded_dialysis,2,A,2020-01-15,2020-01-15,70,Z49,0,
        day_31,3,A,2020-01-01,2020-01-05,70,J18,0,
        last,4,A,2020-03-01,2020-03-31,70,J18,0,
        """,
        deaths="patient_id,died_on\n2,2020-01-20\n3,2020-02-05\n",
    )
    assert dict(rows(steps, "select episode_id, observed from cases")) == {
        "sent_on": 0, "died_there": 1, "earlier": 0, "died_at_home": 1, "day_31": 0,
    }  # fmt: skip
    assert rows(steps, "select unit, deaths_in_hospital, deaths_after_discharge from unit_context") == [
        ("A", 0, 0),
        ("B", 1, 1),
    ]


def test_in_the_group_other_each_chapter_has_its_own_risk():
    steps = Steps(BY_DIAGNOSIS.replace("min_events = 5", "min_events = 50"), episodes=coded(O80=1, R40=12))
    risks = "select distinct diagnosis_group, round(expected, 6) from case_risks order by 2"
    assert rows(steps, risks) == [("other", 0.05), ("other", 0.6)]


def test_the_built_in_leaves_out_day_cases_and_allows_for_transfers_in():
    records = [row | {"day_case": ["", 0, 1][n % 3], "transfer_in": n % 2} for n, row in enumerate(all_diagnoses(900))]
    toml = BY_DIAGNOSIS.replace('outcome = { kind = "in_hospital_death" }', 'extends = "hospital_mortality"')
    steps = Steps(toml, episodes=as_csv(records))
    assert rows(steps, "select rule, count(*) from exclusions group by rule") == [("a day case", 300)]
    assert ("transfer_in",) in rows(steps, "select term from coefficients")
