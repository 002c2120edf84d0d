"""Risk models against row-level fits, and what happens when a fit is not straightforward."""

import math
from datetime import date

import numpy as np
import pytest
import statsmodels.api as sm
from helpers import rows
from scipy import stats
from step_helpers import Steps
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

RECORDS = episodes(3000, odds=lambda hospital, day: 1.5 if day.year == 2022 else 1)


def between(first, last, records=RECORDS):
    return [record for record in records if first <= record["discharged"] <= last]


def year(number):
    return between(date(number, 1, 1), date(number, 12, 31))


def design(records):
    return np.array([[1, r["age"] >= 70, "N17" in r["secondary_diagnoses"]] for r in records], dtype=float)


def outcomes(records):
    return np.array([record["died"] for record in records])


def logistic(records, columns=None, **options):
    x = design(records) if columns is None else columns
    return sm.GLM(outcomes(records), x, sm.families.Binomial(), **options).fit(tol=1e-12)


def estimates(results, model="baseline"):
    return dict(rows(results, "select term, estimate from coefficients where model_id = ?", [model]))


def named(fit):
    return pytest.approx(dict(zip(["intercept", "age=70", "renal"], fit.params, strict=True)), abs=1e-7)


def auc(records, risks):
    events = outcomes(records) == 1
    return stats.mannwhitneyu(risks[events], risks[~events]).statistic / events.sum() / (~events).sum()


def test_each_period_is_judged_under_the_baseline_model_and_refitted():
    results = Steps(HEART_FAILURE + BASELINE_2020, episodes=as_csv(RECORDS))
    baseline = logistic(year(2020))
    assert estimates(results) == named(baseline)
    fit = {(row["period"], row["refitted"]): row for row in results.sql("from model_fit").to_pylist()}
    for period, records in {"year_1": year(2021), "year_2": year(2022), "overall": RECORDS}.items():
        risks, kept = baseline.predict(design(records)), fit[period, False]
        logits = np.log(risks / (1 - risks))
        assert (kept["cases"], kept["events"]) == (len(records), outcomes(records).sum())
        assert kept["auc"] == pytest.approx(auc(records, risks))
        assert fit[period, True]["auc"] == pytest.approx(auc(records, logistic(records).fittedvalues))
        assert kept["calibration_slope"] == pytest.approx(logistic(records, sm.add_constant(logits)).params[1])
        intercept = logistic(records, np.ones(len(records)), offset=logits).params[0]
        assert kept["calibration_intercept"] == pytest.approx(intercept)
        assert kept["hl_p"] == pytest.approx(stats.chi2.sf(kept["hl_statistic"], kept["hl_df"]))
    assert fit["year_2", False]["odds_ratio_lower"] > 1
    assert fit["year_1", False]["odds_ratio_lower"] < 1 < fit["year_1", False]["odds_ratio_upper"]


def test_a_rolling_model_sees_only_the_months_before_and_never_changes():
    toml = HEART_FAILURE + "[baseline]\nrolling_months = 12"
    whole = Steps(toml, episodes=as_csv(RECORDS))
    assert estimates(whole, "2021-01") == named(logistic(year(2020)))
    assert estimates(whole, "2022-03") == named(logistic(between(date(2021, 3, 1), date(2022, 2, 28))))
    assert rows(whole, "select count(*), bool_and(fitted_to < scores_from) from models") == [(24, True)]
    assert rows(whole, "select bool_and(model_id = strftime(discharged, '%Y-%m')) from vlad") == [(True,)]
    across_models = "select count(*) from vlad_limits join vlad using (unit, case_number) where segment > 1"
    assert rows(whole, across_models) == [(0,)]

    # Everyone dies in the month being scored, and the extract ends there.
    changed = [
        r | {"died": 1} if r["discharged"] >= date(2022, 3, 1) else r for r in between(date.min, date(2022, 3, 31))
    ]
    early = Steps(toml, episodes=as_csv(changed))
    for query in (
        "from coefficients where model_id <= '2022-03' order by all",
        "select episode_id, expected from vlad where discharged <= '2022-03-31' order by all",
    ):
        assert rows(early, query) == rows(whole, query)


OWN = """
inputs.episodes = "episodes.csv"
baseline = { from = 2020-01-01, to = 2020-12-31 }
[indicators.x]
outcome = { kind = "in_hospital_death" }
"""


def counted(*groups):
    """Episodes from (columns, cases, deaths), in the baseline unless `columns` says otherwise."""
    cases = [columns | {"died": int(n < deaths)} for columns, count, deaths in groups for n in range(count)]
    return as_csv(
        [{"episode_id": n, "hospital": "A", "discharged": "2020-06-01"} | case for n, case in enumerate(cases)]
    )


def findings(results, kind):
    found = "from model_findings union all by name select file as kind, note as message from result_checks"
    return [message for (message,) in rows(results, f"select message from ({found}) where kind = ?", [kind])]


