"""The profile through the steps, on awkward cohorts."""

import numpy as np
import pytest
from helpers import rows, run, write_project
from scipy import special
from step_helpers import Steps

CAUSES = ["I25.9", "i21", "I50.0", "C34", "R99", "Cancer", ""]


@pytest.fixture(scope="module")
def cohort():
    """Synthetic. Hospitals differ a lot. Each has a ward "1", H00 has no other, and H01 has no deaths."""
    rng = np.random.default_rng(5)
    wards = [(0, 1)] + [(hospital, ward) for hospital in range(1, 12) for ward in (1, 2, 3)]
    place = np.repeat(np.arange(len(wards)), rng.integers(30, 90, len(wards)))
    hospital, ward = np.array(wards)[place].T
    size = len(place)
    age, male = rng.integers(45, 81, size), rng.random(size) < 0.5
    units = rng.normal(0, 0.8, 12)[hospital] + rng.normal(0, 0.4, len(wards))[place]
    risk = special.expit(-1.6 + 0.04 * (age - 60))
    died = (rng.random(size) < special.expit(special.logit(risk) + 0.3 * male + units)) & (hospital != 1)
    within_ward = np.arange(size) - np.searchsorted(place, place)
    return {
        "episode_id": np.arange(size),
        "patient_id": np.arange(size),
        "discharged": np.full(size, "2020-01-01"),
        "hospital": np.char.mod("H%02d", hospital),
        "ward": ward,
        "team": ward,
        "age": age,
        "sex": np.where(male, "male", "female"),
        "gender": np.where(male, "man", "woman"),
        "risk": risk,
        "died": died,
        "hospital_type": np.array(["regional", "municipal"])[hospital % 2],
        "postcode": np.arange(size) % 300,
        "country": np.full(size, "here"),
        "frail": np.where(~died & (age > 78), "no", "yes"),
        "in_h02": hospital == 2,
        "in_ward_1": ward == 1,
        "survived": ~died,
        "first_few": within_ward < 4,
        "first_30": within_ward < 30,
        "even": within_ward % 5 == 0,
    }


PROJECT = """
inputs = { episodes = "episodes.csv", deaths = { path = "deaths.csv", complete_to = 2021-01-01 } }
monitor.enabled = false

[indicators.main]
outcome = { kind = "death_within", days = 30 }
risk.numeric = ["age"]
profile.unit_types = ["hospital", "ward"]
profile.risk_groups = 4
profile.patient = { sex = "female" }
profile.context = { ward_volume = "1", hospital_type = "regional" }
profile.thresholds = { rate = 0.1 }

[indicators.alike]
outcome = { kind = "column", column = "even" }
cohort.require = ["first_30"]
profile = { unit_types = ["hospital", "ward"], context = { hospital_type = "regional" }, thresholds = { rate = 0.25 } }
"""
BY_AGE = 'outcome.kind = "in_hospital_death"\nrisk.numeric = ["age"]'
VARIANTS = {
    "sampled": 'profile = { method = "mcmc", chains = 2, risk_groups = 2, context.hospital_type = "regional" }',
    "hasty": 'profile = { method = "mcmc", chains = 2, draws = 20, risk_groups = 2 }',
    "teams": 'profile = { unit_types = ["hospital", "team"], thresholds = { icc = 0.9 } }',
    "wards": 'profile.unit_types = ["hospital", "ward"]',
    "terms": 'profile.patient = { gender = "woman", sex = "female", postcode = "1", country = "here" }',
    "misspelt": 'profile.context = { hospital_type = "Regionnal", sex = "female" }',
    "separated": 'profile.patient = { frail = "yes" }',
    "ungrouped": 'risk.categorical = { sex = "female" }\nprofile = { risk_groups = 0, patient = { sex = "male" } }',
    "one_hospital": 'cohort.require = ["in_h02"]\nprofile = { risk_groups = 2 }',
    "one_ward_each": 'cohort.require = ["in_ward_1"]\nprofile = { unit_types = ["hospital", "ward"], risk_groups = 2 }',
    "no_events": 'cohort.require = ["survived"]\nprofile = {}',
    "no_cases": "cohort.age = [1, 2]\nprofile = {}",
    "small": 'cohort.require = ["first_few"]\nprofile = { unit_types = ["hospital", "ward"], risk_groups = 2 }',
}
SUPPLIED = '[indicators.supplied]\noutcome.kind = "in_hospital_death"\nrisk.expected = "risk"\nprofile.risk_groups = 0'


