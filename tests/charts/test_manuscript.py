"""The figures of the two papers, from the command line."""

import json
import re

import pytest
from helpers import attempt, rows, run

from vladdb import charts
from vladdb.cli.commands import _CHART_KINDS

PROFILED = "heart_failure_30_day"


def drawn(demo, tmp_path, *options):
    run("chart", demo.folder, "--out", tmp_path / "chart.json", *options)
    return (tmp_path / "chart.json").read_text("utf-8")


def test_the_command_has_every_chart_of_python():
    assert sorted(_CHART_KINDS) == charts.__all__


@pytest.mark.parametrize("kind", ["vlad", "trend", "funnel", "league_table"])
def test_names_and_the_caption_can_be_left_out(demo, tmp_path, kind):
    chosen = [PROFILED] if kind == "league_table" else ["stroke_mortality", "--unit", "H03"]
    options = ["--kind", kind, "--indicator", *chosen]
    [(name,)] = rows(demo, "select distinct name from units where unit = 'H03'")
    assert name in drawn(demo, tmp_path, *options)
    bare = drawn(demo, tmp_path, *options, "--no-names", "--no-caption")
    assert not re.search(rf"{name}|H\d\d", bare)
    assert len(json.loads(bare)["title"]["subtitle"]) <= 2


def test_an_option_that_does_not_fit_the_kind_is_refused(demo, tmp_path):
    for options, said in ((["--kind", "trend"], "needs --unit"), (["--kind", "roc", "--unit", "H03"], "takes no")):
        assert (
            said in attempt("chart", demo.folder, "--indicator", PROFILED, "--out", tmp_path / "x.svg", *options).stderr
        )


def test_the_roc_legend_has_intervals_and_the_league_table_its_icc(demo):
    curves = {point["curve"] for point in charts.profile_roc(demo, PROFILED).datasets["points"]}
    assert all(re.search(r"AUC 0\.\d{3} \(0\.\d{3} to 0\.\d{3}\)$", curve) for curve in curves)
    [(icc,)] = rows(demo, "select icc from profile_reading where indicator = ? and depth = 1", [PROFILED])
    assert f"ICC {icc:.1%} (" in " ".join(charts.league_table(demo, PROFILED, caption=False).title.subtitle)


def test_the_cohort_flow_leaves_out_rules_that_exclude_nobody(demo):
    [(indicator,), *_] = rows(demo, "select indicator from cohort_flow where step > 0 and excluded = 0 order by all")
    [(rules,)] = rows(demo, "select count(*) from cohort_flow where indicator = ? and excluded > 0", [indicator])
    assert len(charts.cohort_flow(demo, indicator).datasets["steps"]) == 1 + rules
