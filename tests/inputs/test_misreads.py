"""Files and values that could be misread without a word give the right value, or stop. All data is synthetic."""

import gzip
from datetime import date

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from helpers import rows, write_project
from input_helpers import CLEAN, DEATHS_ONLY, export, read, refusal
from step_helpers import Steps, part
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

from vladdb.errors import VladdbError

WITH_DIAGNOSES = HEART_FAILURE.replace("[inputs]", '[inputs]\ndiagnoses = "diagnoses.csv"')
MAPPED = 'episodes = "map.sql"\n[sources]\nraw = '


def stops(steps, audit, words):
    with pytest.raises(VladdbError, match=words):
        steps.sql(f"from {audit}")


@pytest.mark.parametrize(("written", "words"), [("7", 'its leading zeros: "7" for "007"'), ("9", "None of the 1 rows")])
def test_diagnoses_that_miss_their_episodes_stop_the_build(written, words):
    stops(Steps(WITH_DIAGNOSES, episodes=CLEAN, diagnoses=f"episode_id,code\n{written},N17"), "audit_diagnoses", words)


def test_diagnoses_of_episodes_that_the_extract_leaves_out_do_no_harm():
    steps = Steps(WITH_DIAGNOSES, episodes=CLEAN, diagnoses="episode_id,code\n007,N17\n8,N17\n9,N17")
    assert rows(steps, "from audit_diagnoses") == []


def with_codes(written):
    return Steps(HEART_FAILURE, episodes=as_csv([episodes(1)[0] | {"secondary_diagnoses": written}]))


@pytest.mark.parametrize(
    ("written", "codes"),
    [
        ("M50.1 - Disc disorder at C5-C6", ["M501"]),
        ("E53.8 (Vitamin B12 deficiency); I10: Hypertension", ["E538", "I10"]),
        ("S22.0 - Fracture, T12 vertebra, I10 - Hypertension", ["I10", "S220"]),
        ("I10 Essential hypertension|E11.9 Type 2 diabetes", ["E119", "I10"]),
        ("I10 - E11 NULL J18.9", ["E11", "I10", "J189"]),
        ("I10: Hypertension, benign, E11.9: Diabetes", ["E119", "I10"]),
        ("I10 (Hypertension), E11", ["E11", "I10"]),
        ("M502 Disc disorder, C5-C6 level", ["M502"]),
        ("W19.XXXA, I10,NULL", ["I10", "W19XXXA"]),
    ],
)
def test_a_title_is_no_diagnosis(written, codes):
    steps = with_codes(written)
    assert rows(steps, "select code from secondary_codes order by 1") == [(code,) for code in codes]
    assert rows(steps, "from audit_titles") == []


@pytest.mark.parametrize(
    "written",
    [
        "E53.8 Vitamin B12 deficiency",
        "M502 Disc disorder, C50 level",
        "M502 Disc disorder; C5-C6 level",
        "Disc disorder C5-C6 (M502)",
        "Vitamin B12 deficiency",
        "I10: Hypertension, E11",
        "I10 - Hypertension E11.9 - Diabetes",
    ],
)
def test_a_code_that_cannot_be_told_from_a_title_stops_the_build(written):
    stops(with_codes(written), "audit_titles", "mix words and codes")


def test_a_level_in_capitals_is_the_same_level_and_a_new_one_stops_the_build():
    def triaged(later):
        def level(number, row):
            return "Routine" if number % 2 else later if row["discharged"].year == 2022 else "Urgent"

        found = [row | {"triage": level(number, row)} for number, row in enumerate(episodes(600))]
        return Steps(f'{HEART_FAILURE}risk.categorical.triage = "Routine"{BASELINE_2020}', episodes=as_csv(found))

    risks, capitals = "select episode_id, expected from case_risks order by 1", triaged("URGENT")
    assert rows(capitals, risks) == rows(triaged("Urgent"), risks)
    assert rows(capitals, "from audit_unseen_levels") == []
    stops(triaged("Immediate"), "audit_unseen_levels", "from 2022-01.* have triage=Immediate")


def test_a_hospital_with_and_without_a_full_stop_is_named():
    steps = Steps(HEART_FAILURE, episodes=as_csv(episodes(40, hospitals=["North", "North.", "South"])))
    assert rows(steps, f"select unit from {part('input_checks', 'similar_names')} order by 1") == [
        ("North",),
        ("North.",),
    ]


SCORED = HEART_FAILURE + 'risk.numeric = ["score"]'
BMI = [*range(18, 48)] * 3


def scored(scores):
    return as_csv([row | {"score": score} for row, score in zip(episodes(len(scores)), scores, strict=True)])


