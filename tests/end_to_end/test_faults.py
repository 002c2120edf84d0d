"""Small synthetic projects that once gave wrong results, each with a query and its right answer."""

import re
import shutil

import pytest
from helpers import copy_project, rows
from report_helpers import words
from step_helpers import Steps

import vladdb
from vladdb.paths import WAREHOUSE
from vladdb.report import write_site, write_unit_file

pytestmark = pytest.mark.slow

TOTALS = "select cases, events from indicators"
SAME_RISK = "select count(distinct expected) from vlad where episode_id in "
AT = "select observed, round(expected, 1) from funnel where unit = "
FLAGS = "select distinct check_data_first from alerts"
NAMED = "select unit, subject, left(message, 15) from data_quality where kind = 'changed_recording'"
STOPS = {
    "deaths_month_only": "carry only a month",
    "diagnoses_lost_leading_zeros": "without its leading zeros",
    "poa_zero": "0 beside Y and N",
    "buddhist_deaths": "170 different dates far in the future",
    "fewer_rows_than_footer": r'has 600 rows, but ends with "\(900 rows',
    "no_header": "header = false",
    "two_date_orders": 'mixes two orders of date: "13/06/2023" .* "01/13/2022"',
}
RIGHT = {
    "interim_bills": {
        f"{AT} 'H2'": [(25, 24.0)],
        "select unit from data_quality where kind = 'repeated_episodes'": [("H2",)],
    },
    "empty_emergency": {NAMED: [("H2", "emergency", "From June 2023 ")], f"{FLAGS} where unit = 'H2'": [(True,)]},
    "prefixed_codes": {NAMED: [("H2", "secondary_diagnoses", "From January 20")], FLAGS: [(True,)]},
    "titled_codes": {f"{AT} 'H2'": [(17, 18.7)]},
    "category_in_capitals": {f"{AT} 'H3'": [(27, 25.7)]},
    "poa_exempt": {"select events from indicators": [(97,)]},
    "patient_ids_keyed_each_year": {
        "select distinct kind from data_quality where message like '%same identifier%'": [("ids_changed",)],
        FLAGS: [(True,)],
    },
    # Three more than in padded_text: HES gives a death the destination 79, so none of them is a transfer out.
    "hes_codes_as_floats": {TOTALS: [(2297, 265)]},
    "padded_text": {TOTALS: [(2294, 262)]},
    "one_ragged_row": {"select column_name, value from rejected_rows": [("line", "701")]},
    "merged_into_na": {"select unit from units": [("A",), ("B",), ("C",)]},
    "deaths_start_late": {
        "select affected from data_quality where audience = 'reader'": [(524,)],
        "select sum(observed), abs(sum(expected) - 143) < 10 from vlad": [(143, True)],
        "from alerts where direction = 'worse'": [],
    },
    "open_stays_dated": {
        "select cases, (select count(*) from alerts) from indicators": [(2855, 0)],
        "select kind from data_quality where audience = 'reader'": [("open_stays",)],
    },
    "morphology_codes": {f"{SAME_RISK} ('morphology', 'plain')": [(1,)]},
    "stata_date_formats": {TOTALS: [(120, 15)], "select min(discharged)::varchar from vlad": [("2020-01-01",)]},
    "deaths_lost_leading_zero": {
        "select check_data_first from alerts": [(True,)],
        "select sum(affected) from data_quality where message like '%leading zeros%'": [(27,)],
    },
    "patient_id_placeholder": {
        "select events, (select count(*) from alerts) from indicators": [(16, 0)],
        "select kind from data_quality where message like '%9999999999%'": [("shared_patient_ids",)],
    },
    "contradictory_deaths": {
        TOTALS: [(60, 3)],
        "select kind from data_quality where audience = 'reader' order by kind": [
            ("admitted_after_death",),
            ("alive_after_death",),
            ("several_deaths",),
        ],
    },
    "sparse_deaths_stop_early": {TOTALS: [(239, 3)], "from data_quality where audience = 'reader'": []},
    "transfers_out": {
        "select alert_id, doubt from alert_doubts where check_data_first": [(1, "transfers")],
        "select unit from funnel where check_data_first": [("H00",)],
    },
    "excluded_months": {
        "select distinct round(cases_per_year) from unit_limits where indicator = 'no_covid'": [(600,)]
    },
    "dotted_letter_codes": {
        f"{TOTALS} where indicator = 'type2'": [(2, 1)],
        f"{SAME_RISK} ('F03.C11', 'F03C11', 'F01.C4', 'F03B18')": [(1,)],
    },
    "charlson_letter_codes": {f"{SAME_RISK} ('C7A', 'lung_cancer')": [(1,)], f"{SAME_RISK} ('C4A', 'none')": [(1,)]},
    "principal_cell_two_codes": {
        f"{SAME_RISK} ('pair', 'apart')": [(1,)],
        "select count(*) from vlad where episode_id = 'icd9_first'": [(1,)],
    },
    "warning_without_text": {
        # No such patient dies anywhere, so nothing suggests that this maternity hospital's deaths go unrecorded.
        "from data_quality where message is null or unit = 'H04'": [],
        "select band, check_data_first from funnel where unit = 'H04'": [("not_comparable", True)],
    },
}


