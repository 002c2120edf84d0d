"""Each kind of finding is one file, which the manual lists and a test names. Here some run alone, on small tables."""

import re
import runpy

import pytest
from helpers import rows
from step_helpers import Steps

from vladdb.paths import SQL

WRITER = runpy.run_path(str(SQL.parent / "docs" / "write_findings.py"))
FILES = {path.stem: path for path in WRITER["files"]()}
PROFILED = {"profile_fits": "indicator\nx"}
CATEGORIES = "indicator,variable,from_model,levels,max_levels,usable,reference,asked_reference,depth::integer"


def test_the_manual_is_current():
    assert WRITER["PAGE"].read_text("utf-8") == WRITER["page"]()


def test_each_kind_has_one_file_which_opens_with_its_rule():
    assert len(FILES) == len(WRITER["files"]()) > 0
    assert [kind for kind, path in FILES.items() if not re.match("-- (?!Needs)", path.read_text("utf-8"))] == []


def test_each_kind_is_named_in_a_test():
    tests = "".join(path.read_text("utf-8") for path in SQL.parent.glob("tests/**/test_*.py"))
    assert [kind for kind in FILES if not re.search(f"[\"']{kind}[\"':]", tests)] == []


def found(kind, columns="message", **tables):
    """What the kind's own file finds in these tables."""
    query = FILES[kind].read_text("utf-8").replace(" as note", " as message")
    return rows(Steps(**tables), f"select {columns} from (\n{query}) order by all")


def test_a_missing_reference_level_is_named_unless_the_model_is_of_a_group():
    assert found(
        "absent_reference",
        "model_id, message",
        scoring_models="indicator,model_id,diagnosis_group\nx,a,\nx,b,\nx,c,I50",
        fitted_terms="indicator,model_id,term,status\nx,a,sex=M,reference\nx,b,sex=F,reference\nx,c,sex=M,reference",
        risk_variables="indicator,variable,reference\nx,sex,F",
    ) == [("a", "No case has the reference level sex=F, so sex=M is the reference.")]


def test_five_events_and_five_others_are_needed_for_each_term():
    models = """
        indicator,model_id,method,cases,events
        x,enough,maximum_likelihood,100,10
        x,few events,maximum_likelihood,100,9
        x,few others,firth,100,91
        x,published,published,100,1
    """
    names = ["enough", "few events", "few others", "published"]
    coefficients = "\n".join(["indicator,model_id", *(f"x,{name}" for name in names * 2)])
    assert found("few_events", "model_id", scoring_models=models, coefficients=coefficients) == [
        ("few events",),
        ("few others",),
    ]


@pytest.mark.parametrize(("count", "expected"), [(0, []), (3, [(3,)])])
def test_diagnoses_of_no_episode_are_counted(count, expected):
    assert found("unlinked_diagnoses", "affected", unlinked_rows=f"diagnoses\n{count}") == expected


def test_cases_that_no_month_holds_are_unscored():
    assert found(
        "unscored_cases",
        "indicator, affected",
        defined_indicators="indicator,cases\nx,10\ny,5",
        unit_months="indicator,cases\nx,3\nx,4\ny,5",
    ) == [("x", 3)]


def test_a_context_term_must_be_constant_within_some_unit():
    ((message,),) = found(
        "profile_context",
        profile_categories=f"{CATEGORIES}\nx,sex,4,2,20,true,F,F,\nx,type,4,2,20,true,a,a,1\nx,age,2,2,20,true,a,a,",
        profile_terms="indicator,from_model,variable\nx,4,sex\nx,4,type\nx,2,age",
        **PROFILED,
    )
    assert message.startswith("The context term sex varies within clusters")


def test_a_profile_says_which_reference_it_took_instead():
    ((message,),) = found(
        "profile_reference",
        profile_categories=f"{CATEGORIES}\nx,sex,2,2,20,true,F,female,\nx,type,4,2,20,true,a,a,1",
        profile_terms="indicator,from_model,variable\nx,2,sex\nx,4,type",
        **PROFILED,
    )
    assert re.match('No case has sex = "female".* commonest level, "F"', message)


def test_a_profile_says_why_it_leaves_out_each_term():
    assert found(
        "profile_dropped_term",
        profile_categories=f"""
            {CATEGORIES}
            x,kept,2,3,20,true,a,a,
            x,many,2,21,20,false,a,a,
            x,same,2,1,20,false,a,a,
            x,scored,2,2,20,true,a,a,
        """,
        profile_terms="indicator,from_model,variable,term,position\nx,2,kept,kept=b,1\nx,2,kept,kept=c,2",
        profile_coefficients="indicator,term\nx,kept=b",
        **PROFILED,
    ) == [
        ("The profile leaves out kept=c: collinear with the terms before.",),
        ("The profile leaves out many: its 21 levels are over the limit of 20. Merge some of them.",),
        ('The profile leaves out same: every case has the level "a".',),
        ("The profile leaves out scored: it is already a term of the risk score.",),
    ]


@pytest.mark.parametrize(("method", "words"), [("laplace", "left empty"), ("mcmc", "prior")])
def test_a_separated_term_is_named_with_what_became_of_it(method, words):
    ((message,),) = found(
        "profile_separation",
        profile_coefficients="indicator,term,separated\nx,rare,true\nx,common,false",
        profiles=f"indicator,method\nx,{method}",
    )
    assert "estimate of rare, since" in message and words in message


def test_small_units_are_a_warning_only_under_laplace():
    assert found(
        "profile_small_units",
        "indicator",
        profile_units="indicator,depth,unit_type,cases\nx,1,ward,9\ny,1,ward,10\nz,1,ward,9",
        profile_levels="indicator,depth\nx,1\ny,1\nz,1",
        profiles="indicator,method\nx,laplace\ny,laplace\nz,mcmc",
    ) == [("x",)]


def test_an_unknown_variance_is_named_once_with_its_reason():
    variances = """
        indicator,model,unit_type,depth,units,variance
        x,3,hospital,1,5,0.1
        x,3,ward,2,5,
        x,4,ward,2,5,
    """
    assert found("profile_variance", profile_variances=variances, profiles="indicator,outer_type\nx,hospital") == [
        ("Model 3 of the profile cannot give the ward variance: every hospital has only one.",)
    ]
