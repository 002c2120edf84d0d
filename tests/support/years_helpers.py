"""A small synthetic state that is monitored for years."""

from datetime import date

from synthetic import HEART_FAILURE, as_csv, episodes

HOSPITALS = "ABCDEF"
LIMITS = "[{ odds_ratio = 2, false_alarm.probability = 0.05 }, { odds_ratio = 0.5, h = 5 }]"


def odds(hospital, day):
    """All are worse from 2021. A is more so in that year alone, and B is from then on."""
    own = {"A": 4 if day.year == 2021 else 1, "B": 4 if day.year >= 2021 else 1}
    return own.get(hospital, 1) * (1.5 if day.year >= 2021 else 1)


def records(until=date(2022, 12, 31), count=5400):
    return [row for row in episodes(count, hospitals=HOSPITALS, odds=odds) if row["discharged"] <= until]


def settings(renew=(), limits=LIMITS, key="hf", end="2020-12-31", more=""):
    inputs = HEART_FAILURE.replace("[inputs]", '[inputs]\nhospitals = "hospitals.csv"').replace(".hf]", f".{key}]")
    baseline = f"[baseline]\nfrom = 2020-01-01\nto = {end}\nrenew = [{', '.join(map(str, renew))}]"
    return f"{inputs}monitor.limits = {limits}\n{more}\n{baseline}"


def hospitals(**merged_into):
    return as_csv(
        [{"hospital": code, "name": f"Hospital {code * 3}", "merged_into": merged_into.get(code)} for code in HOSPITALS]
    )
