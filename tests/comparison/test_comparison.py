"""A unit's figure agrees with its own counts."""

from datetime import date, timedelta

import pytest
from helpers import rows
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.stats import binom
from step_helpers import Steps
from synthetic import as_csv

from vladdb.errors import VladdbError

SUPPLIED = """
inputs.episodes = "episodes.csv"
[indicators.x]
outcome.kind = "in_hospital_death"
risk.expected = "risk"
"""
FIVE = {"A": 100, "B": 110, "C": 90, "D": 160, "E": 60}


def stays(deaths, cases=1000, risk=0.1, **more):
    """So many deaths at each hospital, spread over 2020."""
    return [
        {"episode_id": f"{hospital}{case}{more}", "hospital": hospital, "risk": risk}
        | {"discharged": date(2020, 1, 1) + timedelta(case * 366 // cases)}
        | {"died": int((case + 1) * count // cases > case * count // cases)}
        | more
        for hospital, count in deaths.items()
        for case in range(cases)
    ]


def compared(deaths, toml="", **tables):
    return Steps(tables.pop("first", "") + SUPPLIED + toml, episodes=as_csv(stays(deaths)), **tables)


def counted(counts):
    """The comparisons of (unit, peer group, cases, events, risk)."""
    header = "indicator,unit::varchar,peer_group::varchar,cases,events,risk::double,counted_cases,counted_events"
    lines = [f"x,{unit},{peers},{n},{events},{risk},{n},{events}" for unit, peers, n, events, risk in counts]
    return Steps(compared_counts="\n".join([header, *lines]))


a_unit = st.tuples(
    st.sampled_from(["", "large", "large", "small"]),
    st.lists(
        st.tuples(st.integers(1, 3000), st.floats(0, 1), st.sampled_from([0, 1e-4, 0.02, 0.1, 0.5, 0.95, 1])),
        min_size=1,
        max_size=3,
    ),
)


@settings(max_examples=60, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(a_unit, min_size=1, max_size=16))
def test_an_excess_lies_within_its_own_gap_and_expected_adds_up_to_observed(units):
    steps = counted(
        (f"U{number}", peers, cases, round(cases * rate**2), risk)
        for number, (peers, risks) in enumerate(units)
        for cases, rate, risk in risks
    )
    own = rows(steps, "select observed - expected, predicted - expected from comparisons where is_own")
    assert len(own) == len(units)
    assert all(min(gap, 0) - 1e-6 <= excess <= max(gap, 0) + 1e-6 for gap, excess in own)
    totals = (
        "select sum(observed), sum(expected) from comparisons where comparable and is_recalibrated group by peer_group"
    )
    assert all(expected == pytest.approx(float(observed), abs=1e-6) for observed, expected in rows(steps, totals))


@pytest.mark.parametrize("row", ["100,90.0,105.0,false", "100,90.0,89.0,false", "100,90.0,95.0,true"])
def test_a_figure_that_its_counts_refute_stops_the_build(row):
    header = "indicator,unit,peer_group::varchar,comparable,observed,expected,predicted,is_recalibrated"
    with pytest.raises(VladdbError, match="Please report this fault"):
        Steps(compared_units=f"{header}\nx,A,,true,{row}").sql("from audit_comparisons")


@pytest.mark.parametrize("events", [10, 0], ids=["units that are alike", "no events"])
def test_a_variance_of_zero_is_an_ordinary_result(events):
    steps = counted((unit, "", 100, events, 0.1) for unit in "ABCDE")
    assert rows(steps, "select distinct variance, effect, probability_worse from comparisons") == [(0, 0, 0.5)]


def test_a_large_unit_is_not_measured_against_the_many_small_ones_where_few_die():
    steps = counted([("large", "", 20000, 2000, 0.1), *((unit, "", 200, 8, 0.1) for unit in "ABCDEFGH")])
    ((gap, excess),) = rows(
        steps, "select observed - expected, predicted - expected from comparisons where unit = 'large'"
    )
    assert 0.9 * gap < excess < gap == pytest.approx(2000 - 2064 * 20000 / 21600)


def test_a_lone_hospital_gets_its_own_ratio_and_an_exact_interval():
    steps = compared({"A": 160})
    figures = "select standardised_ratio, standardised_ratio_lower, standardised_ratio_upper, excess from unit_effects"
    assert rows(steps, figures) == [pytest.approx((1.6, 1.3617, 1.8680, 60), abs=1e-4)]
    assert rows(steps, "select rank, observed, round(expected), round(excess) from priorities") == [(1, 160, 100, 60)]


def test_among_a_few_one_bad_hospital_sets_no_other_apart():
    assert rows(compared({"A": 900, "B": 100}), "select distinct comparable from funnel") == [(True,)]


def test_a_unit_that_is_set_apart_moves_no_other_and_is_never_praised():
    with_it, without = compared(FIVE | {"Z": 2}), compared(FIVE)
    others = "select expected, excess, variance from unit_effects where unit <> 'Z' order by unit"
    assert rows(with_it, others) == [pytest.approx(row) for row in rows(without, others)]
    shown = """select band, status, rank, excess, doubt from funnel
        join unit_status using (unit) join priorities using (unit) where unit = 'Z'"""
    ((band, status, rank, excess, doubt),) = rows(with_it, shown)
    assert (band, status, rank, excess) == ("not_comparable", "not comparable", None, None)
    assert "it had 2 deaths, against 104.0 expected" in doubt
    ((direction, is_marked, response),) = rows(
        with_it, "select distinct direction, check_data_first, response from alerts where unit = 'Z'"
    )
    assert (direction, is_marked) == ("better", True) and "learn" not in response


def test_the_three_tables_share_their_months_and_their_expected():
    steps = compared(FIVE, "monitor.comparison_months = 3")
    tables = ("funnel", "unit_effects", "priorities")
    found = [rows(steps, f"select from_date, to_date, observed, expected from {name} order by unit") for name in tables]
    assert found[0] == found[1] == found[2]
    assert found[0][0][:3] == (date(2020, 10, 1), date(2020, 12, 31), 26)


def test_until_monitoring_begins_the_baseline_is_compared():
    steps = compared(FIVE, "baseline = { from = 2020-03-01, to = 2021-06-30 }")
    assert rows(steps, "select distinct from_date, to_date from priorities") == [(date(2020, 3, 1), date(2020, 12, 31))]


def test_peers_are_compared_with_each_other_and_a_small_group_with_all():
    teaching = {f"T{unit}": 2 * deaths for unit, deaths in FIVE.items()}
    kinds = dict.fromkeys(FIVE, "cottage") | dict.fromkeys(teaching, "teaching") | {"S": "eyes", "U": ""}
    steps = compared(
        FIVE | teaching | {"S": 120, "U": 120},
        'monitor.peers = "kind"',
        first='inputs.hospitals = "hospitals.csv"',
        hospitals=as_csv([{"hospital": unit, "kind": kind} for unit, kind in kinds.items()]),
    )
    assert rows(steps, "select distinct peer_group, round(expected), compared_with from funnel order by 1") == [
        ("cottage", 104, "comparable hospitals whose kind is cottage"),
        ("teaching", 208, "comparable hospitals whose kind is teaching"),
        (None, 150, "all comparable hospitals, because fewer than five are like it"),
    ]


def test_a_summed_excess_never_has_the_other_sign_than_its_counts():
    """A's large gap below expected is shrunk to nothing, and its small one above hardly at all."""
    toml = """cohort.where.kind = ["alike"]
        [indicators.y]
        extends = "x"
        cohort.where.kind = ["unlike"]"""
    alike = stays({"A": 88, "B": 103, "C": 103, "D": 103, "E": 103}, kind="alike")
    unlike = stays({"A": 108, "B": 50, "C": 150, "D": 60, "E": 132}, kind="unlike")
    steps = Steps(SUPPLIED + toml, episodes=as_csv(alike + unlike))
    assert rows(steps, "select sum(excess) > 5 from unit_effects where unit = 'A'") == [(True,)]
    assert rows(steps, "select observed, round(expected), excess from priorities where unit = 'A'") == [(196, 200, 0)]


def test_deaths_are_never_added_to_other_events():
    toml = '[indicators.y]\noutcome = { kind = "column", column = "died" }\nrisk.expected = "risk"'
    ranked = "select event_name, round(excess) from priorities order by 1"
    assert rows(compared({"A": 160}, toml), ranked) == [("deaths", 60), ("events", 60)]


@pytest.mark.parametrize(("level", "band", "upper"), [(0.95, "higher", 1.217), (0.998, "as_expected", 1.362)])
def test_the_funnel_s_levels_can_be_chosen(level, band, upper):
    steps = compared({"A": 125}, f"monitor.funnel = {{ overdispersed = {level} }}")
    assert rows(steps, "select band, round(overdispersed_upper, 3) from funnel") == [(band, upper)]


@pytest.mark.parametrize(("deaths", "pattern"), [(90, "unclear"), (160, "long_standing")])
def test_worse_all_along_needs_a_baseline_above_expected(deaths, pattern):
    """Against the many hospitals where few die, A's 90 deaths would be far too many."""
    past = stays({"A": deaths} | dict.fromkeys("BCDEF", 40))
    later = [row | {"discharged": row["discharged"] + timedelta(366)} for row in stays({"A": 15}, cases=110, year=2)]
    toml = "baseline = { from = 2020-01-01, to = 2020-12-31 }\nmonitor.limits = [{ odds_ratio = 1.3, h = 0.5 }]"
    steps = Steps(SUPPLIED + toml, episodes=as_csv(past + later))
    assert rows(steps, "select distinct pattern from alerts") == [(pattern,)]


def test_a_hospital_that_sends_its_patients_on_is_doubted():
    sent_on = stays({"Z": 50}, cases=500, transfer_out=0) + stays({"Z": 0}, cases=500, transfer_out=1)
    records = [row | {"principal_diagnosis": "I50"} for row in stays(dict.fromkeys("ABCDE", 100)) + sent_on]
    steps = Steps(SUPPLIED + 'cohort.principal_diagnosis = ["I50"]', episodes=as_csv(records))
    ((unit, observed, expected, message),) = rows(steps, "select unit, observed, expected, message from unit_doubts")
    assert (unit, observed, expected) == ("Z", 50, pytest.approx(50))
    assert message.startswith("It moved 50.0% of its patients to other hospitals, and the average is 8.3%")


@pytest.mark.parametrize(("risk", "told"), [(0.1, [("Z",)]), (0.001, [])], ids=["ordinary", "an eye hospital"])
def test_few_deaths_are_judged_by_those_expected(risk, told):
    steps = Steps(SUPPLIED, episodes=as_csv(stays(FIVE) + stays({"Z": 0}, risk=risk)))
    assert rows(steps, "select unit from data_quality where kind = 'few_deaths'") == told


@pytest.mark.parametrize(
    ("alerts", "found"),
    [
        (["long_standing,false,false", "changed,true,false"], ("long_standing", False, False)),
        (["long_standing,true,false", "changed,true,false"], ("long_standing", True, False)),
        (["long_standing,false,false", "changed,false,true"], ("changed", False, True)),
        (["changed,false,true", "changed,false,false"], ("changed", False, False)),
    ],
)
def test_a_unit_s_pattern_is_that_of_its_unmarked_and_settled_alerts(alerts, found):
    header = "event_name,unit,state,direction,kind,is_open,alert_id,pattern,check_data_first,provisional"
    steps = Steps(
        alerts="\n".join([header, *(f"deaths,A,active,worse,signal,false,1,{alert}" for alert in alerts)]),
        alert_verdicts="event_name::varchar,unit::varchar,alert_id::integer,precedence::integer,alert_verdict::varchar,"
        "alert_reason::varchar,alert_summary::varchar,leading_diagnosis::varchar,question::varchar",
        ranked_units="indicator,event_name,unit,unit_type,name,rank,comparison,comparison_reason,comparison_question,cases\n"
        "a,deaths,A,hospital,A,1,as_expected,Why.,What?,1",
    )
    assert rows(steps, "select verdict, alert_id from priorities") == [("as_expected", None)]
    assert rows(steps, "select pattern, pattern_in_doubt, pattern_provisional from priorities") == [found]


def test_limits_for_a_common_outcome_are_binomial_and_never_pass_every_case():
    sizes = {"A": 400, "B": 300, "C": 200, "D": 100, "E": 20, "F": 4}
    deaths = {"A": 300, "B": 170, "C": 120, "D": 70, "E": 13, "F": 3}
    records = [row for unit, cases in sizes.items() for row in stays({unit: deaths[unit]}, cases, risk=0.66)]
    steps = Steps(SUPPLIED, episodes=as_csv(records))
    highest = "select max(greatest(poisson_upper, overdispersed_upper) * expected / cases) from funnel"
    assert 0.95 < rows(steps, highest)[0][0] <= 1
    ((expected, upper),) = rows(steps, "select expected, poisson_upper from funnel where unit = 'A'")
    assert expected * upper == pytest.approx(binom.isf(0.001, 400, expected / 400), abs=2)


def test_overlapping_indicators_still_add_up_and_a_whole_hospital_one_gives_the_figures():
    narrow = stays({"A": 90, "B": 60, "C": 70, "D": 80, "E": 75}, cases=300, kind="narrow")
    records = as_csv(narrow + stays(FIVE, kind="wide"))
    overlapping = '[indicators.y]\nextends = "x"\ncohort.where.kind = ["narrow"]\n'
    parts = Steps(f'{SUPPLIED}cohort.where.kind = ["narrow", "wide"]\n{overlapping}', episodes=records)
    assert rows(parts, "select sum(observed), sum(expected) from priorities") == [(895, pytest.approx(895))]
    assert rows(parts, "from audit_priorities") == []
    whole, figures = Steps(SUPPLIED + overlapping, episodes=records), "select unit, observed, expected, excess from"
    assert rows(whole, f"{figures} priorities order by unit") == [
        pytest.approx(row) for row in rows(whole, f"{figures} unit_effects where indicator = 'x' order by unit")
    ]


def test_a_ranking_whose_expected_does_not_add_up_stops_the_build():
    steps = compared(FIVE)
    steps.sql("from ranked_units")
    steps._connection.execute("update ranked_units set expected = expected + 1 where unit = 'E'")
    with pytest.raises(VladdbError, match="ranking's expected deaths do not add up"):
        steps.sql("from audit_priorities")


def test_no_unit_is_ranked_where_none_differs_and_only_equal_units_tie():
    assert rows(compared({"A": 100, "B": 103, "C": 97, "D": 101, "E": 99}), "select distinct rank from priorities") == [
        (None,)
    ]
    assert rows(compared(FIVE | {"F": 110}), "select list(rank order by rank) from priorities") == [
        ([1, 2, 2, 4, 5, 6],)
    ]