def as_csv(cohort):
    return "\n".join(",".join(map(str, row)) for row in [cohort, *zip(*cohort.values(), strict=True)])


@pytest.fixture(scope="module")
def results(cohort):
    dead = cohort["patient_id"][cohort["died"]]
    deaths = ["patient_id,died_on,cause", *(f"{p},2020-01-01,{CAUSES[n % len(CAUSES)]}" for n, p in enumerate(dead))]
    toml = [PROJECT, SUPPLIED, *(f"[indicators.{name}]\n{BY_AGE}\n{keys}" for name, keys in VARIANTS.items())]
    return Steps("\n".join(toml), episodes=as_csv(cohort), deaths="\n".join(deaths))


def of(results, indicator, table, columns, rest=""):
    return rows(results, f"select {columns} from {table} where indicator = '{indicator}' {rest}")


def findings(results, indicator):
    return " ".join(f"{kind}: {message}" for kind, message in of(results, indicator, "data_quality", "kind, message"))


def test_ward_1_of_two_hospitals_is_two_wards(results, cohort):
    wards = dict(of(results, "main", "league_table", "unit, cases", "and unit_type = 'ward'"))
    assert len(wards) == 34
    for hospital in ("H00", "H01"):
        assert wards[f"{hospital}/1"] == np.sum((cohort["hospital"] == hospital) & (cohort["ward"] == 1))


def test_any_inner_unit_is_nested_as_a_ward_is(results):
    teams, wards = (of(results, name, "league_table", "unit, residual", "order by 1") for name in ("teams", "wards"))
    assert teams == wards


def test_every_ranked_unit_is_in_units(results):
    assert rows(results, "select indicator, unit from league_table anti join units using (indicator, unit)") == []


def test_a_hospital_with_one_ward_splits_its_residual_by_the_variances(results):
    residuals = dict(of(results, "main", "league_table", "unit, residual"))
    variances = dict(of(results, "main", "profile_variances", "unit_type, variance", "and model = 3"))
    assert residuals["H00"] / residuals["H00/1"] == pytest.approx(variances["hospital"] / variances["ward"])


def test_a_unit_with_no_deaths_is_shrunk_and_ranked_first(results, cohort):
    assert of(results, "supplied", "league_table", "events, rank, band", "and unit = 'H01'") == [(0, 1, "lower")]
    residual = dict(of(results, "supplied", "league_table", "unit, residual"))["H01"]
    (intercept,), (slope,) = of(results, "supplied", "profile_effects", "estimate", "and model = 3 order by position")
    ((variance,),) = of(results, "supplied", "profile_variances", "variance")
    risks = special.expit(intercept + slope * special.logit(cohort["risk"][cohort["hospital"] == "H01"]) + residual)
    # A shrunken residual is the variance times the events that it leaves unexplained.
    assert residual == pytest.approx(variance * (0 - risks.sum()))


def test_every_interval_holds_its_estimate(results):
    for table in ("profile_models", "profile_auc", "profile_variances", "profile_effects", "league_table"):
        names = [name[:-6] for name in results.sql(f"from {table} limit 0").column_names if name.endswith("_lower")]
        for name in set(names) - {"auc_change", "pcv"}:
            query = f"select bool_and(coalesce({name} between {name}_lower and {name}_upper, false)) from {table}"
            assert rows(results, f"{query} where {name} is not null") == [(True,)], name


def quantile_groups(values, groups):
    cuts = np.quantile(values, np.arange(1, groups) / groups, method="inverted_cdf")
    return 1 + np.searchsorted(np.unique(cuts), values)


