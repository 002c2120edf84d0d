"""What to ask a hospital about each kind of doubt in alert_doubts and unit_doubts, and about a review's."""

from collections.abc import Iterable

from vladdb.results.records import Row

_IDENTIFIERS = "Does each patient have one identifier, written the same way on every stay?"
QUESTIONS = {
    "baseline_moved": "Was every outcome recorded throughout the baseline, and what changed during it?",
    "began_recording": "Since when has every outcome been recorded, and were earlier ones left out?",
    "changed_coding": "Did the way of choosing the principal diagnosis change, and when?",
    "comorbidities": "Are secondary diagnoses coded as fully as before, and as at other hospitals?",
    "empty_patient_ids": _IDENTIFIERS,
    "exclusions": "Are the flags and diagnoses that leave patients out recorded as they are elsewhere?",
    "few_deaths": "Is every death recorded, and has the way of recording them changed?",
    "length_of_stay": "Are very short and very long stays recorded as they are elsewhere?",
    "lost_episodes": "Can the episodes with empty or unreadable values be completed?",
    "missing_episodes": "Have the records of all patients been sent, survivors included?",
    "not_comparable": "Is every outcome recorded, or are the patients of another kind than elsewhere?",
    "patient_ids": _IDENTIFIERS,
    "repeated_episodes": "Were some stays sent more than once?",
    "review": "Have the records that a review found at fault been corrected?",
    "risk_moved": "Has the recording of any risk factor changed, such as which admissions are emergencies?",
    "transfers": "Which patients are transferred out, where to, and is that recorded as it is elsewhere?",
    "uncoded_deaths": "Can the deaths with no principal diagnosis be given one?",
    "unlinked_deaths": "Are deaths after discharge still linked to the stays?",
}


def questions(doubts: Iterable[Row]) -> list[str]:
    """Each once."""
    return list(dict.fromkeys(QUESTIONS[row["doubt"]] for row in doubts))
