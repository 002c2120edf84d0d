"""A program written against a release keeps working: its commands, TOML keys, Python calls and result tables."""

import shlex
import tomllib
from datetime import date

import click
import pytest
import tomli_w
from helpers import attempt, command, copy_project
from release_helpers import RECORDS, answer, broken_promises, command_facts, function_facts, recorded, surface, unpack

import vladdb


@pytest.fixture(scope="module")
def every_key(release, tmp_path_factory):
    """The changelog's upgrade step keeps the cases whose look-back begins before the extract."""
    settings = unpack("every_key", tmp_path_factory.mktemp("every_key"), release) / "vladdb.toml"
    keys = tomllib.loads(settings.read_text("utf-8"))
    episodes = keys["inputs"]["episodes"]
    episodes = episodes if isinstance(episodes, dict) else {"path": episodes}
    keys["inputs"]["episodes"] = episodes | {"complete_from": date(1990, 1, 1)}
    settings.write_text(tomli_w.dumps(keys), "utf-8")
    return vladdb.build(settings.parent)


def test_no_command_flag_parameter_key_or_column_is_gone_and_nothing_more_is_needed(every_key, release):
    released = set((RECORDS[release] / "surface.txt").read_text(encoding="utf-8").splitlines())
    assert broken_promises(released, surface(every_key)) == []


@pytest.mark.parametrize("name", ["indicators", "vlad", "signals", "responses", "profiles"])
def test_every_toml_key_means_what_it_did(every_key, release, name):
    figures = recorded(release, "every_key/results.json")[name]
    # These charts have been corrected since: 1.0.0's under Firth's penalty, and those with diagnosis groups.
    since = """select indicator from models where method = 'firth' or diagnosis_group is not null
        union select indicator from indicators where parent_indicator is not null"""
    corrected = {row["indicator"] for row in answer(every_key, since)} if name in ("vlad", "signals") else set()
    now, then = (
        [row for row in found if row.get("indicator") not in corrected]
        for found in (answer(every_key, figures["query"]), figures["rows"])
    )
    if name == "responses":  # The changelog says that the default responses are reworded.
        then = [row | {"response": row["response"].replace("The unit's", "The")} for row in then]
    assert now == [pytest.approx(row) for row in then] != []


def test_the_python_calls_of_the_manual_work(every_key):
    with vladdb.open(every_key.folder) as results:
        signals = results.sql("from signals where indicator = $name", {"name": "own"})
        assert len(results.signals.filter(results["signals"].indicator == "own").to_pandas()) == len(signals) > 0
        unit = signals["unit"][0].as_py()
        charts = [results.chart("own", unit, style="signals", x="date"), vladdb.charts.vlad(results, "own", unit)]
        for name in ("calibration", "cohort_flow", "funnel", "league_table", "odds_ratios", "profile_roc", "roc"):
            charts.append(getattr(vladdb.charts, name)(results, "own"))
        assert all(chart.layer for chart in charts)
        with pytest.raises(vladdb.VladdbError) as error:
            results.sql("from mistyped")
        assert "mistyped" in error.value.problems[0]


@pytest.mark.slow
def test_each_command_line_exits_as_it_did(upgraded, release, tmp_path, monkeypatch):
    released = recorded(release, "exit_codes.json")
    assert set(released.values()) == {0, 1, 2, 3}
    monkeypatch.chdir(copy_project(upgraded.folder, tmp_path / "project"))
    vladdb.build().close()  # So that no alert is new, whatever the upgrade corrected.
    # The first line with each exit code has a process of its own.
    apart = {code: line for line, code in reversed(released.items())}.values()
    assert {
        line: (command if line in apart else attempt)(*shlex.split(line)).returncode for line in released
    } == released


@pytest.mark.parametrize(
    ("today", "keeps"),
    [
        (lambda a, b=1, c=2, *, d=3: None, True),
        (lambda a=0, b=1: None, True),
        (lambda a: None, False),
        (lambda a, b: None, False),
        (lambda a, b=2: None, False),
        (lambda a, c=2, b=1: None, False),
        (lambda a, *, b=1: None, False),
        (lambda a, b=1, *, c: None, False),
    ],
)
def test_a_function_may_gain_options_and_lose_nothing(today, keeps):
    released = set(function_facts("f", lambda a, b=1: None))
    assert (broken_promises(released, set(function_facts("f", today))) == []) == keeps


@pytest.mark.parametrize(
    ("options", "keeps"),
    [
        ({"--x": {"type": click.Choice("abc"), "multiple": True}, "--y": {}}, True),
        ({"--y": {"type": click.Choice("ab")}}, False),
        ({"--x": {"type": click.Choice("a")}}, False),
        ({"--x": {"type": click.Choice("ab")}, "--y": {"required": True}}, False),
    ],
)
def test_a_command_may_gain_options_and_lose_nothing(options, keeps):
    def facts(options):
        return set(command_facts("c", click.Command("c", params=[click.Option([k], **v) for k, v in options.items()])))

    assert (broken_promises(facts({"--x": {"type": click.Choice("ab")}}), facts(options)) == []) == keeps