def test_auc_changes_match_the_pairs_of_cases_and_have_no_interval(results, cohort):
    residuals, died = dict(of(results, "main", "league_table", "unit, residual")), cohort["died"]
    group, male = quantile_groups(cohort["age"], 4), cohort["sex"] == "male"
    hospital = np.array([residuals[unit] for unit in cohort["hospital"]])
    ward = np.array([residuals[f"{h}/{w}"] for h, w in zip(cohort["hospital"], cohort["ward"], strict=True)])

    def wins(model, added):
        terms = dict(of(results, "main", "profile_effects", "term, estimate", f"and model = {model}"))
        score = np.array([terms.get(f"risk_group={g}", 0) for g in group]) + terms["sex=male"] * male + added
        return (np.sign(np.round(score[died][:, None] - score[~died], 10)) + 1) / 2

    for unit_type, added in {"all": hospital + ward, "hospital": hospital, "ward": ward}.items():
        gain = wins(3, added) - wins(2, 0)
        found = of(
            results,
            "main",
            "profile_auc",
            "auc_change, auc_change_upper",
            f"and model = 3 and unit_type = '{unit_type}'",
        )
        assert found == [(pytest.approx(gain.mean(), abs=1e-8), None)]
    assert rows(results, "select count(pcv) > 0, count(pcv_lower) + count(pcv_upper) from profile_variances") == [
        (True, 0)
    ]


def test_characteristics_by_hospital_type(results, cohort):
    assert of(results, "main", "profile_characteristics", "distinct stratum", "order by 1") == [
        ("all",),
        ("hospital_type=municipal",),
        ("hospital_type=regional",),
    ]
    chosen = "and stratum = 'hospital_type=regional'"
    found = dict(of(results, "main", "profile_characteristics", "characteristic, value", chosen))
    own = cohort["hospital_type"] == "regional"
    _, ward, volumes = np.unique(
        np.char.add(cohort["hospital"], cohort["ward"].astype(str)), return_inverse=True, return_counts=True
    )
    wanted = {
        "share of cases": own.mean(),
        "event rate": cohort["died"][own].mean(),
        "hospital count": 6,
        "ward count": 16,
        "cases per ward": np.median(volumes[np.unique(ward[own])]),
        "age": cohort["age"][own].mean(),
        "sex=male": np.mean(cohort["sex"][own] == "male"),
        "risk_group=4": np.mean(quantile_groups(cohort["age"], 4)[own] == 4),
        "ward_volume=2": np.mean(quantile_groups(volumes[ward], 3)[own] == 2),
    }
    assert {name: found[name] for name in wanted} == pytest.approx(wanted)


def test_causes_of_death_by_chapter_and_block(results, cohort):
    n = np.bincount(np.arange(cohort["died"].sum()) % len(CAUSES))
    circulatory = n[:3].sum()
    assert of(results, "main", "profile_causes", "cause, deaths, share", "order by position") == [
        ("Diseases of the circulatory system", circulatory, circulatory / n.sum()),
        ("Ischaemic heart diseases", n[0] + n[1], (n[0] + n[1]) / circulatory),
        ("Other forms of heart disease", n[2], n[2] / circulatory),
        ("Neoplasms", n[3], n[3] / n.sum()),
        ("Other", n[4] + n[5], (n[4] + n[5]) / n.sum()),
        ("Not recorded", n[6], n[6] / n.sum()),
    ]
    assert of(results, "alike", "profile_causes", "*") == []


def test_a_variance_of_zero_is_ordinary(results):
    assert set(of(results, "alike", "profile_variances", "variance, icc, mor, pcv, variance_upper > 0")) == {
        (0, 0, 1, None, True)
    }
    assert set(of(results, "alike", "league_table", "residual, rank, band")) == {(0, 1, "as_expected")}
    assert "profile" not in findings(results, "alike")


