"""A baseline is renewed, or its records are corrected."""

from datetime import date

import pytest
from helpers import rows
from step_helpers import Steps
from synthetic import as_csv
from years_helpers import hospitals, records, settings

from vladdb.charts import curves
from vladdb.errors import VladdbError

RENEWED = date(2022, 1, 1)
STATE = ("fits", "model_groups", "case_mix", "volumes", "baseline_effects", "group_baselines")
KINDS = {
    "all units": "monitor.sensitivity = true",
    "own past, by group": 'monitor.compare = "own_past"\nrisk.by_diagnosis = true\nmonitor.by_group = true',
}


def built(toml, found=None):
    return Steps(toml, episodes=as_csv(found or records()), hospitals=hospitals())


@pytest.fixture(scope="module", params=KINDS.values(), ids=KINDS)
def more(request):
    return request.param


@pytest.fixture(scope="module")
def renewed(more):
    return built(settings([RENEWED, "2030-01-01"], more=more))


def test_a_renewal_changes_no_earlier_case_signal_or_alert(renewed, more):
    plain = built(settings(more=more))
    alerts = "select indicator, unit, direction, level, from_case, to_case, observed, expected, pattern, expected_from"
    for query in (
        f"from vlad where discharged < '{RENEWED}'",
        f"from vlad_limits semi join (from vlad where discharged < '{RENEWED}') using (indicator, unit, case_number)",
        f"from signals where discharged < '{RENEWED}'",
        f"{alerts} from alerts where unit = 'A' and to_date < '{RENEWED}'",
    ):
        assert rows(renewed, f"{query} order by all") == rows(plain, f"{query} order by all") != []
    assert rows(renewed, "from audit_charts, audit_renewals") == []


def test_later_cases_are_charted_as_a_project_with_that_baseline_would_chart_them(renewed, more):
    moved = built(
        settings(more=more).replace("2020-", "2021-"), [row for row in records() if row["discharged"].year > 2020]
    )
    later = f"""select indicator, unit, episode_id, direction, h, round(expected, 6), round(vlad, 5), round(cusum, 5)
        from vlad inner join vlad_limits using (indicator, unit, case_number)
        where discharged >= '{RENEWED}' and year(discharged) = 2022 order by all"""
    if "own_past" in more:  # A month's shift leaves out units by their last six months, which reach back before it.
        later = later.replace("round(expected, 6), round(vlad, 5), round(cusum, 5)", "observed")
        pasts = "select unit, round(baseline_log_odds, 6) from unit_baseline_effects"
        pasts += " semi join (from baselines where is_current) using (baseline_id) order by unit"
        assert rows(renewed, pasts) == rows(moved, pasts)
    assert rows(renewed, later) == rows(moved, later) != []
    for table in ("unit_limits", "run_lengths"):
        assert rows(renewed, f"from {table}") == [pytest.approx(row) for row in rows(moved, f"from {table}")]


def test_a_new_segment_begins_and_is_marked(renewed):
    segments = "select distinct year(discharged), segment, split_part(model_id, '/', 1) from vlad order by all"
    assert rows(renewed, segments) == [(2021, 1, "baseline"), (2022, 2, "2022-01")]
    totals = "select unit, count(*), max(case_number), sum(observed) from vlad where indicator = 'hf' group by 1"
    status = "select unit, cases, cases, observed from unit_status where indicator = 'hf'"
    assert rows(renewed, f"{totals} order by 1") == rows(renewed, f"{status} order by 1")
    renewed.sql("from alerts, signals, vlad_limits, run_lengths limit 0")
    [(_, datasets)] = curves.series(renewed, renewed.sql("from indicators").to_pylist()[0], ["A"])
    assert [start["why"] for start in datasets["starts"]] == ["Baseline renewed"]


def test_a_renewed_baseline_outlasts_its_records(renewed, more):
    recent = [row for row in records() if row["discharged"] >= RENEWED]
    steps = built(settings([RENEWED], more=more), recent).after(renewed, *STATE)
    limits = "select indicator, unit, direction, h from unit_limits"
    assert rows(steps, limits) == rows(renewed, limits)
    risks = (
        f"select episode_id, model_id, round(expected, 9) from case_risks where discharged >= '{RENEWED}' order by 1"
    )
    assert rows(steps, risks) == rows(renewed, risks)


