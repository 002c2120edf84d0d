"""Identifiers that link wrongly are named, are never repaired, and mark the alerts that could rest on them."""

from datetime import date, timedelta

import pytest
from cohort_helpers import built
from helpers import rows
from step_helpers import Steps, part
from synthetic import as_csv

DEATHS = 'inputs.deaths = { path = "deaths.csv", complete_to = 2021-06-30 }'
WITHIN_30 = 'outcome = { kind = "death_within", days = 30 }'
LINK_KINDS = "select kind, unit, message from input_findings where advice like '%patient_id%'"


def test_an_id_that_cannot_be_one_persons_links_nothing():
    shared = "patient_id cannot be one person's"
    results = built(
        'outcome = { kind = "readmission", days = 30 }',
        f"""
        episode_id,patient_id,hospital,admitted,discharged,died,age,sex,want,emergency
        a1,birthday,A,2020-01-01,2020-01-05,0,70,F,1,1
        a2,birthday,A,2020-01-20,2020-01-25,0,71,,0,1
        b1,ages,A,2020-01-01,2020-01-05,0,70,F,{shared},1
        b2,ages,A,2020-01-20,2020-01-25,0,33,F,{shared},1
        c1,sexes,A,2020-01-01,2020-01-05,0,70,F,{shared},1
        c2,sexes,A,2020-01-20,2020-01-25,0,70,M,{shared},1
        d1,bands,A,2020-01-01,2020-01-05,0,60,F,1,1
        d2,bands,A,2020-01-20,2020-01-25,0,70,F,0,1
        e1,1.23E+11,A,2020-01-01,2020-01-05,0,old,3,{shared},1
        f1,UNKNOWN,A,2020-01-01,2020-01-05,0,,,{shared},1
        g1,000000,A,2020-01-01,2020-01-05,0,,,{shared},1
        g2,000000,A,2020-02-01,2020-02-05,0,,,{shared},1
        g3,000000,A,2020-03-01,2020-03-05,0,,,{shared},1
        h1,99,A,2020-01-01,2020-01-05,0,,,0,1
        i1,beds,A,2020-01-01,2020-01-20,0,,,{shared},1
        i2,beds,B,2020-01-02,2020-01-20,0,,,{shared},1
        i3,beds,C,2020-01-03,2020-01-20,0,,,{shared},1
        i4,beds,D,2020-01-04,2020-01-20,0,,,{shared},1
        end,z,A,2020-06-01,2020-06-30,0,,,follow-up runs past the end of the extract,1
        """,
    )
    messages = " ".join(message for *_, message in rows(results, LINK_KINDS))
    assert all(
        cause in messages for cause in ("one date of birth", "male and female", '"1.23E+11"', '"000000"', "beds at")
    )
    assert '"ages"' not in messages  # It may be a real patient's.


