"""Flaws of real extracts, each with its right value. All data here is synthetic."""

import random
import re
from datetime import date, timedelta

import pandas as pd
import pyreadstat
import pytest
from group_helpers import BY_DIAGNOSIS, all_diagnoses
from helpers import rows, write_project
from step_helpers import Steps, part
from synthetic import as_csv

from vladdb.errors import VladdbError

START = date(2020, 1, 1)
IN_HOSPITAL = 'inputs.episodes = "episodes.csv"\n[indicators.x]\noutcome.kind = "in_hospital_death"\n'
LINKED = """
inputs = {{ episodes = "episodes.csv", deaths = {{ path = "deaths.csv"{} }} }}
[indicators.x]
outcome = {{ kind = "death_within", days = 30 }}
"""
READMISSION = 'inputs.episodes = "episodes.csv"\n[indicators.x]\noutcome = { kind = "readmission", days = 30 }\n'


def stays(count=730, hospitals="A", every=5):
    """Two years, in which every fifth patient dies ten days after going home, and every tenth in hospital."""
    days = [START + timedelta(number * 730 // count) for number in range(count)]
    found = [
        {"episode_id": number, "patient_id": f"p{number}", "hospital": hospitals[number // 10 % len(hospitals)]}
        | {"admitted": day - timedelta(3), "discharged": day, "died": int(number % 10 == 1), "emergency": 1}
        for number, day in enumerate(days)
    ]
    deaths = [{"patient_id": row["patient_id"], "died_on": row["discharged"] + timedelta(10)} for row in found[::every]]
    return found, deaths


def linked(found, deaths, setting=""):
    return Steps(LINKED.format(setting), episodes=as_csv(found), deaths=as_csv(deaths))


def kinds(steps):
    return {kind for (kind,) in rows(steps, "select kind from input_findings where for_reader")}


@pytest.mark.parametrize(("setting", "found"), [("", {"deaths_start_late"}), (", complete_from = 2020-08-01", set())])
def test_cases_before_the_deaths_begin_are_held_back(setting, found):
    episodes, deaths = stays()
    stray = [{"patient_id": "p0", "died_on": date(2020, 1, 11)}]
    steps = linked(episodes, stray + [row for row in deaths if row["died_on"] >= date(2020, 8, 1)], setting)
    assert rows(steps, "select min(discharged) from cases") == [(date(2020, 8, 1),)]
    assert kinds(steps) == found
    assert rows(linked(episodes, deaths), "select min(discharged) from cases") == [(START,)]


@pytest.mark.parametrize(("column", "day"), [("died_on", 1), ("died_on", 16), ("discharged", 1)])
def test_dates_with_only_a_month_stop_an_outcome_that_counts_days(column, day):
    episodes, deaths = stays()
    for row in episodes + deaths:
        if column in row and row[column].year == 2021:
            row[column] = row[column].replace(day=day)
            row.pop("admitted", None)
    with pytest.raises(VladdbError, match=f"{column}.* dates of 2021 .* carry only a month"):
        linked(episodes, deaths).sql("from audit_days")
    assert rows(Steps(IN_HOSPITAL, episodes=as_csv(episodes)), "from audit_days") == []


def test_two_months_of_deaths_with_no_day_are_enough_to_stop():
    episodes, deaths = stays(7300)
    for row in deaths:
        if date(2021, 5, 1) <= row["died_on"] < date(2021, 7, 1):
            row["died_on"] = row["died_on"].replace(day=1)
    with pytest.raises(VladdbError, match="carry only a month"):
        linked(episodes, deaths).sql("from audit_days")


def test_the_open_stays_of_two_extracts_are_held_back_though_a_later_stay_ends():
    episodes, _ = stays(7300, "ABCDE")
    days = [episodes[-1]["discharged"] - timedelta(back) for back in (32, 1)]
    still_in = [episodes[n] | {"episode_id": f"{day} {n}", "discharged": day} for day in days for n in range(60)]
    steps = Steps(IN_HOSPITAL, episodes=as_csv(episodes + still_in))
    assert rows(steps, "select distinct census_day from census_days order by 1") == [(day,) for day in days]


def test_one_hospital_s_crowded_last_day_is_held_back_and_the_others_keep_theirs():
    episodes, _ = stays(7300, "ABCDE")
    last = episodes[-1]["discharged"]
    still_in = [episodes[0] | {"episode_id": f"o{n}", "patient_id": n, "discharged": last} for n in range(19)]
    others = [row | {"episode_id": f"b{row['episode_id']}", "hospital": "F"} for row in episodes]
    steps = Steps(IN_HOSPITAL, episodes=as_csv(episodes[::3] + still_in + others))
    assert rows(steps, "select count(*), min(episode_id) from exclusions") == [(19, "o0")]
    assert "open_stays" in kinds(steps)
    month_before = [
        row | {"episode_id": f"m{row['episode_id']}", "discharged": last - timedelta(31)} for row in still_in
    ]
    month_before = [row | {"admitted": row["discharged"]} for row in month_before]
    as_usual = Steps(IN_HOSPITAL, episodes=as_csv(episodes[::3] + still_in + month_before + others))
    assert rows(as_usual, "from exclusions") == []


def test_readmissions_are_followed_only_as_far_as_stays_have_had_time_to_end():
    episodes = [row | {"admitted": row["discharged"] - timedelta(20), "died": 0} for row in stays()[0]]
    still_in = episodes[100] | {
        "episode_id": "back",
        "admitted": episodes[105]["discharged"],
        "discharged": "9999-12-31",
    }
    steps = Steps(READMISSION, episodes=as_csv([*episodes, still_in]))
    assert rows(steps, "select max(discharged) from cases") == [(episodes[-1]["discharged"] - timedelta(50),)]
    assert rows(steps, "select starts_with(rule, 'a later') from exclusions where episode_id = '100'") == [(True,)]


def test_copies_and_dates_that_mean_not_yet_do_not_count_as_rejected():
    episodes, deaths = stays(100)
    still_in = [row | {"episode_id": f"o{row['episode_id']}", "discharged": "9999-12-31"} for row in episodes[-5:]]
    steps = linked(episodes + episodes[:9] + still_in, [*deaths, {"patient_id": "p2", "died_on": "9999-12-31"}])
    assert rows(steps, "from audit_rejections") == []
    assert rows(steps, "select observed from cases where episode_id = '2'") == [(0,)]
    assert rows(steps, f"select affected from {part('input_checks', 'copied_rows')}") == [(9,)]


@pytest.mark.parametrize(
    ("written", "codes"),
    [
        ("M8140/3", []),
        ("M8140-3", []),
        ("C34.9 m-8070/31 I10", ["C349", "I10"]),
        ("M81403", []),
        ("8140/3", []),
        ("M81.0/I10", ["I10", "M810"]),
        ("M87011", ["M87011"]),
    ],
)
def test_a_morphology_is_no_diagnosis(written, codes):
    extract = f"episode_id,hospital,discharged,died,secondary_diagnoses\n1,A,2020-01-01,0,{written}"
    steps = Steps(IN_HOSPITAL + "risk.frailty = true", episodes=extract)
    assert rows(steps, "select code from secondary_codes order by code") == [(code,) for code in codes]


def test_the_advice_for_files_in_several_encodings_works_when_it_is_pasted(tmp_path):
    for year, encoding in {2019: "utf-8", 2020: "utf-16", 2021: "cp1252"}.items():
        text = f"episode_id,hospital,discharged,died\n{year},São José,13/01/{year},0\n"
        (tmp_path / f"{year}.txt").write_text(text, encoding=encoding)
    toml = IN_HOSPITAL.replace('"episodes.csv"', '{ path = "20*.txt", date_format = "%d/%m/%Y" }')
    with pytest.raises(VladdbError) as refusal:
        Steps.of_project(write_project(tmp_path, toml))
    (line,) = re.findall(r"write (episodes = .*)\.", str(refusal.value))
    steps = Steps.of_project(write_project(tmp_path, f"inputs.{line}\n{IN_HOSPITAL.partition(chr(10))[2]}"))
    assert ("date_format" in line, rows(steps, "select hospital, count(*) from episodes group by 1")) == (
        True,
        [("São José", 3)],
    )


@pytest.mark.parametrize(
    ("ending", "shown_as", "number"),
    [
        ("dta", "%tdDD/NN/CCYY", 21915),
        ("dta", "%tcDDmonCCYY_HH:MM", 21915.9 * 86_400_000),
        ("xpt", "DDMMYYS10.", 21915),
        ("xpt", "E8601DT19.", 21915.9 * 86_400),
        ("sav", "JDATE7", 13_797_216_000),
        ("dta", "%tm", 720),
    ],
)
def test_a_statistical_file_s_date_is_read_whatever_its_format(tmp_path, ending, shown_as, number):
    frame = pd.DataFrame({"episode_id": ["1"], "hospital": "A", "discharged": float(number), "died": 0})
    write = getattr(pyreadstat, f"write_{ending.replace('xpt', 'xport')}")
    write(frame, tmp_path / f"episodes.{ending}", variable_format={"discharged": shown_as})
    project = write_project(tmp_path, IN_HOSPITAL.replace("csv", ending))
    if shown_as == "%tm":
        with pytest.raises(VladdbError, match="no format of days"):
            Steps.of_project(project)
    else:
        assert rows(Steps.of_project(project), "select discharged from episodes") == [(START,)]


@pytest.mark.parametrize("path", ["table/*.parquet", "**/*.parquet", "table/part.parquet"])
def test_the_files_inside_a_delta_table_are_not_read_as_its_rows(tmp_path, path):
    (tmp_path / "table" / "_delta_log").mkdir(parents=True)
    pd.DataFrame(stays(3)[0]).to_parquet(tmp_path / "table" / "part.parquet")
    with pytest.raises(VladdbError, match=r"also hold deleted rows\. Name that folder"):
        Steps.of_project(write_project(tmp_path, IN_HOSPITAL.replace("episodes.csv", path)))


def test_a_code_that_one_hospital_takes_up_is_named_and_marks_its_alerts():
    def recoded(row):
        is_dying = row["hospital"] == "A" and row["discharged"].year == 2021 and row["died"] and row["age"] > 50
        return row | {"principal_diagnosis": "R55"} if is_dying or int(row["episode_id"]) % 400 == 0 else row

    found = [row for row in all_diagnoses(12_000) if row["principal_diagnosis"] != "R55"]
    steps = Steps(BY_DIAGNOSIS, episodes=as_csv(list(map(recoded, found))))
    assert rows(steps, "select unit, subject from data_quality where kind = 'changed_coding'") == [("A", "R55")]
    marks = "select distinct check_data_first from alerts where unit = 'A' and direction = 'worse'"
    assert rows(steps, marks) == [(True,)]


@pytest.mark.parametrize("broken", ["AB", "A"])
def test_deaths_that_stop_matching_part_of_the_way_are_doubted_from_then(broken):
    episodes, deaths = stays(7300, "AB")
    for row in episodes:
        if row["discharged"] >= date(2021, 5, 1) and row["hospital"] in broken and row["episode_id"] % 7 > 1:
            row["patient_id"] = row["patient_id"].replace("p", "q")
    fell = """select min(date_trunc('month', discharged))::date, count(distinct hospital)
        from doubtful_links inner join candidates using (case_key) where file = 'links_fell'"""
    assert rows(linked(episodes, deaths), fell) == [(date(2021, 5, 1), len(broken))]


def test_identifiers_that_are_issued_anew_cast_doubt_on_the_cases_just_before():
    chance, episodes = random.Random(1), [row | {"died": 0} for row in stays(7300)[0]]
    for row in episodes:
        row["patient_id"] = f"{row['discharged'].year}-{chance.randrange(1500):04}"
    doubted = """select min(discharged), max(discharged)
        from doubtful_links inner join candidates using (case_key) where file = 'ids_changed'"""
    assert rows(Steps(READMISSION, episodes=as_csv(episodes)), doubted) == [(date(2020, 12, 2), date(2020, 12, 31))]


@pytest.mark.parametrize(("relabelled", "harmed"), [("A", ""), ("", "A"), ("ABCDEF", "")])
def test_emergencies_entered_as_planned_mark_the_alerts_that_they_give(relabelled, harmed):
    draw, episodes = random.Random(1).random, []
    for number in range(14_400):
        hospital, day = "ABCDEF"[number % 6], START + timedelta(number * 730 // 14_400)
        is_later, is_urgent = day.year > 2020, draw() < 0.5
        risk = (0.2 if is_urgent else 0.02) * (2.5 if is_later and hospital in harmed else 1)
        urgent = is_urgent and not (is_later and hospital in relabelled and draw() < 0.8)
        episodes.append(
            {"episode_id": number, "hospital": hospital, "discharged": day, "urgent": urgent, "died": draw() < risk}
        )
    settings = 'risk.flags = ["urgent"]\nbaseline = { from = 2020-01-01, to = 2020-12-31 }\n'
    steps = Steps(IN_HOSPITAL + settings, episodes=as_csv(episodes))
    marks = "select distinct check_data_first from alerts where unit = 'A' and direction = 'worse'"
    assert rows(steps, marks) == [("A" in relabelled,)]