@pytest.mark.parametrize(
    ("others", "code"), [(BMI, 999), (BMI, 99.9), (BMI, -1), ([*BMI, 950], 999), ([0] * 60 + [1], 99), (range(40), -9)]
)
def test_a_number_that_means_not_known_stops_the_build(others, code):
    stops(Steps(SCORED, episodes=scored([*others, code])), "audit_number_codes", f"score is {code} in 1 of the cases")


@pytest.mark.parametrize(
    "scores",
    [
        [*BMI, 77, 140],
        [-1, 0, 1, 2, 3] * 20,
        [*range(93, 100)] * 20,
        [*range(1, 11)] * 20 + [60, 70, 99, 120],
        [*range(-9, 30)],
    ],
)
def test_a_real_number_that_is_written_like_a_code_is_kept(scores):
    steps = Steps(SCORED, episodes=scored(scores))
    assert rows(steps, "from audit_number_codes") == rows(steps, "from exclusions") == []


def test_the_advice_for_a_code_works_when_it_is_pasted(tmp_path):
    extract = scored([*BMI, 999, None])
    with pytest.raises(VladdbError) as refused:
        Steps(SCORED, episodes=extract).sql("from audit_number_codes")
    write_project(tmp_path, SCORED.replace('episodes = "episodes.csv"', MAPPED + '"raw.csv"'), raw=extract)
    advice = str(refused.value).partition("SQL: ")[2].partition(". ")[0]
    (tmp_path / "map.sql").write_text(f"select * replace ({advice}) from raw")
    assert rows(Steps.of_project(tmp_path), "select rule from exclusions") == [("score is empty",)] * 2


@pytest.mark.parametrize("times", [2, 3])
def test_a_year_that_is_sent_again_under_new_ids_stops_the_build(times):
    found = episodes(600)
    year = [row for row in found if (row["hospital"], row["discharged"].year) == ("B", 2021)]
    copies = [row | {"episode_id": f"{row['episode_id']}-{copy}"} for row in year for copy in range(1, times)]
    words = f"Hospital B .* January 2021 to .* December 2021 .* those {times * len(year)} rows"
    stops(Steps(HEART_FAILURE, episodes=as_csv(found + copies)), "audit_resent_rows", words)


def test_stays_that_are_alike_by_chance_are_no_copies():
    busy = [row | {"admitted": row["discharged"]} for row in episodes(3000, seed=2, hospitals="A", days=30)]
    two_a_day = [
        row | {"episode_id": f"{row['episode_id']}-{turn}", "admitted": row["discharged"], "age": 70}
        for row in episodes(100, seed=3, hospitals="D")
        for turn in (1, 2)
    ]
    steps = Steps(HEART_FAILURE, episodes=as_csv(episodes(600) + busy + two_a_day))
    assert rows(steps, "from audit_resent_rows") == []


HEADER, *LINES = CLEAN.splitlines()


@pytest.mark.parametrize(
    "lines",
    [
        [HEADER, ",".join(["----"] * 11), *LINES],
        [HEADER, LINES[0], HEADER, *LINES[1:]],
        [HEADER, LINES[0], f"\ufeff{HEADER}", *LINES[1:]],
        [f"{HEADER},", *LINES],
    ],
    ids=["underlined", "repeated", "joined files", "trailing comma"],
)
def test_what_belongs_to_the_header_is_no_row(tmp_path, lines):
    text = "\n".join([*lines, "", "(3 rows affected)", ""])
    assert read(tmp_path, {"episodes.csv": text}) == read(tmp_path, {"episodes.csv": CLEAN})


@pytest.mark.parametrize(("setting", "first_year"), [("", 2020), (", complete_from = 2018-01-01", 2019)])
def test_a_case_whose_look_back_the_extract_lacks_is_left_out(setting, first_year):
    found = [row | {"patient_id": row["episode_id"]} for row in episodes(3000, start=date(2019, 1, 1))]
    stray = found[0] | {"episode_id": "stray", "admitted": "2009-01-01", "discharged": "2009-01-02"}
    toml = HEART_FAILURE.replace('"episodes.csv"', f'{{ path = "episodes.csv"{setting} }}') + "risk.look_back_years = 1"
    steps = Steps(toml, episodes=as_csv([stray, *found]))
    assert rows(steps, "select min(year(admitted)) from cases") == [(first_year,)]


def test_readmissions_need_to_know_which_admissions_were_emergencies():
    with pytest.raises(VladdbError, match=r'no column "emergency".*true as emergency'):
        Steps(HEART_FAILURE.replace('"in_hospital_death"', '"readmission", days = 30'), episodes=CLEAN)


def test_zero_beside_y_and_n_is_ambiguous():
    with pytest.raises(VladdbError, match="has 0 beside Y and N"):
        Steps(WITH_DIAGNOSES, episodes=CLEAN, diagnoses="episode_id,code,present_on_admission\n007,N17,Y\n007,I69,0")


