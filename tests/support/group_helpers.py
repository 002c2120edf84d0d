"""Synthetic extracts of all diagnoses."""

import random
from datetime import date, timedelta

from synthetic import BASELINE_2020, as_csv

BY_DIAGNOSIS = f"""
inputs.episodes = "episodes.csv"
{BASELINE_2020}
[indicators.x]
outcome = {{ kind = "in_hospital_death" }}
risk.by_diagnosis = {{ min_events = 5 }}
"""
RISKS = {"I63.9": 0.3, "J18.9": 0.15, "K35.8": 0.02, "K80.2": 0.04, "R55": 0.01}


def coded(**deaths_by_code):
    """For each code, so many deaths in 2020 among 20 cases, and in 2021 one survivor."""
    records = [
        {
            "principal_diagnosis": code,
            "discharged": "2021-06-01" if case == 20 else "2020-06-01",
            "died": int(case < deaths),
        }
        for code, deaths in deaths_by_code.items()
        for case in range(21 if deaths is not None else 0)
    ]
    later = [code for code, deaths in deaths_by_code.items() if deaths is None]
    records += [{"principal_diagnosis": code, "discharged": "2021-06-01", "died": 1} for code in later]
    records.append({"principal_diagnosis": records[0]["principal_diagnosis"], "discharged": "2021-06-02", "died": 0})
    return as_csv([record | {"episode_id": number, "hospital": "A"} for number, record in enumerate(records)])


def all_diagnoses(count, seed=1, odds=lambda hospital, code, day: 1):
    """Two years of admissions to four hospitals, in date order."""
    chance, records = random.Random(seed), []
    for number in range(count):
        hospital, code, age = chance.choice("ABCD"), chance.choice(list(RISKS)), chance.randint(40, 90)
        day = date(2020, 1, 1) + timedelta(number * 731 // count)
        against = (1 - RISKS[code]) / RISKS[code] / 1.02 ** (age - 65) / odds(hospital, code, day)
        record = {"episode_id": f"{number:05}", "hospital": hospital, "discharged": day, "age": age}
        record |= {"sex": chance.choice("MF"), "principal_diagnosis": code}
        record["secondary_diagnoses"] = chance.choice(["", "", "I50.0", "Z51.5;C78.0"])
        records.append(record | {"died": int(chance.random() < 1 / (1 + against))})
    return records
