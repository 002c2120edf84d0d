"""Small seeded synthetic extracts, as CSV text."""

import csv
import io
import math
import random
from datetime import date, timedelta


def as_csv(records):
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list(dict.fromkeys(name for record in records for name in record)), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def episodes(count, seed=1, hospitals="ABC", start=date(2020, 1, 1), days=1096, odds=lambda hospital, day: 1):
    """Heart failure admissions in date order, whose risk rises with age and renal failure, and by `odds`."""
    chance = random.Random(seed)
    records = []
    for number in range(count):
        hospital, age, renal = chance.choice(hospitals), chance.randint(60, 79), chance.random() < 0.3
        discharged = start + timedelta(number * days // count)
        against = math.exp(1.9 - 0.03 * (age - 60) - 0.7 * renal) / odds(hospital, discharged)
        records.append(
            {
                "episode_id": f"{seed}-{number:06}",
                "hospital": hospital,
                "admitted": discharged - timedelta(chance.randint(1, 9)),
                "discharged": discharged,
                "age": age,
                "sex": chance.choice("MF"),
                "principal_diagnosis": "I50.0",
                "secondary_diagnoses": "N17.9;Z86.7" if renal else "Z86.7",
                "died": int(chance.random() < 1 / (1 + against)),
            }
        )
    return records


HEART_FAILURE = """
[inputs]
episodes = "episodes.csv"

[indicators.hf]
cohort.principal_diagnosis = ["I50"]
outcome = { kind = "in_hospital_death" }
risk.age_bands = [60, 70]
risk.age_reference = 60
risk.comorbidities = { renal = ["N17"] }
"""

BASELINE_2020 = """
[baseline]
from = 2020-01-01
to = 2020-12-31
"""
