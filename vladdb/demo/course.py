"""Follows synthetic patients through their admissions, transfers and deaths.

Apart from planted changes, the risk of dying in hospital is the same at every hospital, so any other signal on a
mortality chart is a false alarm or the winter's. Wards differ only in deaths after discharge.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from vladdb.demo.hospitals import Flags, Floats, Hospitals, Ints
from vladdb.demo.illnesses import COMORBIDITIES, ILLNESSES
from vladdb.demo.patients import DEATHS_TO, YEAR, Patients, by_illness, day, draw_comorbidities, happens, with_odds
from vladdb.demo.planted import WINTER, Change, Mended

OTHER = -1  # The illness of an episode that belongs to no indicator.
NEVER = 10**6  # The day of something that does not happen.
_LASTING = np.array([comorbidity.lasting for comorbidity in COMORBIDITIES.values()])
_ODDS_RATIOS = np.array([comorbidity.odds_ratio for comorbidity in COMORBIDITIES.values()])
_IMPLIED = np.array([[name in illness.implied for name in COMORBIDITIES] for illness in ILLNESSES])
# Death by 30 days after discharge against death in hospital, at an average ward.
_THIRTY_DAY_ODDS_RATIO = 2.3


@dataclass(frozen=True)
class Columns:
    """Arrays of one length."""

    def where(self, chosen: Flags | Ints) -> Self:
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


@dataclass(frozen=True)
class Arrivals(Columns):
    patient: Ints
    illness: Ints
    hospital: Ints
    admitted: Ints
    transfer_in: Flags


@dataclass(frozen=True)
class Episodes(Arrivals):
    ward: Ints
    discharged: Ints
    acute: Flags
    emergency: Flags
    transfer_out: Flags
    died: Flags
    comorbidities: Flags


@dataclass(frozen=True)
class Course:
    hospitals: Hospitals
    patients: Patients
    changes: Sequence[Change]
    rng: np.random.Generator

    def follow(self) -> tuple[Episodes, Ints]:
        """Every episode, and each patient's day of death. Each round gives those who come back one more episode."""
        patients = self.patients
        everyone = np.arange(len(patients.illness))
        arrivals = Arrivals(
            everyone, patients.illness, patients.hospital, patients.first_admitted, np.zeros(len(everyone), bool)
        )
        rounds = [self._earlier_episodes()]
        died_on = np.full(len(everyone), NEVER)
        while len(arrivals.patient):
            episodes, risk = self._stay(arrivals)
            rounds.append(episodes)
            arrivals, death = self._afterwards(episodes, risk)
            returns = arrivals.admitted < death
            died_on[episodes.patient[~returns]] = death[~returns]
            arrivals = arrivals.where(returns & (arrivals.admitted <= DEATHS_TO))
        return Episodes.joined(rounds), died_on

    def _stay(self, arrivals: Arrivals) -> tuple[Episodes, Floats]:
        """The episodes that the arrivals lead to, and each one's true risk of death in hospital."""
        rng, count, other = self.rng, len(arrivals.patient), arrivals.illness == OTHER
        illness = self.patients.illness[arrivals.patient]
        age = self.patients.age(arrivals.patient, arrivals.admitted)
        comorbidities = np.where(_LASTING, self.patients.comorbidities[arrivals.patient], draw_comorbidities(age, rng))
        comorbidities &= ~_IMPLIED[illness]
        # Smaller hospitals send more patients on.
        smallness = 0.6 + 2 * arrivals.hospital / len(self.hospitals.codes)
        transfer_out = happens(by_illness("transfer_share")[illness] * smallness, rng) & ~arrivals.transfer_in & ~other
        mean_stay = np.where(transfer_out | other, 2.5, by_illness("mean_stay")[illness])
        mean_stay *= 1 + 0.25 * comorbidities[:, ~_LASTING].sum(axis=1)
        stay = np.ceil(rng.gamma(2.5, mean_stay / 2.5 * 0.85)).astype(np.int64)
        discharged = arrivals.admitted + np.where(happens(by_illness("same_day_share")[illness], rng), 0, stay)

        odds_ratio = np.where(comorbidities, _ODDS_RATIOS, 1).prod(axis=1)
        odds_ratio *= by_illness("per_decade")[illness] ** ((age - 75) / 10)
        odds_ratio *= by_illness("female_odds_ratio")[illness] ** self.patients.female[arrivals.patient]
        odds_ratio *= by_illness("aged_care_odds_ratio")[illness] ** self.patients.aged_care[arrivals.patient]
        odds_ratio *= self._planted_odds_ratio(arrivals, discharged)
        risk = with_odds(np.where(other, 0.01, by_illness("death_risk")[illness]), odds_ratio)
        episodes = Episodes(
            **vars(arrivals),
            ward=self.hospitals.ward_at(arrivals.hospital, rng),
            discharged=discharged,
            acute=rng.random(count) < np.where(arrivals.transfer_in, 0.7, 0.96),
            emergency=(rng.random(count) < 0.94) & ~arrivals.transfer_in,
            transfer_out=transfer_out,
            died=happens(risk, rng) & ~transfer_out,
            comorbidities=comorbidities,
        )
        return episodes, risk

    def _planted_odds_ratio(self, arrivals: Arrivals, discharged: Ints) -> Floats:
        odds_ratio = np.ones(len(discharged))
        indicators = [illness.indicator for illness in ILLNESSES]
        for change in self.changes:
            own = arrivals.illness == indicators.index(change.indicator)
            own &= arrivals.hospital == self.hospitals.codes.index(change.unit)
            odds_ratio[own & (discharged >= day(change.starts))] *= change.odds_ratio
            if isinstance(change, Mended):
                odds_ratio[own & (discharged > day(change.reviewed))] *= change.afterwards / change.odds_ratio
        odds_ratio[(day(WINTER.starts) <= discharged) & (discharged <= day(WINTER.ends))] *= WINTER.odds_ratio
        return odds_ratio

    def _afterwards(self, episodes: Episodes, risk: Floats) -> tuple[Arrivals, Ints]:
        """Each patient's next arrival and their day of death. Only the earlier of the two will happen."""
        rng, count, moved = self.rng, len(risk), episodes.transfer_out
        illness = self.patients.illness[episodes.patient]
        # The ward's effect is on all deaths to day 30, so deaths at home make up what those in hospital leave.
        by_day_30 = with_odds(risk, _THIRTY_DAY_ODDS_RATIO * np.exp(self.hospitals.ward_effect[episodes.ward]))
        dies_soon = happens((by_day_30 - risk) / (1 - risk), rng)
        survival = np.where(dies_soon, rng.integers(1, 31, count), 31 + rng.exponential(YEAR / (0.03 + risk)))
        death = episodes.discharged + np.select([episodes.died, moved], [0, NEVER], survival).astype(np.int64)

        burden = (episodes.comorbidities & (_ODDS_RATIOS > 1) & _LASTING).sum(axis=1)
        returns_soon = happens(with_odds(by_illness("readmission_risk")[illness], 1.3**burden), rng)
        later = np.where(rng.random(count) < 0.2, 31 + rng.exponential(150, count), NEVER)
        gap = np.select([moved, dies_soon, returns_soon], [0, NEVER, rng.integers(1, 31, count)], later)
        recurs = moved | happens(by_illness("recurrence_share")[illness], rng)
        # A transfer goes to one of the four largest hospitals, and never to the one it leaves.
        receiving = (episodes.hospital + rng.integers(1, 4, count)) % 4
        elsewhere = rng.choice(len(self.hospitals.share), count, p=self.hospitals.share)
        usual = np.where(rng.random(count) < 0.85, self.patients.hospital[episodes.patient], elsewhere)
        arrivals = Arrivals(
            patient=episodes.patient,
            illness=np.where(recurs, illness, OTHER),
            hospital=np.where(moved, receiving, usual),
            admitted=episodes.discharged + gap.astype(np.int64),
            transfer_in=moved,
        )
        return arrivals, death

    def _earlier_episodes(self) -> Episodes:
        """Short stays in the five years before each patient's first, which a look-back reads comorbidities from."""
        rng, patients = self.rng, self.patients
        # At most one stay per quarter, so that they cannot overlap.
        chance = np.repeat(by_illness("earlier_episodes")[patients.illness, None] / 20, 20, axis=1)
        patient, quarter = np.nonzero(happens(chance, rng))
        count = len(patient)
        admitted = patients.first_admitted[patient] - 91 * quarter - rng.integers(10, 92, count)
        comorbidities = patients.comorbidities[patient] & _LASTING & ~_IMPLIED[patients.illness[patient]]
        never = np.zeros(count, bool)
        return Episodes(
            patient=patient,
            illness=np.full(count, OTHER),
            hospital=patients.hospital[patient],
            admitted=admitted,
            transfer_in=never,
            ward=self.hospitals.ward_at(patients.hospital[patient], rng),
            discharged=admitted + rng.integers(0, 8, count),
            acute=~never,
            emergency=rng.random(count) < 0.6,
            transfer_out=never,
            died=never,
            comorbidities=comorbidities,
        )