@pytest.mark.parametrize("name", RIGHT)
def test_the_right_result(shared, tmp_path, name):
    has_pages = name in ("warning_without_text", "transfers_out")
    folder = copy_project(shared / "faults" / name, tmp_path / name)
    if name.startswith("hes_"):
        shutil.copy(WAREHOUSE / "layouts" / "hes" / "episodes.sql", folder)
    results = (vladdb.build if has_pages else Steps.of_project)(folder)
    assert {query: rows(results, query) for query in RIGHT[name]} == RIGHT[name]
    assert has_pages or rows(results, "from audit_row_balance") == []
    if name == "warning_without_text":
        page = words(write_unit_file(results, "H04", tmp_path))
        assert "not comparable" in page.lower() and "H04: None" not in page
    if name == "transfers_out":
        pages = write_site(results, tmp_path / "report").parent / "pages"
        assert "leave out, 14.1 deaths would be expected, and it had 15" in words(pages / "vlad-ami.H00.html")
        assert re.search(
            "H00 Allowing for the transferred patients[^,]*, [0-9.]+ deaths would be expected, and it had 25",
            words(pages / "indicator-ami.html"),
        )


@pytest.mark.parametrize("name", STOPS)
def test_the_build_stops_with_the_cause(shared, tmp_path, name):
    with pytest.raises(vladdb.VladdbError, match=STOPS[name]):
        vladdb.build(copy_project(shared / "faults" / name, tmp_path / "project"))


def test_a_file_with_no_header_builds_whole_once_the_advice_is_pasted(shared, tmp_path):
    settings = copy_project(shared / "faults" / "no_header", tmp_path / "project") / "vladdb.toml"
    settings.write_text(settings.read_text().replace('"core.csv"', '{ path = "core.csv", header = false }'))
    assert rows(Steps.of_project(settings.parent), "select count(*) from cases") == [(600,)]


def test_files_in_three_encodings_build_once_the_advice_is_pasted(shared, tmp_path):
    folder = copy_project(shared / "faults" / "mixed_encodings", tmp_path / "project")
    with pytest.raises(vladdb.VladdbError) as refusal:
        vladdb.build(folder)
    settings, line = folder / "vladdb.toml", str(refusal.value).partition("write ")[2].removesuffix(".")
    settings.write_text(settings.read_text("utf-8").replace('episodes = "20*.txt"', line), "utf-8")
    assert rows(Steps.of_project(folder), "select count(*), count(distinct unit) from vlad") == [(120, 2)]


def test_a_procedure_cohort_of_real_bills_and_its_page(shared, tmp_path):
    folder = copy_project(shared / "data" / "sao_paulo_all", tmp_path / "all") / "surgery"
    settings = folder / "vladdb.toml"
    settings.write_text(settings.read_text("utf-8").partition("[indicators.bypass]")[0], "utf-8")
    results = vladdb.build(folder)
    assert rows(results, TOTALS) == [(1452, 87)]
    page = words(write_site(results, tmp_path / "report").parent / "pages" / "indicator-hip_replacement.html")
    for rule in ("0408040050, 0408040084, 0408040092", "not female", "65-110", "B34.2, U07, C00-C97", "2020-04-01 to"):
        assert rule in page.partition("Expected risk")[0]