def test_a_term_with_no_events_is_fitted_with_firths_penalty():
    table = counted(({"sex": "M"}, 50, 10), ({"sex": "F"}, 20, 0), ({"sex": "F", "discharged": "2021-01-01"}, 1, 0))
    results = Steps(OWN + 'risk.categorical = { sex = "male" }', episodes=table)
    # In a two-by-two table the penalty adds a half to each cell.
    male, female = math.log(10.5 / 40.5), math.log(0.5 / 20.5)
    assert estimates(results)["sex=female"] == pytest.approx(female - male, abs=1e-6)
    # It would expect 10.8 deaths, had the intercept not been fitted again.
    assert rows(results, "select sum(expected) from scored_cases where in_baseline") == [(pytest.approx(10),)]
    assert rows(results, "select method from models") == [("firth",)]
    assert findings(results, "firth")


def test_constant_and_collinear_terms_are_dropped_and_unseen_levels_are_the_reference():
    def case(age, codes="", source="home", discharged="2020-06-01"):
        return {"age": age, "secondary_diagnoses": codes, "source": source, "discharged": discharged}

    later = "2021-01-01"
    table = counted(
        (case(55), 100, 10),
        (case(55, "N17"), 100, 20),
        (case(65), 100, 20),
        (case(65, "N17"), 100, 36),
        (case(55, source="prison", discharged=later), 1, 0),
        (case(85, discharged=later), 1, 0),
        (case(55, "G20", discharged=later), 1, 0),
    )
    risk = """
        risk.age_bands = [50, 60, 70, 80]
        risk.age_reference = 50
        risk.categorical = { source = "home" }
        risk.comorbidities = { renal = ["N17"], renal_again = ["N17-N19"], parkinsons = ["G20"] }
        """
    results = Steps(OWN + risk.replace("  ", ""), episodes=table)
    assert set(estimates(results)) == {"intercept", "age=60", "renal"}
    [(dropped,)] = rows(results, "select dropped_terms from models")
    assert "renal_again (collinear)" in dropped and "parkinsons (constant)" in dropped
    assert rows(results, "select expected from vlad order by episode_id") == [
        pytest.approx((p,)) for p in (0.1, 0.2, 0.1)
    ]
    unseen = " ".join(findings(results, "unseen_level"))
    assert "source=prison" in unseen and "age=80" in unseen


def test_backward_selection_keeps_only_terms_that_matter():
    groups = [
        ({"secondary_diagnoses": f"{strong};{idle}"}, 200, 60 if strong else 20)
        for strong in ("", "N17")
        for idle in ("", "G20")
    ]
    risk = 'risk.select = "backward"\nrisk.comorbidities = { renal = ["N17"], parkinsons = ["G20"] }'
    results = Steps(OWN + risk, episodes=counted(*groups))
    assert estimates(results) == pytest.approx({"intercept": math.log(1 / 9), "renal": math.log(27 / 7)})
    assert rows(results, "select dropped_terms from models") == [("parkinsons (not selected)",)]


def test_the_charlson_index_counts_each_family_once_at_its_heaviest():
    scores = {
        "": 0,
        "I21.0;I25.2": 1,
        "E11.9;E11.2": 2,
        "K70.3;K72.1;F03": 4,
        "C50.9;C78.0": 6,
        "I10;C44.9": 0,
        "B20": 6,
    }
    later = [({"secondary_diagnoses": codes, "discharged": f"2021-01-0{n}"}, 1, 0) for n, codes in enumerate(scores, 1)]
    table = counted(({"secondary_diagnoses": ""}, 90, 10), ({"secondary_diagnoses": "I50"}, 100, 20), *later)
    results = Steps(OWN + "risk.charlson = true", episodes=table)
    # The odds are 1 to 8 at a score of 0, and double with each point.
    wanted = [pytest.approx((2**score / (8 + 2**score),)) for score in scores.values()]
    assert rows(results, "select expected from vlad order by case_number") == wanted


def test_a_look_back_takes_comorbidities_from_other_episodes_only():
    def patient(name, earlier, own, day, died):
        stay = {"patient_id": name, "hospital": "A", "died": 0}
        yield stay | {
            "episode_id": f"{name}a",
            "admitted": earlier,
            "discharged": earlier,
            "principal_diagnosis": "N17",
        }
        yield stay | {
            "episode_id": name,
            "admitted": day,
            "discharged": day,
            "principal_diagnosis": "I50",
            "secondary_diagnoses": own,
            "died": died,
        }

    people = [(f"r{n}", "2019-01-01", "", "2020-06-01", int(n < 10)) for n in range(20)]
    people += [(f"s{n}", "2001-01-01", "", "2020-06-01", int(n < 2)) for n in range(20)]
    people += [("five years", "2016-06-01", "", "2021-06-01", 0), ("own code", "2016-05-31", "N17", "2021-06-01", 0)]
    risk = 'cohort.principal_diagnosis = ["I50"]\nrisk = { look_back_years = 5, comorbidities = { renal = ["N17"] } }'
    results = Steps(OWN + risk, episodes=as_csv([row for p in people for row in patient(*p)]))
    assert dict(rows(results, "select episode_id, expected from vlad")) == pytest.approx(
        {"five years": 0.5, "own code": 0.1}
    )
