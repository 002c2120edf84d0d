"""Splines, interactions and validation, against statsmodels and NumPy on the cases themselves."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from helpers import rows
from step_helpers import Steps
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

from vladdb import VladdbError
from vladdb.charts.risk import odds_ratios, spline
from vladdb.paths import SQL
from vladdb.statistics import matrices

PLAIN = HEART_FAILURE.replace("risk.age_bands = [60, 70]\nrisk.age_reference = 60\n", "")
CURVED = PLAIN + 'risk.splines = { age = [62, 67, 71, 77] }\nrisk.categorical = { sex = "male" }\n'
RECORDS = [row | {"age": row["age"] + number % 7 / 7} for number, row in enumerate(episodes(1500))]
RISKS = "select expected from case_risks order by episode_id"


def fitted(toml, records=RECORDS, **options):
    return Steps(toml, episodes=as_csv(records), **options)


def risks(steps):
    return [risk for (risk,) in rows(steps, RISKS)]


def test_a_spline_and_its_interactions_give_the_risks_of_a_natural_cubic_spline():
    steps = fitted(CURVED + 'risk.interactions = [["Sex", "age"], ["renal", "sex"]]')
    frame = pd.DataFrame(RECORDS).assign(renal=lambda frame: frame.secondary_diagnoses.str.contains("N17"))
    formula = "died ~ cr(age, knots=[67, 71], lower_bound=62, upper_bound=77, constraints='center') * sex + renal * sex"
    assert risks(steps) == pytest.approx(smf.logit(formula, frame).fit(disp=0).predict().tolist(), abs=1e-8)
    assert ("sex=female:age''(62 67 71 77)",) in rows(steps, "select term from coefficients")


def test_the_curve_is_the_odds_against_the_median_patient_s():
    steps = fitted(PLAIN + "risk.splines = { age = 4 }")
    ages = {row["episode_id"]: row["age"] for row in RECORDS if "N17" not in row["secondary_diagnoses"]}
    odds = {
        ages[episode]: risk / (1 - risk)
        for episode, risk in rows(steps, "select episode_id, expected from case_risks")
        if episode in ages
    }
    median = np.quantile([row["age"] for row in RECORDS], 0.5, method="inverted_cdf")
    curve = dict(rows(steps, "select value, odds_ratio from spline_curves"))
    assert len(curve) > 40
    assert curve == pytest.approx({age: odds[age] / odds[median] for age in curve})


def test_a_spline_s_interval_is_that_of_statsmodels():
    import statsmodels.api as sm

    steps = fitted(PLAIN + "risk.splines = { age = 4 }")
    [(knots,)] = rows(steps, "select knots from spline_knots")

    def natural(ages):
        """Another basis for the same curves."""
        cubed = [np.maximum(np.asarray(ages, float) - knot, 0) ** 3 for knot in knots]
        slopes = [(part - cubed[-1]) / (knots[-1] - knot) for part, knot in zip(cubed[:-1], knots, strict=False)]
        return np.column_stack([ages, *(slope - slopes[-1] for slope in slopes[:-1])])

    by_id = {str(row["episode_id"]): row["age"] for row in RECORDS}
    renal = "select risk_pattern from risk_patterns where term = 'renal'"
    cases = rows(steps, f"select episode_id, observed::integer, (risk_pattern in ({renal}))::integer from case_risks")
    ids, died, has_renal = zip(*cases, strict=True)
    design = np.column_stack([natural([by_id[each] for each in ids]), has_renal, np.ones(len(ids))])
    covariance = sm.Logit(np.array(died), design).fit(disp=0).cov_params()[:3, :3]
    [(median,)] = rows(steps, "select value from spline_curves where odds_ratio = 1")
    ages, widths = zip(*rows(steps, "select value, ln(odds_ratio_upper / odds_ratio) from spline_curves"), strict=True)
    moved = natural(ages) - natural([median])
    assert widths == pytest.approx(1.959964 * np.sqrt(((moved @ covariance) * moved).sum(axis=1)), rel=1e-3, abs=1e-9)


def test_a_term_that_interacts_with_a_number_is_told_at_its_median():
    """Three patients differ from the reference one, a man of median age, in sex, in age and in both."""
    probes = [("M", 70), ("F", 70), ("M", 77), ("F", 77)]
    records = [row | {"age": int(row["age"])} for row in RECORDS]
    records += [RECORDS[0] | {"episode_id": f"{sex}{age}", "sex": sex, "age": age} for sex, age in probes]
    records += [RECORDS[1] | {"episode_id": f"median-{number}", "age": 70} for number in range(150)]
    steps = fitted(CURVED.replace('"N17"', '"B20"') + 'risk.interactions = [["sex", "age"]]', records)
    odds = dict(rows(steps, "select episode_id, expected / (1 - expected) from case_risks"))
    told = steps.sql((SQL / "queries" / "explain.sql").read_text(encoding="utf-8"), {"episode_id": "F77"}).to_pylist()
    assert told[0]["risk"] == pytest.approx(odds["M70"] / (1 + odds["M70"]))
    assert {row["variable"]: row["odds_ratio"] for row in told[1:]} == pytest.approx(
        {
            "sex": odds["F70"] / odds["M70"],
            "age": odds["M77"] / odds["M70"],
            "sex:age": odds["F77"] * odds["M70"] / odds["F70"] / odds["M77"],
        }
    )
    assert rows(steps, "select odds_ratio from spline_curves where value = 77") == [
        (pytest.approx(odds["M77"] / odds["M70"]),)
    ]
    about = steps.sql("from indicators").to_pylist()[0]
    assert [(term["words"], term["odds_ratio"]) for term in odds_ratios(steps, about).datasets["terms"]] == [
        ("Sex: female", pytest.approx(odds["F70"] / odds["M70"]))
    ]
    assert "percentile" in spline(steps, about, "age").chart("hf", None).to_json()


@pytest.mark.parametrize(("count", "outer"), [(3, 0.1), (5, 0.05), (7, 0.025)])
def test_a_number_of_knots_lie_at_harrell_s_quantiles_of_the_baseline(count, outer):
    steps = fitted(PLAIN + f"risk.splines = {{ age = {count} }}" + BASELINE_2020)
    ages = [row["age"] for row in RECORDS if row["discharged"].year == 2020]
    [(knots,)] = rows(steps, "select knots from spline_knots")
    assert knots == pytest.approx(np.quantile(ages, np.linspace(outer, 1 - outer, count)), rel=1e-5)


def test_knots_are_kept_with_their_model():
    toml = PLAIN + "risk.splines = { age = 4 }" + BASELINE_2020
    first, later = fitted(toml), [row for row in RECORDS if row["discharged"].year > 2020 or row["age"] > 72]
    second = fitted(toml, later).after(first, "fits", "spline_knots")
    query = "select expected from vlad order by episode_id"
    assert rows(second, query) == rows(first, query)


def test_knots_that_tie_leave_a_straight_line():
    steps = fitted(PLAIN + "risk.splines = { age = 5 }", [row | {"age": row["age"] // 70} for row in RECORDS])
    assert rows(steps, "select term from coefficients") == [("intercept",), ("age",), ("renal",)]


def test_selection_keeps_a_term_for_as_long_as_its_interaction():
    records = [
        row | {"died": row["died"] or (row["sex"] == "F" and "N17" in row["secondary_diagnoses"] and number % 2)}
        for number, row in enumerate(RECORDS)
    ]
    toml = (
        PLAIN + 'risk.categorical = { sex = "male" }\nrisk.interactions = [["sex", "renal"]]\nrisk.select = "backward"'
    )
    steps = fitted(toml, [row | {"died": int(row["died"])} for row in records])
    assert rows(steps, "select term, p_value > 0.1 from coefficients where term like 'sex%'") == [
        ("sex=female", True),
        ("sex=female:renal", False),
    ]


@pytest.mark.parametrize("separated", [False, True])
def test_a_sparse_design_gives_the_dense_one_s_fit(monkeypatch, separated):
    toml = CURVED.replace('"N17"]', '"N17"], same = ["N17"]') + 'risk.select = "backward"' + BASELINE_2020
    records = [row | {"died": 0} if separated and row["sex"] == "F" else row for row in RECORDS]
    query = """select term, method, estimate, std_error from fitted_terms inner join fits using (model_id)
        order by model_id, term"""
    dense = rows(fitted(toml, records), query)
    monkeypatch.setattr(matrices, "MOST_DENSE_CELLS", 400)
    assert rows(fitted(toml, records), query) == [pytest.approx(row) for row in dense]
    assert {method for _, method, *_ in dense} == {"firth" if separated else "maximum_likelihood"}


def test_a_fit_that_would_pass_the_memory_limit_is_refused_with_the_limit_that_it_needs():
    steps = Steps(risk_terms="indicator,variable,kind,entries\nx,age,number,30000000")
    steps._connection.execute("set memory_limit = '2GB'")
    with pytest.raises(VladdbError, match=r"indicators\.x\.risk: .* needs --memory-limit 5GB"):
        steps.sql("from audit_model_sizes")


def test_validation_is_seeded_finds_the_optimism_of_noise_and_changes_no_model():
    noise = np.random.default_rng(1).normal(size=(400, 12)).round(2)
    records = [
        row | {f"n{column}": value for column, value in enumerate(own)}
        for row, own in zip(RECORDS[:400], noise, strict=True)
    ]
    toml = PLAIN + f"risk.numeric = {[f'n{column}' for column in range(12)]}\n"
    steps, query = (
        fitted(toml + "risk.validate = 40", records),
        "select measure, apparent, corrected from model_validation",
    )
    found = {measure: figures for measure, *figures in rows(steps, query)}
    assert found["auc"][0] == pytest.approx(rows(steps, "select auc from model_fit")[0][0])
    assert found["auc"][1] < found["auc"][0] - 0.04
    assert found["calibration_slope"][1] < 0.7 < found["calibration_slope"][0]
    assert found["brier"][1] > found["brier"][0]
    assert rows(fitted(toml + "risk.validate = 40", records[::-1]), query) == rows(steps, query)
    hashed = "select model_hash from risk_definitions"
    assert rows(Steps(toml.split("\n", 3)[3]), hashed) == rows(steps, hashed)


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ("risk.splines = { age = [70, 60, 80] }", "risk.splines.age: a spline needs 3 to 20 knots in rising order"),
        ("risk.splines = { age = 2 }", "risk.splines.age: 2 will not do"),
        ('risk.interactions = [["renal", "renl"]]', '"renl", which is no term. Did you mean "renal"'),
        ('risk.charlson = "quan"', 'risk.charlson: write true for the weights of 1987, or "quan_2011"'),
        ("risk.recalibrate = true", "Add `coefficients`"),
        ("monitor.by_group = true", "needs diagnosis groups"),
    ],
)
def test_a_faulty_definition_says_what_to_write(keys, problem):
    with pytest.raises(VladdbError, match=problem):
        fitted(PLAIN + keys)


def test_risk_factors_are_a_unit_s_shares_and_means_beside_the_others():
    frame = pd.DataFrame(RECORDS).assign(renal=lambda frame: frame.secondary_diagnoses.str.contains("N17"))
    frame = frame.assign(**{"sex=female": frame.sex == "F", "sex=male": frame.sex == "M"})
    frame = frame[frame.discharged.map(lambda day: day.year == 2022)]
    found = rows(
        fitted(CURVED + BASELINE_2020), "select term, in_unit, in_other_units from risk_factors where unit = 'A'"
    )
    assert [term for term, *_ in found] == ["age", "renal", "sex=female", "sex=male"]
    for term, own, others in found:
        assert (own, others) == pytest.approx(
            (frame[frame.hospital == "A"][term].mean(), frame[frame.hospital != "A"][term].mean())
        )
