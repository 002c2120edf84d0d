"""Which notes name another unit. The hospitals are made up."""

import pytest

from vladdb.report.mentions import Mentions

MENTIONS = Mentions(
    [
        ("SMH", "St Mary's Hospital"),
        ("SMN", "St Mary's Hospital North"),
        ("2", "Clínica São João, Vila Nova"),
        ("2/1", "2/1"),
        ("A", "Sønderby Heart & Lung"),
    ]
)


@pytest.mark.parametrize(
    "note",
    [
        "As at St Mary\N{RIGHT SINGLE QUOTATION MARK}s Hospital.",
        "As at St. Marys\N{NO-BREAK SPACE}hospital",
        "saint mary\N{MODIFIER LETTER APOSTROPHE}s\nhospital's coder",
        "St Mary's Hospital North took them from St Mary's Hospital",
        "From CLINICA SAO JOAO VILA NOVA",
        "From Cli\N{COMBINING ACUTE ACCENT}nica São João - Vila Nova",
        "Sonderby Heart and Lung",
        "Ask smh",
        "Hospital 2 too",
        "Sent from A",
        "On 2/1",
    ],
)
def test_another_unit_is_found_however_it_is_typed(note):
    assert MENTIONS.of_others(note, {"SMN"})


@pytest.mark.parametrize(
    "note", ["Here at St Mary's Hospital North", "st marys hospital, north", "2 of 21 had a ratio of 2.1", "SMHI", ""]
)
def test_a_units_own_name_and_plain_counts_are_not(note):
    assert MENTIONS.of_others(note, {"SMN"}) is None


def test_a_longer_name_that_holds_the_units_own_is_anothers():
    assert MENTIONS.of_others("As at St Mary's Hospital North", {"SMH"}) == "St Mary's Hospital North"
