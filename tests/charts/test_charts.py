import json
import xml.etree.ElementTree as ElementTree
from datetime import date, timedelta

import numpy as np
import pyarrow as pa
import pytest
import vl_convert
from helpers import attempt, rows, run
from report_helpers import HOSPITALS, MARKUP, build_awkward

import vladdb
from vladdb import charts
from vladdb.charts.curves import LEAST_EXPECTED, MOST_CASES
from vladdb.charts.files import save

PROFILED = "heart_failure_30_day"
TIMES = "\N{MULTIPLICATION SIGN}"


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return build_awkward(tmp_path_factory.mktemp("awkward"))


def texts(chart):
    """Check a chart against Vega-Lite's schema, draw it, and return the text in the picture."""
    picture = ElementTree.fromstring(vl_convert.vegalite_to_svg(chart.to_dict()))
    assert 300 < float(picture.get("width")) < 1000
    return " ".join(" ".join(text.itertext()) for text in picture.findall(".//{*}text"))


def monitored(observed, order=None, **options):
    data = pa.table({"order": order or range(len(observed)), "died": observed, "risk": [0.1] * len(observed)})
    return vladdb.monitor(data, order="order", observed="died", expected="risk", **options)


@pytest.mark.parametrize("style", ["limits", "signals"])
@pytest.mark.parametrize(("x", "axis"), [("case", "Case number"), ("date", "Date of discharge")])
def test_a_vlad_explains_itself(awkward, style, x, axis):
    text = texts(awkward.chart("deaths", MARKUP, style, x))
    for words in (HOSPITALS[0][1], "Synthetic </style><b> data", axis, "Worse than expected", "Cases to review"):
        assert words in text
    assert (f"Level 3: odds {TIMES}1.75 or {TIMES}0.25" in text) == (style == "limits")


def test_a_vlad_draws_the_published_curve_limits_and_windows(awkward):
    drawn = awkward.chart("deaths", MARKUP).datasets
    curve = rows(awkward, "select vlad::double from vlad where unit = ? order by case_number", [MARKUP])
    assert [case["vlad"] for case in drawn["cases"]] == pytest.approx([value for (value,) in curve], abs=0.005)
    limits = "select case_number, direction, level, limit_value::double from vlad_limits where unit = ?"
    for case, direction, level, value in rows(awkward, limits, [MARKUP]):
        assert drawn["cases"][case - 1][direction][level - 1] == pytest.approx(value, abs=0.005)
    windows = rows(awkward, "select from_case, to_case from alerts where unit = ? order by 1", [MARKUP])
    assert [(window["from_case"], window["to_case"]) for window in drawn["windows"]] == windows


def test_a_vlad_with_no_signal_draws(awkward):
    text = texts(awkward.chart("deaths", "birch"))
    assert "It has reached no limit" in text
    assert "Cases to review" not in text


def test_a_long_series_keeps_its_outline_and_every_signal():
    results = monitored(np.random.default_rng(1).random(50_000) < 0.11)
    drawn = results.chart("monitor", "all").datasets
    signals = rows(results, "select case_number, direction, level from signals order by all")
    assert [(signal["case_number"], signal["direction"], signal["level"]) for signal in drawn["signals"]] == signals
    kept = {case["case_number"]: case["vlad"] for case in drawn["cases"]}
    # Each listed case comes with the one before it, from which its step starts.
    assert len(kept) < MOST_CASES + 2 * LEAST_EXPECTED * len(drawn["windows"]) < 10_000
    assert {1, 50_000, *(case for case, *_ in signals)} <= set(kept)
    [extremes] = rows(results, "select min(vlad)::double, max(vlad)::double from vlad")
    assert (min(kept.values()), max(kept.values())) == pytest.approx(extremes, abs=0.005)


def test_monitor_results_draw_by_date_only_if_they_have_dates():
    days = [date(2021, 1, 1) + timedelta(days=3 * day) for day in range(60)]
    assert "Mar 2021" in texts(monitored([1, 0] * 30, days).chart("monitor", "all", x="date"))
    undated = monitored([1])
    assert "Expected minus observed events" in texts(undated.chart("monitor", "all"))
    with pytest.raises(vladdb.VladdbError, match='Use x="case"'):
        undated.chart("monitor", "all", x="date")
    with pytest.raises(vladdb.VladdbError, match="have only VLADs"):
        charts.funnel(undated, "monitor")