@pytest.mark.parametrize(
    ("indicator", "verdict", "words"),
    [
        ("main", "particular_units", "above the threshold, and the hospital matters to"),
        ("wards", "particular_units", "act on the particular ones"),
        ("teams", "mixed", "any action should address every hospital alike"),
        ("alike", "all_units", "20.0%, within the threshold, and the hospital matters little"),
        ("hasty", "unknown", "did not converge"),
        ("one_hospital", "unknown", "cannot say"),
        ("no_events", "unknown", "cannot say"),
        ("no_cases", "unknown", "cannot say"),
    ],
)
def test_the_reading(results, indicator, verdict, words):
    (found,) = of(results, indicator, "profile_reading", "verdict, reading, thresholds, caveats", "and depth = 1")
    assert found[0] == verdict
    assert words in found[1]
    assert "AUC gain of at least 0.05." in found[2]
    assert "on the fitted cases" in found[3]
    assert "never cancels a signal" in found[3]


@pytest.mark.parametrize(
    ("indicator", "words"),
    [
        ("hasty", "not_converged: Model 3 of the profile did not reach a reliable result"),
        ("terms", "leaves out sex=male: collinear"),
        ("terms", "leaves out postcode: its 300 levels"),
        ("terms", 'leaves out country: every case has the level "here"'),
        ("misspelt", 'No case has hospital_type = "Regionnal"'),
        ("misspelt", "sex varies within clusters"),
        ("separated", "no finite estimate of frail=no,"),
        ("ungrouped", "leaves out sex: it is already a term"),
        ("one_hospital", "cannot give the hospital variance: there is only one"),
        ("one_ward_each", "cannot give the ward variance: every hospital has only one"),
        ("no_events", "no_profile"),
        ("small", "The median ward has only 4 cases"),
    ],
)
def test_awkward_profiles_say_what_happened(results, indicator, words):
    assert words in findings(results, indicator)


def test_what_cannot_be_estimated_is_empty_and_the_rest_stands(results):
    assert of(results, "separated", "profile_effects", "term", "and model = 3 and odds_ratio is null") == [
        ("frail=no",)
    ]
    assert of(results, "one_ward_each", "profile_variances", "variance > 0", "order by depth") == [(True,), (None,)]
    assert of(results, "one_ward_each", "league_table", "distinct unit_type") == [("hospital",)]
    assert of(results, "no_events", "profile_models", "model") == []
    assert of(results, "terms", "profile_models", "description", "and model = 2") == [("+ gender",)]


def test_without_groups_model_1_is_the_risk_score_itself(results):
    score = of(results, "ungrouped", "profile_risk_terms", "term, estimate")
    assert dict(of(results, "ungrouped", "profile_effects", "term, estimate", "and model = 1")) == pytest.approx(
        dict(score), abs=1e-4
    )
    supplied = of(results, "supplied", "profile_effects", "term, estimate", "and model = 1 and position = 1")
    assert [term for term, _ in supplied] == ["risk_log_odds"]
    assert 0.5 < supplied[0][1] < 1.5


def test_mcmc_stores_its_diagnostics_and_dic(results):
    models = results.sql("from profile_models where indicator = 'sampled' order by model").to_pydict()
    assert (models["model"], models["converged"]) == ([1, 3, 4], [True] * 3)
    # With flat priors and plenty of cases, a single-level model's DIC is its AIC.
    assert models["dic"][0] == pytest.approx(models["aic"][0], abs=0.5)
    assert models["dic_change"][1] == pytest.approx(models["dic"][1] - models["dic"][0])
    assert models["dic_change"][1] < -50
    assert of(results, "sampled", "profile_diagnostics", "parameter", "and model = 3 order by 1") == [
        ("hospital",),
        ("intercept",),
        ("risk_group=2",),
    ]
    assert "not_converged" not in findings(results, "sampled")
    assert of(results, "main", "profile_diagnostics", "*") == []


@pytest.mark.slow
def test_the_command_says_loudly_that_chains_have_not_converged(cohort, tmp_path):
    toml = f'inputs.episodes = "episodes.csv"\nmonitor.enabled = false\n[indicators.x]\n{BY_AGE}\n{VARIANTS["hasty"]}'
    done = run("build", write_project(tmp_path, toml, episodes=as_csv(cohort)))
    assert "WARNING: x: Model 3 of the profile did not reach a reliable result" in done.stderr
    assert "R-hat is" in done.stderr
