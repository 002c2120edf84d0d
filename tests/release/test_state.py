"""A release's state.duckdb opens whole. It is seen through the results, whatever format it is kept in now."""

import re

import pytest
from helpers import copy_project, rows, run
from release_helpers import answer, recorded, unpack

import vladdb

LAST_RUN = 4


@pytest.fixture
def released(release):
    return recorded(release, "reviewed/results.json")


def then_and_now(released, results, table):
    """The rows that the release published last, and today's, in the columns that it had."""
    then = released[table]["rows"]
    return then, answer(results, f"select {', '.join(then[0])} from ({released[table]['query']})")


def uncorrected(found):
    """The changelog says how patterns, and the charts of an indicator with diagnosis groups, move.

    It also says that `expected_from` is reworded, so only its dates are compared.
    """
    return [
        row | {"pattern": None, "expected_from": " ".join(re.findall(r"\d[\d-]+", row.get("expected_from") or ""))}
        for row in found
        if not row.get("indicator", "").startswith("grouped")
    ]


def test_the_state_holds_every_kind_of_model_alert_and_review(released):
    def seen(table, column):
        return {row[column] for row in released[table]["rows"]}

    assert seen("models", "method") == {"maximum_likelihood", "firth", "supplied"}
    assert seen("models", "model_id") >= {"baseline", "2021-01", "2021-06"}
    assert seen("alerts", "state") == {"active", "merged", "withdrawn"}
    assert seen("alerts", "review_status") == {"unreviewed", "open", "investigating", "closed", "reopened"}
    assert seen("alert_history", "change") >= {"appeared", "merged", "withdrawn", "returned", "reopened"}
    assert seen("reviews", "finding") == {None, "data", "case_mix", "resources", "process", "staff", "none"}


@pytest.mark.parametrize("table", ["alerts", "alert_history", "reviews", "models", "unit_limits"])
def test_a_build_on_the_same_extract_changes_no_row(released, upgraded, table):
    then, now = map(uncorrected, then_and_now(released, upgraded, table))
    if table == "unit_limits":  # The changelog says how a limit with a false-alarm target moves.
        for row in then:
            row["h"] = pytest.approx(row["h"], rel=0.02 * ((row["indicator"], row["odds_ratio"]) == ("fixed", 2)))
        assert now == then
        return
    assert now == [pytest.approx(row) for row in then]


def test_every_alert_keeps_its_owner_and_its_dates(released, upgraded):
    then, now = (
        [[row.get(name) for name in ("alert_id", "owner", "notified_on", "due_on")] for row in each]
        for each in then_and_now(released, upgraded, "alerts")
    )
    assert now[: len(then)] == then


@pytest.mark.parametrize("table", ["runs", "run_steps"])
def test_every_run_is_kept_and_the_next_follows(released, upgraded, table):
    then, now = then_and_now(released, upgraded, table)
    assert now[:-1] == then
    assert now[-1]["run_id"] == LAST_RUN + 1


def test_the_models_are_reused_though_their_baseline_has_changed(released, upgraded):
    fitted_again = "select distinct diagnosis_group from models where not reused and method <> 'supplied'"
    assert rows(upgraded, fitted_again) in ([], [("other",)])
    assert ("fixed",) in rows(upgraded, "select indicator from data_quality where kind = 'baseline_changed'")
    # Firth's penalty biases the mean risk, which a release may correct through the intercept.
    then, now = (
        [
            row
            for row in terms
            if (row["indicator"], row["term"]) != ("firth", "intercept") and not row["model_id"].endswith("/other")
        ]
        for terms in then_and_now(released, upgraded, "coefficients")
    )
    assert now == then


@pytest.mark.slow
def test_a_stored_firth_model_is_corrected_once(rebuilt, tmp_path):
    balance = "select events, expected from model_fit where indicator = 'firth' and period = 'baseline'"
    again = vladdb.build(copy_project(rebuilt.folder, tmp_path / "project"))
    for results in (rebuilt, again):
        ((observed, expected),) = rows(results, balance)
        assert expected == pytest.approx(observed)


@pytest.mark.slow
def test_a_review_may_come_before_any_build_and_a_later_signal_reopens_its_alert(release, released, tmp_path):
    folder = unpack("reviewed", tmp_path, release)
    ids = {row["unit"]: row["alert_id"] for row in released["alerts"]["rows"]}
    run("review", str(ids["reopened"]), folder, "--status", "closed", "--by", "QA")
    extract = folder / "episodes.csv"
    last = next(line for line in extract.read_text().splitlines() if line.startswith("closed-02,"))
    more = [last.replace("closed-02", f"closed-0{n}").replace("2021-01-03", f"2021-01-0{n + 1}") for n in (3, 4, 5)]
    extract.write_text("\n".join([extract.read_text().rstrip(), *more]))
    results = vladdb.build(folder)
    then, now = then_and_now(released, results, "reviews")
    assert (now[:-1], now[-1]["review_id"]) == (then, len(then) + 1)
    wanted = {row["alert_id"]: row["review_status"] for row in uncorrected(released["alerts"]["rows"])}
    wanted |= {ids["reopened"]: "closed", ids["closed"]: "reopened"}
    assert (
        dict(rows(results, "select alert_id, review_status from alerts where indicator not like 'grouped%'")) == wanted
    )