def test_a_limit_on_one_side_alone_draws():
    results = monitored([1, 0] * 30, limits=[{"odds_ratio": 2, "h": 4.5}])
    assert f"Level 1: odds {TIMES}2" in texts(results.chart("monitor", "all"))


@pytest.mark.parametrize(
    ("draw", "indicator", "words"),
    [
        (charts.funnel, "stroke_mortality", "99.8%, chance alone"),
        (charts.calibration, "stroke_mortality", "Observed rate of deaths"),
        (charts.roc, "stroke_mortality", "Baseline AUC 0."),
        (charts.odds_ratios, "stroke_mortality", "Age 85 and over"),
        (charts.cohort_flow, "stroke_mortality", "age outside 30-89"),
        (charts.profile_roc, PROFILED, "Model 3: ward alone AUC 0."),
        (charts.league_table, PROFILED, "the average hospital"),
        (lambda *both: charts.league_table(*both, "ward"), PROFILED, "its own hospital"),
    ],
)
def test_each_other_chart_draws_and_says_that_the_demo_is_synthetic(demo, draw, indicator, words):
    text = texts(draw(demo, indicator))
    assert words in text
    assert "Synthetic data" in text


def test_the_league_table_is_the_published_one(demo):
    drawn = charts.league_table(demo, PROFILED).datasets["units"]
    published = "select exp(residual_lower) from league_table where unit_type = 'hospital' order by rank, unit"
    assert [(unit["odds_ratio_lower"],) for unit in drawn] == rows(demo, published)


def test_the_funnel_and_the_league_table_give_their_dates(demo):
    [(start, monitored_from, end)] = rows(
        demo, "select baseline_from, monitor_from, monitor_to from indicators where indicator = ?", [PROFILED]
    )
    [(compared_from,)] = rows(demo, "select distinct from_date from funnel where indicator = ?", [PROFILED])
    assert start < monitored_from < compared_from
    for draw, first in ((charts.funnel, compared_from), (charts.league_table, start)):
        said = " ".join(texts(draw(demo, PROFILED)).split())
        assert f"{first.day} {first:%b %Y} to {end.day} {end:%b %Y}" in said


def test_a_funnel_for_one_unit_names_no_other(awkward):
    assert "Alder Infirmary" in charts.funnel(awkward, "deaths").to_json()
    own = charts.funnel(awkward, "deaths", "BIRCH")
    assert len(own.datasets["units"]) == len(HOSPITALS)
    assert "Clínica Birch" in texts(own)
    assert "alder" not in own.to_json().lower()


@pytest.mark.parametrize(
    ("draw", "arguments", "message"),
    [
        (charts.vlad, ("death", "ALDER"), 'no indicator "death". Did you mean "deaths"'),
        (charts.vlad, ("deaths", "Alder Inf"), 'Did you mean "ALDER"'),
        (charts.vlad, ("deaths", "ALDER", "lines"), 'no style "lines"'),
        (charts.league_table, ("deaths",), "has no profile"),
        (charts.odds_ratios, ("deaths",), "its risk is supplied"),
    ],
)
def test_a_chart_that_cannot_be_drawn_says_why(awkward, draw, arguments, message):
    with pytest.raises(vladdb.VladdbError, match=message):
        draw(awkward, *arguments)


@pytest.mark.parametrize(
    ("extension", "start"), [("PNG", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<svg"), ("html", b"<!doctype")]
)
def test_the_extension_picks_the_format(awkward, tmp_path, extension, start):
    path = tmp_path / "new" / f"chart.{extension}"
    save(awkward.chart("deaths", MARKUP), path)
    assert path.read_bytes().startswith(start)
    assert MARKUP.encode() not in path.read_bytes()


def test_the_command_writes_the_chart_that_was_asked_for(awkward, tmp_path):
    asked = ["chart", awkward.folder, "--indicator", "deaths", "--unit", "ALDER", "--style", "signals", "--x", "date"]
    run(*asked, "--out", tmp_path / "chart.json")
    written = json.loads((tmp_path / "chart.json").read_text(encoding="utf-8"))
    assert written["datasets"] == awkward.chart("deaths", "ALDER").datasets
    assert "Date of discharge" in json.dumps(written)
    refused = attempt(*asked, "--out", tmp_path / "chart.gif")
    assert refused.returncode == 1
    assert ".png" in refused.stderr
