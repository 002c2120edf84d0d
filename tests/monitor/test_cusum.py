"""The SQL against a plain loop written from the appendix of Andrianopoulos et al. (2012)."""

import math
import random
from datetime import date

import pyarrow as pa
import pytest
from helpers import rows
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from step_helpers import Steps, charted
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

import vladdb

few = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


def appendix(cases, rho, h, reset, head_start):
    """(vlad, cusum, limit, first case of the review window or None) per case, by equations 3 to 9."""
    side = 1 if rho > 1 else -1  # The paper's CUSUM for the upper limit runs below zero.
    v, c, window = 0, side * head_start * h, 1
    for n, (o, e) in enumerate(cases, 1):
        v += e - o
        w = o * math.log(rho) - math.log(1 + (rho - 1) * e)
        c = max(c + w, 0) if rho > 1 else min(c - w, 0)
        limit = v + (c - h) / math.log(rho) if rho > 1 else v - (c + h) / math.log(rho)
        signal = abs(c) >= h
        yield v, abs(c), limit, window if signal else None
        if signal or c == 0:
            window = n + 1
        if signal:
            c = {"zero": 0, "half": side * h / 2, "carry": c - side * h}[reset]


a_case = st.tuples(st.integers(0, 1), st.floats(0.001, 0.999))
a_limit = st.tuples(st.sampled_from([0.25, 0.5, 0.7, 1.3, 2, 5]), st.floats(0.31, 3))


@pytest.mark.parametrize("reset", ["zero", "half", "carry"])
@settings(few, max_examples=12)
@given(
    units=st.lists(st.lists(a_case, min_size=1, max_size=60), min_size=1, max_size=6),
    limits=st.lists(a_limit, min_size=1, max_size=4, unique_by=lambda limit: limit[0]),
    head_start=st.sampled_from([0, 0.5]),
)
def test_curves_limits_and_signals_follow_the_appendix(reset, units, limits, head_start):
    units = [*units, [(1, 0.01)] * 40 + [(0, 0.99)] * 40]  # Crosses every limit again and again.
    listed = ", ".join(f"{{ odds_ratio = {rho}, h = {h} }}" for rho, h in limits)
    results = charted(
        f'limits = [{listed}]\nreset = "{reset}"\nhead_start = {head_start}',
        [(u, n, "2020-01-01", o, e) for u, cases in enumerate(units) for n, (o, e) in enumerate(cases)],
    )
    found = rows(
        results,
        """select vlad.vlad, vlad_limits.cusum, vlad_limits.limit_value,
            review_from_case, window_observed, window_expected
        from vlad join vlad_limits using (unit, case_number) left join signals using (unit, case_number, odds_ratio)
        order by unit, vlad_limits.odds_ratio, case_number""",
    )
    wanted = []
    for cases in units:
        for rho, h in sorted(limits):
            for n, (v, c, limit, first) in enumerate(appendix(cases, rho, h, reset, head_start), 1):
                sums = map(sum, zip(*cases[first - 1 : n], strict=True)) if first else (None, None)
                wanted.append(pytest.approx((v, c, limit, first, *sums), abs=1e-9))
    assert found == wanted
    assert sum(row[3] is not None for row in found) >= 2 * len(limits)


def test_monitor_puts_the_cases_in_order_and_takes_its_reset_and_head_start():
    cases = [(1, 0.1)] * 9 + [(0, 0.5)] * 3
    data = pa.Table.from_pylist([{"n": n, "o": o, "e": e} for n, (o, e) in enumerate(cases)][::-1])
    settings = {"limits": [{"odds_ratio": 2, "h": 2}], "reset": "carry", "head_start": 0.5}
    results = vladdb.monitor(data, order="n", observed="o", expected="e", **settings)
    wanted = [pytest.approx(row[1:3], abs=1e-9) for row in appendix(cases, 2, 2, "carry", 0.5)]
    assert rows(results, "select cusum, limit_value from vlad_limits order by case_number") == wanted


def test_a_cusum_that_reaches_h_exactly_signals():
    h = math.log(2) - math.log(1.5)
    data = pa.table({"n": [1], "o": [1], "e": [0.5]})
    results = vladdb.monitor(data, order="n", observed="o", expected="e", limits=[{"odds_ratio": 2, "h": h}])
    assert rows(results, "select case_number, limit_value = vlad from signals") == [(1, True)]


def extract(seed):
    return episodes(1500, seed, odds=lambda hospital, day: 3 if hospital == "A" and day.year > 2020 else 1)


def charts(results, until=date.max):
    cases = "semi join (from vlad where discharged <= $until) using (indicator, unit, case_number) order by all"
    return [
        rows(results, f"from {table} as t {cases}", {"until": until}) for table in ("vlad", "vlad_limits", "signals")
    ]


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "until"), [(0, date(2021, 12, 31)), (7, date(2022, 5, 17))])
def test_row_order_threads_and_later_episodes_change_nothing(seed, until):
    def built(records, threads):
        return Steps(HEART_FAILURE + BASELINE_2020, episodes=as_csv(records)).on_threads(threads)

    records = extract(seed)
    whole = built(records, threads=1)
    assert all(charts(whole, until))
    assert charts(built(random.Random(seed).sample(records, len(records)), threads=4)) == charts(whole)
    assert charts(built([record for record in records if record["discharged"] <= until], 2)) == charts(whole, until)


def test_a_restart_begins_curve_and_cusum_again_and_case_numbers_go_on():
    monitor = "[monitor]\nrestart = [2022-01-01]\nhead_start = 0.5\nlimits = [{ odds_ratio = 2, h = 3 }]"
    results = Steps(HEART_FAILURE + BASELINE_2020 + monitor, episodes=as_csv(extract(1)))
    found = rows(
        results,
        """select segment, year(discharged), case_number, observed, expected, vlad.vlad, cusum
        from vlad join vlad_limits using (unit, case_number) where unit = 'A' order by case_number""",
    )
    assert {row[:2] for row in found} == {(1, 2021), (2, 2022)}
    assert [row[2] for row in found] == list(range(1, len(found) + 1))
    for segment in (1, 2):
        part = [row for row in found if row[0] == segment]
        wanted = appendix([row[3:5] for row in part], 2, 3, "zero", 0.5)
        assert [row[5:] for row in part] == [pytest.approx(row[:2], abs=1e-9) for row in wanted]


def test_cases_of_one_day_go_by_episode_id_as_text():
    toml = """
        inputs.episodes = "episodes.csv"
        [indicators.own]
        outcome = { kind = "column", column = "event" }
        risk.expected = "risk"
        """
    text = "episode_id,hospital,discharged,event,risk\n9,A,2020-01-02,1,.5\n10,A,2020-01-02,0,.25\n99,A,2020-01-01,0,.5"
    results = Steps(toml, episodes=text)
    assert rows(results, "select episode_id, vlad from vlad order by case_number") == [
        ("99", 0.5),
        ("10", 0.75),
        ("9", 0.25),
    ]
