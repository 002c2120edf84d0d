"""All of São Paulo's admissions, against R."""

import csv
import tomllib

import pytest
import tomli_w
from helpers import copy_project, rows
from step_helpers import Steps

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(shared, tmp_path_factory):
    copy = copy_project(shared / "data" / "sao_paulo_all", tmp_path_factory.mktemp("all") / "project")
    # The reference takes in December, whose low volume would make it provisional.
    complete, settings = '{ path = "episodes.sql", complete_to = 2020-12-31 }', copy / "vladdb.toml"
    settings.write_text(settings.read_text("utf-8").replace('"episodes.sql"', complete), "utf-8")
    return copy


def expected(path):
    with path.open(encoding="utf-8") as stream:
        return list(csv.reader(stream))[1:]


def test_groups_and_totals_are_r_s(folder):
    steps = Steps.of_project(folder).on_threads(2)
    totals = rows(
        steps, "select unit, cases, observed, modelled from compared_units semi join diagnosis_groups using (indicator)"
    )
    groups = rows(steps, "select diagnosis_group, cases, events, expected from diagnosis_groups order by 1")
    assert [[str(cell) for cell in group[:3]] for group in groups] == expected(folder / "expected" / "groups.csv")
    assert [group[3] for group in groups] == pytest.approx([group[2] for group in groups], abs=1e-5)
    theirs = {unit: rest for unit, *rest in expected(folder / "expected" / "totals.csv")}
    assert {unit: [str(cases), str(deaths)] for unit, cases, deaths, _ in totals} == {
        unit: rest[:2] for unit, rest in theirs.items()
    }
    large = [(ours, float(theirs[unit][2])) for unit, *_, ours in totals if float(theirs[unit][2]) >= 100]
    assert len(large) > 100
    assert max(abs(ours / r_s - 1) for ours, r_s in large) < 0.015
    ((apart, excess),) = rows(steps, "select count_if(not comparable), sum(excess) from ranked_units")
    assert (apart, excess) == (55, pytest.approx(385, abs=25))
    assert rows(steps, "select excess from ranked_units where unit = '2077396'") == [(pytest.approx(-82, abs=5),)]


def test_the_shmi_lookup_groups_them_too(folder, shared):
    settings = tomllib.loads((folder / "vladdb.toml").read_text(encoding="utf-8"))
    lookup = {
        "path": str(shared / "data" / "code_lists" / "icd10_ccs_shmi142.csv"),
        "code": "icd10",
        "group": "shmi_group",
    }
    settings["indicators"]["all_causes"]["risk"]["by_diagnosis"]["lookup"] = lookup
    settings["indicators"]["all_causes"]["cohort"] = {"age": [80, 125]}  # Fewer cases, with many of the deaths.
    settings |= {"sources": {"admissions": "../admissions.parquet"}, "inputs": {"episodes": "../episodes.sql"}}
    (folder / "shmi").mkdir()
    (folder / "shmi" / "vladdb.toml").write_text(tomli_w.dumps(settings), encoding="utf-8")
    groups = rows(
        Steps.of_project(folder / "shmi").on_threads(2), "select title, events, expected from diagnosis_groups"
    )
    assert sum(title.startswith("Group ") for title, *_ in groups) > 25
    assert [group[2] for group in groups] == pytest.approx([group[1] for group in groups], abs=1e-5)


def test_bypass_gives_the_risks_and_the_validation_of_rms(folder):
    steps = Steps.of_project(folder / "surgery").on_threads(2)
    risks = dict(rows(steps, "select episode_id, expected from case_risks where indicator = 'bypass'"))
    theirs = {episode: float(risk) for episode, risk in expected(folder / "surgery" / "expected" / "risks.csv")}
    assert risks == pytest.approx(theirs, abs=1e-6)
    ours = {
        measure: figures
        for measure, *figures in rows(steps, "select measure, apparent, corrected from model_validation")
    }
    for measure, apparent, corrected in expected(folder / "surgery" / "expected" / "model_validation.csv"):
        assert ours[measure][0] == pytest.approx(float(apparent), abs=1e-5)
        allowed = {"auc": 0.004, "calibration_slope": 0.02, "brier": 0.0007}[measure]
        assert ours[measure][1] == pytest.approx(float(corrected), abs=allowed)
