"""ICD-10-CM's letters, before and after the dot, and two codes in one cell."""

import pytest
from helpers import rows
from step_helpers import Steps

from vladdb.definitions.codes import parse_range

# For each range: the codes that it takes, of those that any range here names.
RANGES = {
    "C00-C97": {"C43.9", "C4A.9", "C44.9", "C75.9", "C7A.090", "C7B.1", "C76.0", "C78.0"},
    "C43": {"C43.9"},
    "C43-C44": {"C43.9", "C4A.9", "C44.9"},
    "C4A-C44": {"C4A.9", "C44.9"},
    "C60-C76": {"C75.9", "C7A.090", "C7B.1", "C76.0"},
    "C77-C80": {"C78.0"},
    "C7A.0": {"C7A.090"},
    "I10-I15": {"I10"},
    "I1": {"I10", "I1A.0"},
    "J40-J44": {"J44.9"},
    "J40-J47": {"J44.9", "J4A.0"},
    "M05-M10": {"M1A.00X0"},
    "F00-F03": {"F03.C11"},
    "I21.A1": {"I21.A1"},
    "Q": {"QA0.0101"},
}
CODES = sorted(set().union(*RANGES.values()))


def steps(keys, cells):
    lines = [f'{number},A,2020-01-05,0,"{principal}","{others}"' for number, (principal, others) in enumerate(cells)]
    return Steps(
        f'inputs.episodes = "episodes.csv"\n[indicators.x]\noutcome.kind = "in_hospital_death"\n{keys}',
        episodes="\n".join(["episode_id,hospital,discharged,died,principal_diagnosis,secondary_diagnoses", *lines]),
    )


def test_a_lettered_category_sorts_where_the_tabular_list_has_it():
    keys = "".join(f'risk.comorbidities.r{number} = ["{text}"]\n' for number, text in enumerate(RANGES))
    matches = "select name, list(code) from code_matches inner join code_lists using (list_id) group by name"
    found = dict(rows(steps(keys, [("Z00", code) for code in CODES]), matches))
    for number, (text, codes) in enumerate(RANGES.items()):
        assert (text, set(found[f"r{number}"])) == (text, {code.replace(".", "") for code in codes})


def test_a_range_runs_backwards_by_the_same_order():
    with pytest.raises(ValueError, match='Did you mean "C7A-C76"'):
        parse_range("C76-C7A")


def test_a_principal_cell_leads_with_its_first_icd10_code_and_the_rest_are_secondary():
    cells = {
        "J18.9+I50.0*": ("J189", ["I500"]),
        "486, J18.9": ("J189", ["486"]),
        "J18.9/486": ("J189", ["486"]),
        "J18.9. I50.0": ("J189", ["I500"]),
        "NULL;J18 9": ("J189", None),
        "I21.A1": ("I21A1", None),
        "486": ("486", None),
    }
    codes = """select any_value(code) filter (is_principal), list(code) filter (not is_principal)
        from episode_codes group by episode_key order by episode_key"""
    assert rows(steps("risk.charlson = true", [(cell, "") for cell in cells]), codes) == list(cells.values())
