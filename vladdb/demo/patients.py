"""The synthetic state's patients, each as they are at their first admission for an indicator's illness."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from vladdb.demo.hospitals import Flags, Floats, Hospitals, Ints
from vladdb.demo.illnesses import COMORBIDITIES, ILLNESSES, Illness

YEAR = 365.25


def day(when: date) -> int:
    """Days since 1970, which is how dates are held here and in Arrow."""
    return (when - date(1970, 1, 1)).days


LOOK_BACK_FROM = day(date(1999, 7, 1))
FIRST_DAY = day(date(2004, 7, 1))
LAST_DAY = day(date(2007, 6, 30))
DEATHS_TO = day(date(2007, 7, 31))
# Patients start arriving a year early, so that the first months already have their share of returning ones.
_WARM_UP_FROM = day(date(2003, 7, 1))


@dataclass(frozen=True)
class Patients:
    illness: Ints
    hospital: Ints
    first_admitted: Ints
    born: Floats
    female: Flags
    aged_care: Flags
    comorbidities: Flags  # A column per comorbidity. Only the lasting ones hold from episode to episode.

    def age(self, patient: Ints, on: Ints) -> Ints:
        return ((on - self.born[patient]) / YEAR).astype(np.int64)


def draw_patients(
    hospitals: Hospitals, illnesses: Sequence[Illness], scale: float, rng: np.random.Generator
) -> Patients:
    days = np.arange(_WARM_UP_FROM, LAST_DAY + 1)
    counts = [round(illness.patients_per_year * scale * len(days) / YEAR) for illness in illnesses]
    illness = np.repeat([ILLNESSES.index(each) for each in illnesses], counts)
    count = len(illness)
    hospital = rng.choice(len(hospitals.share), count, p=hospitals.share)
    # Admissions peak in July, the southern winter.
    season = 1 + 0.12 * np.cos(2 * np.pi * (days - FIRST_DAY - 20) / YEAR)
    first_admitted = rng.choice(days, count, p=season / season.sum())
    # Ages trail off towards the young.
    spread = 12 * (rng.beta(6, 3, count) - 2 / 3) / 0.15
    age = np.clip(by_illness("mean_age")[illness] + hospitals.age_shift[hospital] + spread, 24, 103)
    return Patients(
        illness=illness,
        hospital=hospital,
        first_admitted=first_admitted,
        born=first_admitted - age * YEAR,
        female=happens(by_illness("female_share")[illness], rng),
        aged_care=happens(with_odds(0.08, 3.0 ** ((age - 75) / 10)), rng),
        comorbidities=draw_comorbidities(age, rng),
    )


def draw_comorbidities(age: Floats | Ints, rng: np.random.Generator) -> Flags:
    prevalence = np.array([comorbidity.prevalence for comorbidity in COMORBIDITIES.values()])
    per_decade = np.array([comorbidity.per_decade for comorbidity in COMORBIDITIES.values()])
    return happens(with_odds(prevalence, per_decade ** ((age[:, None] - 75) / 10)), rng)


def by_illness(attribute: str) -> Floats:
    return np.array([getattr(illness, attribute) for illness in ILLNESSES], dtype=np.float64)


def with_odds(risk: Floats | float, odds_ratio: Floats) -> Floats:
    """The risk once its odds are multiplied by the ratio."""
    return risk * odds_ratio / (1 + risk * (odds_ratio - 1))


def happens(risk: Floats, rng: np.random.Generator) -> Flags:
    return rng.random(risk.shape) < risk