def test_years_of_another_calendar_are_no_placeholder():
    def dated(count):
        deaths = [{"patient_id": number, "died_on": f"2565-01-{number + 1:02}"} for number in range(count)]
        toml = HEART_FAILURE.replace("[inputs]", 'max_rejected = 1\n[inputs]\ndeaths = "deaths.csv"')
        return Steps(toml, episodes=CLEAN, deaths=as_csv(deaths))

    stops(dated(5), "audit_far_dates", "5 different dates far in the future")
    assert rows(dated(1), "select died_on from patient_deaths where patient_id = '0'") == [(None,)]


def test_older_kidney_codes_are_named_with_the_line_that_adds_them():
    toml = 'inputs.episodes = "episodes.csv"\n[indicators.x]\nextends = "heart_failure_mortality"\n'
    extract, found = (
        as_csv([episodes(1)[0] | {"secondary_diagnoses": "N18.0"}]),
        part("input_checks", "older_kidney_codes"),
    )
    ((advice,),) = rows(Steps(toml, episodes=extract), f"select advice from {found}")
    assert rows(Steps(toml + advice.partition("write: ")[2], episodes=extract), f"from {found}") == []


def test_typed_columns_reach_a_mapping_as_text_ones_do(tmp_path):
    export(
        "select 'DIED  ' as outcome, 51.0::double as place, 0.5::double as share, 7::decimal(9, 3) as id",
        tmp_path / "r",
    )
    mapping = """select id::varchar as episode_id, concat(place, '/', share) as hospital, '2020-01-01' as discharged,
        outcome = 'DIED' as died from raw"""
    query = "select episode_id, hospital, died from input_episodes"
    assert read(tmp_path, {"map.sql": mapping}, MAPPED + '"r"', DEATHS_ONLY, query) == [("7", "51/0.5", True)]


@pytest.mark.parametrize("name", ["r.csv", "r.xlsx"])
def test_a_file_with_no_header_keeps_its_first_row_once_that_is_said(tmp_path, name):
    cells = pd.DataFrame([["1", "A", "2020-01-01", 0], ["2", "B", "2020-01-02", 1]])
    (cells.to_csv if name == "r.csv" else cells.to_excel)(tmp_path / name, header=False, index=False)
    files = {"map.sql": "select #1 as episode_id, #2 as hospital, column3 as discharged, column4 as died from raw"}
    setting = f'{{ path = "{name}", header = false }}'
    assert f"write raw = {setting}" in refusal(tmp_path, files, f'{MAPPED}"{name}"', DEATHS_ONLY)
    assert read(tmp_path, files, MAPPED + setting, DEATHS_ONLY, "select episode_id from input_episodes") == [
        ("1",),
        ("2",),
    ]


@pytest.mark.parametrize("saved", [str.encode, lambda text: gzip.compress(text.replace("\n", "\r\n").encode())])
def test_ragged_rows_are_rejected_with_their_lines(tmp_path, saved):
    lines = as_csv([row | {"hospital": "St Ann, North"} for row in episodes(300)]).splitlines()
    lines[7], lines[200] = lines[7] + ",x", lines[200].rpartition(",")[0]
    (write_project(tmp_path, HEART_FAILURE) / "episodes.csv").write_bytes(saved("\n".join(["A title", *lines, ""])))
    steps = Steps.of_project(tmp_path)
    assert rows(steps, "select value, reason from rejected_rows order by value::integer") == [
        ("9", "has 10 values where the header has 9"),
        ("202", "has 8 values where the header has 9"),
    ]
    assert rows(steps, "select rows_read, rows_used, rows_rejected from row_counts") == [(300, 298, 2)]


@pytest.mark.parametrize("lines", [65_536, 1_048_576])
def test_a_file_as_long_as_an_excel_sheet_was_cut_short(tmp_path, lines):
    text = "episode_id,hospital,discharged,died\n" + "1,A,2020-01-01,0\n" * (lines - 1)
    assert "cut short" in refusal(tmp_path, {"episodes.csv": text}, indicator=DEATHS_ONLY)
    with xlsxwriter.Workbook(tmp_path / "e.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["episode_id", "discharged"])
        sheet.write_row(lines - 1, 0, ["1", "2020-01-01"])
    assert "cut short" in refusal(tmp_path, {}, 'episodes = "e.xlsx"', DEATHS_ONLY)


@pytest.mark.parametrize("own_format", ["DTHFMT.", "DAYCASE.", "MONITOR8."])
def test_a_user_s_own_sas_format_makes_no_date(tmp_path, own_format):
    frame = pd.DataFrame({"episode_id": ["1"], "hospital": "A", "discharged": "2020-01-01", "died": 1.0})
    pyreadstat.write_xport(frame, tmp_path / "e.xpt", variable_format={"died": own_format})
    assert read(tmp_path, {}, 'episodes = "e.xpt"', DEATHS_ONLY, "select died from input_episodes") == [(True,)]