def test_a_shared_rise_advises_a_line_that_can_be_pasted():
    worse = [
        row | {"died": int(row["died"] or (row["discharged"].year == 2022 and row["age"] > 74))} for row in records()
    ]
    advised = "select distinct advice from data_quality where kind in ('drift', 'shared_change') and advice <> ''"
    ((advice,),) = rows(built(settings(["2021-07-01"]), worse), advised)
    assert advice.endswith("write: renew = [2021-07-01, 2023-01-01]")


@pytest.mark.parametrize(
    ("day", "message"),
    [("2020-06-01", "is not after the baseline"), ("2022-01-15", "Write 2022-01-01"), (RENEWED, "too few events")],
)
def test_a_renewal_that_cannot_work_is_refused(day, message):
    with pytest.raises(VladdbError, match=message):
        built(settings([day]), [row for row in records() if row["discharged"].year != 2021]).sql("from audit_renewals")


def test_a_correction_of_a_unit_s_whole_history_is_no_change():
    def died(row):
        return row["died"] or (row["hospital"] == "C" and row["age"] % 3 == 0)

    toml = settings(more='monitor.compare = "own_past"')
    first, corrected = built(toml), [row | {"died": int(died(row))} for row in records()]
    second = built(toml, corrected).after(first, *STATE)
    assert rows(second, "select term, estimate from coefficients") == rows(
        first, "select term, estimate from coefficients"
    )
    assert rows(second, "from alerts where unit = 'C' and direction = 'worse' and kind = 'signal'") == []
    ((message,),) = rows(second, "select message from reader_findings where kind = 'baseline_changed'")
    assert "The results for that period come from the records as they are now" in message


def test_an_alert_that_a_renewal_divides_keeps_its_id_for_the_earlier_part():
    one_alert = "[{ odds_ratio = 2, h = 3 }, { odds_ratio = 1.1, h = 9 }, { odds_ratio = 1.11, h = 13 }]"
    found = [row for row in records() if row["hospital"] in "BCDEF"]
    first = built(settings(limits=one_alert), found)
    ((alert_id, began, ended),) = rows(
        first, "select alert_id, from_date, to_date from alerts where unit = 'B' order by cases desc limit 1"
    )
    second = built(settings(["2021-04-01"], one_alert), found).after(first, "fits", "alerts", "alert_episodes")
    [(kept_from, kept_to)] = rows(second, f"select from_date, to_date from alerts where alert_id = {alert_id}")
    assert began <= kept_from < kept_to < date(2021, 4, 1) < ended


def test_a_refit_stops_where_the_records_of_a_stored_model_are_gone():
    recent = as_csv([row for row in records() if row["discharged"].year > 2020])
    steps = Steps(settings(), refit=True, episodes=recent, hospitals=hospitals()).after(built(settings()), "fits")
    with pytest.raises(VladdbError, match="cannot be fitted again"):
        steps.sql("from audit_refits")


def test_a_chart_with_an_open_worse_alert_stays_worse_after_a_renewal():
    status = "select status, last_direction from unit_status where unit = 'A'"
    assert rows(built(settings([RENEWED], limits="[{ odds_ratio = 2, h = 5 }]")), status) == [("worse", None)]


def test_a_renewal_whose_baseline_is_half_missing_is_refused():
    found = [row for row in records() if not date(2021, 1, 1) <= row["discharged"] <= date(2021, 6, 30)]
    with pytest.raises(VladdbError, match="2021-01-01 to 2021-12-31, but the extract lacks 6 of those months"):
        rows(built(settings([RENEWED]), found), "from audit_renewal_records")
    assert rows(built(settings([RENEWED])), "from audit_renewal_records") == []


def test_a_change_to_an_alert_names_the_hospital_whose_baseline_was_corrected():
    toml = settings(more='monitor.compare = "own_past"')
    corrected = [
        row | {"died": 1} if row["hospital"] in "CD" and row["discharged"].year == 2020 and row["age"] > 75 else row
        for row in records()
    ]
    later = built(toml, corrected).after(built(toml), *STATE, "alerts", "alert_episodes", "chart_settings")
    moved = rows(later, "select detail from alert_history where change = 'moved' and unit in ('A', 'B')")
    assert moved and all("Earlier records of C, D have changed" in detail for (detail,) in moved)
