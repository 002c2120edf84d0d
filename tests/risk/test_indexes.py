"""The comorbidity indexes."""

import csv
import string

from helpers import rows
from step_helpers import Steps
from synthetic import as_csv

INDEXES = {
    "charlson": "charlson = true",
    "quan": 'charlson = "quan_2011"',
    "shmi": 'charlson = "shmi"',
    "elixhauser": "elixhauser = true",
    "frailty": "frailty = true",
}
SCORES = """select indicator, episode_id, value from case_terms inner join cases using (case_key)"""


def project(indexes=INDEXES, more=""):
    listed = (
        f'[indicators.{name}]\noutcome.kind = "in_hospital_death"\nrisk.{key}\n{more}' for name, key in indexes.items()
    )
    return 'inputs.episodes = "episodes.csv"\n' + "\n".join(listed)


def with_codes(*lists):
    same = {"hospital": "A", "discharged": "2020-01-01", "died": 0}
    return as_csv([{"episode_id": codes, "secondary_diagnoses": codes} | same for codes in lists])


def test_scores_add_weights_and_count_related_conditions_once():
    codes = "I50.0;I50.9;C34.1;C78.0;E66.0;F00.1;N39.0"
    scores = {name: score for name, _, score in rows(Steps(project(), episodes=with_codes(codes)), SCORES)}
    assert scores == {
        "charlson": 1 + 6 + 1,
        "quan": 2 + 6 + 2,
        "shmi": 13 + 14 + 14,
        "elixhauser": 7 + 12 - 4,
        "frailty": 10.3,
    }


def test_only_elixhauser_s_score_can_be_negative():
    found = rows(Steps(project(), episodes=with_codes("E11.2;F32.0")), SCORES)
    assert {name: score for name, _, score in found if name in ("shmi", "elixhauser")} == {"shmi": 0, "elixhauser": -3}


def test_charlson_bands_hold_the_cases_with_no_condition_too():
    toml = project({"shmi": INDEXES["shmi"]}, "risk.charlson_bands = [0, 1, 6]")
    steps = Steps(toml, episodes=with_codes("Z00", "E11.2", "I21.0", "I71.0"))
    assert dict(rows(steps, SCORES.replace("indicator, episode_id, value", "episode_id, level"))) == {
        "Z00": "0", "E11.2": "0", "I21.0": "1", "I71.0": "6",
    }  # fmt: skip


def test_a_look_back_takes_every_index_from_earlier_episodes():
    episodes = """
        episode_id,patient_id,hospital,admitted,discharged,principal_diagnosis,secondary_diagnoses,died
        earlier,1,A,2019-06-01,2019-06-02,F00,I50,0
        now,1,A,2020-01-01,2020-01-02,J18,C78,0
    """
    whole = '{ path = "episodes.csv", complete_from = 2018-01-01 }'
    toml = project(more="risk.look_back_years = 2").replace('"episodes.csv"', whole)
    found = rows(Steps(toml, episodes=episodes), SCORES)
    assert sorted(found) == [
        (name, "now", score) for name, score in sorted(zip(INDEXES, [2, 4, 27, 7, 7.1], strict=True))
    ]


def test_every_code_has_the_published_lists_weight(shared):
    def listed(name):
        with (shared / "data" / "code_lists" / f"{name}.csv").open(encoding="utf-8") as stream:
            return [row for row in csv.DictReader(stream) if row["category"] != "Age"]

    def weighed(codes, weights, column):
        return [
            (tuple(row["icd10_codes"].split("|")), float(weight[column]))
            for row, weight in zip(codes, weights, strict=False)
        ]

    charlson = listed("CHARLSON_WEIGHTS")
    published = {
        "shmi": weighed(listed("CHARLSON_UK_SHMI_v1.60"), charlson, "uk_shmi_weights"),
        "elixhauser": weighed(listed("ELIXHAUSER_QUAN"), listed("ELIXHAUSER_WEIGHTS"), "van_walraven_weights"),
        "frailty": weighed(listed("HFRS"), listed("HFRS"), "weight"),
    }
    every_code = [f"{letter}{number:03}" for letter in string.ascii_uppercase for number in range(1000)]
    steps = Steps(project().partition("\n")[2])
    steps.give(code_dictionary=as_csv([{"code": code, "is_icd10": True} for code in every_code]))
    matches = (
        "select code, weight from code_matches inner join code_lists using (list_id, indicator) where indicator = ?"
    )
    for name, conditions in published.items():
        theirs = [(code, weight) for code in every_code for starts, weight in conditions if code.startswith(starts)]
        assert sorted(rows(steps, matches.replace("?", f"'{name}'"))) == sorted(theirs)
    # The lists have Quan's weights of 2011, but not his codes. The conditions stand there in another order.
    both = "select old.weight, new.weight from code_lists as old inner join code_lists as new using (name)"
    ours = rows(steps, f"{both} where old.indicator = 'charlson' and new.indicator = 'quan' order by old.list_id")
    places = [0, 1, 2, 3, 4, 5, 6, 7, 8, 14, 9, 10, 11, 12, 13, 15, 16]
    assert ours == [(float(charlson[at]["charlson_weights"]), float(charlson[at]["quan_weights"])) for at in places]
