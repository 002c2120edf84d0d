"""Writes a synthetic state down as a site's extract, in the shape that warehouse/ maps."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from vladdb.demo.course import OTHER, Course, Episodes
from vladdb.demo.hospitals import NAMES, Flags, Ints, draw_hospitals
from vladdb.demo.illnesses import COMORBIDITIES, ILLNESSES, OTHER_ADMISSIONS, OTHER_CAUSES
from vladdb.demo.patients import DEATHS_TO, FIRST_DAY, LAST_DAY, LOOK_BACK_FROM, day, draw_patients
from vladdb.demo.planted import Change, CodingCollapse

SEED = 2004


def extract_files(
    hospitals: int = len(NAMES), scale: float = 1.0, changes: Sequence[Change] = (), seed: int = SEED
) -> dict[str, bytes]:
    """The CSV files, by their path in a project. `scale` is the share of the whole state's patients."""
    rng = np.random.default_rng(seed)
    state = draw_hospitals(hospitals, rng)
    admissions: list[pa.Table] = []
    deaths, patients = [], 0
    # Those with no indicator of their own are drawn apart, so that the five conditions' numbers do not depend on them.
    for illnesses in (ILLNESSES[:5], ILLNESSES[5:6], ILLNESSES[6:]):
        course = Course(state, draw_patients(state, illnesses, scale, rng), changes, rng)
        episodes, dead, died_on = _linked(course)
        admissions.append(pa.table(_admissions(episodes, course, sum(map(len, admissions)), patients)))
        deaths.append(pa.table(_deaths(dead, died_on, course, patients)))
        patients += len(course.patients.illness)
    names = {"hospital": state.codes, "name": [NAMES[code] for code in state.codes], "hospital_type": state.types}
    tables = {
        "admissions": pa.concat_tables(admissions),
        "deaths": pa.concat_tables(deaths),
        "hospitals": pa.table(names),
    }
    return {f"synthetic/{name}.csv": _csv(table) for name, table in tables.items()}


def _linked(course: Course) -> tuple[Episodes, Ints, Ints]:
    """The patients discharged in the three years, with their earlier episodes; and those who died, with the days."""
    episodes, died_on = course.follow()
    episodes = episodes.where((episodes.discharged >= LOOK_BACK_FROM) & (episodes.discharged <= LAST_DAY))
    linked = np.unique(episodes.patient[episodes.discharged >= FIRST_DAY])
    episodes = episodes.where(np.isin(episodes.patient, linked))
    dead = linked[died_on[linked] <= DEATHS_TO]
    return episodes.where(np.argsort(episodes.admitted, kind="stable")), dead, died_on[dead]


def _admissions(episodes: Episodes, course: Course, first_episode: int, first_patient: int) -> dict[str, object]:
    patients, patient = course.patients, episodes.patient
    principal = np.empty(len(patient), "U5")
    for illness, shares in [(OTHER, OTHER_ADMISSIONS), *enumerate(illness.codes for illness in ILLNESSES)]:
        chosen = episodes.illness == illness
        principal[chosen] = course.rng.choice(list(shares), chosen.sum(), p=list(shares.values()))
    day_case = ~episodes.emergency & ~episodes.transfer_in & ~episodes.died & (episodes.admitted == episodes.discharged)
    return {
        "episode_no": _identifiers(first_episode + np.arange(len(patient))),
        "link_id": _identifiers(first_patient + patient),
        "campus": _words(episodes.hospital, course.hospitals.codes),
        "sep_ward": course.hospitals.ward_number[episodes.ward],
        "sep_specialty": _words(episodes.illness + 1, ["MEDICINE", *(each.specialty.upper() for each in ILLNESSES)]),
        "adm_date": _day_first(episodes.admitted),
        "sep_date": _day_first(episodes.discharged),
        "age_years": patients.age(patient, episodes.admitted),
        "sex_code": _words(patients.female[patient], ["M", "F"]),
        "usual_accom": _words(patients.aged_care[patient], ["HOME", "AGED_CARE"]),
        "care_type": _words(episodes.acute, ["SUBACUTE", "ACUTE"]),
        "adm_type": _words(episodes.emergency + 2 * day_case, ["PLANNED", "EMERGENCY", "DAY_CASE"]),
        "adm_source": _words(episodes.transfer_in, ["HOME", "TRANSFER"]),
        "sep_mode": _words(episodes.transfer_out + 2 * episodes.died, ["HOME", "TRANSFER", "DIED"]),
        "main_diag": principal,
        "other_diags": _secondary_codes(episodes, course),
    }


def _secondary_codes(episodes: Episodes, course: Course) -> pa.Array:
    coded = episodes.comorbidities.copy()
    for change in course.changes:
        if isinstance(change, CodingCollapse):
            hospital = course.hospitals.codes.index(change.unit)
            affected = (episodes.hospital == hospital) & (episodes.discharged >= day(change.starts))
            coded[affected] &= course.rng.random(coded[affected].shape) < change.share_kept
    offsets = np.concatenate([[0], np.cumsum(coded.sum(axis=1))])
    codes = _words(np.nonzero(coded)[1], (comorbidity.code for comorbidity in COMORBIDITIES.values()))
    return pc.binary_join(pa.ListArray.from_arrays(offsets, codes), " ")


def _deaths(patient: Ints, died_on: Ints, course: Course, first_patient: int) -> dict[str, object]:
    own_illness = np.array([illness.cause_of_death for illness in ILLNESSES])[course.patients.illness[patient]]
    another = course.rng.choice(list(OTHER_CAUSES), len(patient), p=list(OTHER_CAUSES.values()))
    return {
        "patient_id": _identifiers(first_patient + patient),
        "died_on": died_on.astype("datetime64[D]"),
        "cause": np.where(course.rng.random(len(patient)) < 0.35, own_illness, another),
    }


def _words(index: Ints | Flags, words: Iterable[str]) -> pa.Array:
    return pa.array(list(words)).take(index.astype(np.int64))


def _identifiers(index: Ints) -> pa.Array:
    return pc.utf8_lpad(pa.array(index + 1).cast(pa.string()), 7, "0")


def _day_first(days: Ints) -> pa.Array:
    # Arrow's strftime would need a time zone database, which Windows lacks.
    distinct, index = np.unique(days, return_inverse=True)
    return _words(index, (f"{when:%d/%m/%Y}" for when in distinct.astype("datetime64[D]").tolist()))


def _csv(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    sink.write(",".join(table.column_names).encode() + b"\n")
    pyarrow.csv.write_csv(table, sink, pyarrow.csv.WriteOptions(include_header=False, quoting_style="none"))
    return bytes(sink.getvalue())