def linked(damage, in_hospital=False):
    """A fifth of each hospital's patients die, as expected. `damage` is what became of B's ids in the deaths input."""
    episodes, deaths = [], []
    for number in range(600):
        hospital, day, dies = "ABC"[number % 3], date(2020, 1, 1) + timedelta(number // 2), number % 5 == 0
        patient = f"0{number:03}ab77000011" if damage != "long" else f"1{number:04}00000000007777"
        died = dies and in_hospital and number % 2 == 0
        episodes.append({"episode_id": number, "patient_id": patient, "hospital": hospital, "discharged": day})
        episodes[-1] |= {"died": died, "risk": 0.2}
        if dies:
            written = DAMAGES[damage][0](patient, number) if hospital == "B" else patient
            deaths.append({"patient_id": written, "died_on": day + timedelta(0 if died else 5)})
    toml = f'inputs.episodes = "episodes.csv"\n{DEATHS}\n[indicators.x]\n{WITHIN_30}\nrisk.expected = "risk"\n'
    return Steps(
        toml + "monitor.limits = [{ odds_ratio = 0.5, h = 3 }]", episodes=as_csv(episodes), deaths=as_csv(deaths)
    )


DAMAGES = {
    "none": (lambda patient, _: patient, None),
    "zeros": (lambda patient, _: patient.lstrip("0"), "leading zeros"),
    "case": (lambda patient, _: patient.upper(), "capital letters"),
    "spaces": (lambda patient, _: f"{patient[:4]} {patient[4:]}", "spaces, punctuation"),
    "long": (lambda patient, _: patient[:15] + "0000", "turned into zeros"),
    "rekeyed": (lambda _, number: f"x{number}", "0 matched a registered death"),
    "half rekeyed": (lambda patient, number: f"x{number}" if number % 4 < 2 else patient, "deaths in this hospital"),
}


@pytest.mark.parametrize("damage", ["zeros", "case", "spaces", "long", "rekeyed"])
def test_lost_deaths_are_named_and_mark_the_alert(damage):
    results = linked(damage)
    found = rows(results, LINK_KINDS)
    assert {unit for _, unit, _ in found} == {"B"}
    expected = "ids_seldom_match" if damage == "rekeyed" else "ids_written_differently"
    assert any(kind == expected and DAMAGES[damage][1] in message for kind, _, message in found)
    marks = "select distinct unit, doubt from quantified_caveats where found_id is not null and check_data_first"
    assert sorted(rows(results, marks)) == [("B", "not_comparable"), ("B", "patient_ids")]
    assert rows(results, "select sum(observed) from cases where unit = 'B'") == [(0,)]


def test_deaths_in_hospital_that_the_registry_lacks_show_partly_damaged_ids():
    ((kind, unit, message),) = rows(linked("half rekeyed", in_hospital=True), LINK_KINDS)
    assert (kind, unit) == ("deaths_not_registered", "B")
    assert "Of 20 deaths in this hospital" in message and "include only 10," in message


def test_sound_ids_have_no_finding():
    assert rows(linked("none", in_hospital=True), LINK_KINDS) == []


def test_the_earliest_of_contradictory_deaths_wins_and_each_kind_is_named():
    results = built(
        WITHIN_30,
        """
        episode_id,patient_id,hospital,admitted,discharged,died,want
        two dates,1,A,2020-01-01,2020-01-04,0,1
        left alive,2,B,2020-01-07,2020-02-10,0,1
        died,3,C,2020-01-13,2020-01-16,1,1
        again that day,3,C,2020-01-16,2020-01-18,0,death recorded before admission
        sent on,4,D,2020-01-16,2020-01-16,0,1
        and died,4,D,2020-01-16,2020-01-16,1,1
        """,
        DEATHS,
        deaths="patient_id,died_on\n1,2020-01-11\n1,2020-09-07\n2,2020-01-11\n4,2020-01-17",
    )
    assert {found[:2] for found in rows(results, LINK_KINDS)} == {
        ("several_deaths", "A"),
        ("alive_after_death", "B"),
        ("admitted_after_death", "C"),
    }


def test_a_few_deaths_in_many_years_do_not_end_follow_up():
    episodes = [
        {"episode_id": n, "patient_id": n, "hospital": "A", "discharged": date(2000, 1, 1) + timedelta(30 * n)}
        for n in range(240)
    ]
    results = Steps(
        f'inputs = {{ episodes = "episodes.csv", deaths = "deaths.csv" }}\n[indicators.x]\n{WITHIN_30}',
        episodes=as_csv(episodes),
        deaths="patient_id,died_on\n20,2001-09-02\n110,2009-01-23\n111,2009-02-20",
    )
    assert rows(results, "select count(*), sum(observed) from cases") == [(239, 3)]


def two_years(outcome, change):
    """Two hospitals at which one patient in five dies, half of them in hospital. `change` edits the second year."""
    episodes, deaths = [], []
    for number in range(1460):
        hospital, day, dies = "AB"[number % 2], date(2020, 1, 1) + timedelta(number // 2), number % 10 < 2
        stay = {"episode_id": number, "patient_id": f"p{number:04}", "hospital": hospital, "admitted": day}
        stay |= {"discharged": day, "died": number % 20 < 2, "risk": 0.2 if outcome == WITHIN_30 else 0.1}
        death = {"patient_id": stay["patient_id"], "died_on": day + timedelta(0 if stay["died"] else 5)}
        episodes += change(stay, death) if day.year == 2021 else [stay]
        deaths += [death] * dies
    toml = f"""
        inputs.episodes = "episodes.csv"
        inputs.deaths = {{ path = "deaths.csv", complete_to = 2021-12-31 }}
        baseline = {{ from = 2020-01-01, to = 2020-12-31 }}
        indicators.x = {{ {outcome}, risk.expected = "risk" }}
    """
    return Steps(toml, episodes=as_csv(episodes), deaths=as_csv(deaths))


def register_renumbered(stay, death):
    death["patient_id"] = f"R{death['patient_id']}"
    return [stay]


def deaths_without_ids(stay, _):
    return [stay | {"patient_id": ""} if stay["hospital"] == "B" and stay["episode_id"] % 10 < 2 else stay]


def deaths_sent_twice(stay, _):
    copy = stay | {"episode_id": f"{stay['episode_id']}b"}
    return [stay, copy] if stay["hospital"] == "B" and stay["died"] else [stay]


@pytest.mark.parametrize(
    ("outcome", "change", "doubt", "units"),
    [
        (WITHIN_30, register_renumbered, "patient_ids", "AB"),
        (WITHIN_30, deaths_without_ids, "empty_patient_ids", "B"),
    ],
)
def test_a_fault_that_begins_after_the_baseline_marks_its_alerts(outcome, change, doubt, units):
    marks = """select distinct unit, bool_or(check_data_first and doubt = ?) from found_alerts
        left join quantified_caveats using (found_id, indicator, unit) group by found_id, unit order by unit"""
    assert rows(two_years(outcome, change), marks, [doubt]) == [(unit, True) for unit in units]


def test_deaths_that_are_sent_twice_count_once_and_are_named():
    results = two_years('outcome.kind = "in_hospital_death"', deaths_sent_twice)
    assert rows(results, "select unit, sum(observed) from cases group by 1 order by 1") == [("A", 73), ("B", 73)]
    assert rows(results, f"select unit, affected from {part('input_checks', 'repeated_episodes')}") == [("B", 36)]
