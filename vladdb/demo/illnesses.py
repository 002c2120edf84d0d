"""What synthetic patients are admitted with, and what else they have.

The numbers are invented. They are tuned so that cohorts and mortality come near those of Andrianopoulos et al. 2012.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Comorbidity:
    code: str
    prevalence: float  # At age 75.
    odds_ratio: float = 1.0  # For death.
    per_decade: float = 1.0  # The odds of having it are multiplied by this for each ten years of age.
    lasting: bool = True  # Otherwise it is a complication, drawn afresh for each episode.


COMORBIDITIES = {
    "hypertension": Comorbidity("I10", 0.38, 0.6, 1.2),
    "diabetes": Comorbidity("E11.9", 0.22),
    "ischaemic_heart": Comorbidity("I25.1", 0.18, 1.4, 1.2),
    "dysrhythmia": Comorbidity("I48", 0.20, 1.7, 1.4),
    "heart_failure": Comorbidity("I50.0", 0.13, 2.1, 1.5),
    "kidney_disease": Comorbidity("N18.4", 0.09, 2.6, 1.3),
    "copd": Comorbidity("J44.9", 0.12, 1.4, 1.1),
    "dementia": Comorbidity("F03", 0.06, 2.1, 2.3),
    "malignancy": Comorbidity("C34.9", 0.06, 3.0, 1.1),
    "cerebrovascular": Comorbidity("I69.4", 0.06, 2.0, 1.3),
    "parkinsons": Comorbidity("G20", 0.025, 1.6, 1.4),
    "liver_disease": Comorbidity("K74.6", 0.025, 2.3),
    "shock": Comorbidity("R57.0", 0.07, 4.2, lasting=False),
    "kidney_injury": Comorbidity("N17.9", 0.07, 2.6, 1.2, lasting=False),
    "septicaemia": Comorbidity("A41.9", 0.035, 3.8, lasting=False),
    "chest_infection": Comorbidity("J18.9", 0.10, 2.2, 1.2, lasting=False),
    "pressure_ulcer": Comorbidity("L89.1", 0.04, 1.9, 1.4, lasting=False),
    "embolism": Comorbidity("I26.9", 0.01, lasting=False),
    "urinary_infection": Comorbidity("N39.0", 0.12, 1.0, 1.3, lasting=False),
    "past_smoker": Comorbidity("Z86.4", 0.30),
    "high_cholesterol": Comorbidity("E78.0", 0.25),
}


@dataclass(frozen=True)
class Illness:
    indicator: str  # The one that counts its deaths in hospital.
    codes: dict[str, float]  # Principal diagnoses, with their shares.
    patients_per_year: int
    mean_age: float
    female_share: float
    death_risk: float  # In hospital, for a man of 75 with no comorbidity.
    per_decade: float  # Odds ratio of death for ten more years of age.
    mean_stay: float
    same_day_share: float
    transfer_share: float  # At a middling hospital.
    readmission_risk: float  # Within 30 days.
    recurrence_share: float  # Of later admissions, those for the same illness.
    earlier_episodes: float  # Mean number in the five years before.
    cause_of_death: str
    specialty: str = "medicine"
    female_odds_ratio: float = 1.0
    aged_care_odds_ratio: float = 1.0
    implied: list[str] = field(default_factory=list)  # Comorbidities that would only repeat the principal diagnosis.


ILLNESSES = (
    Illness(
        indicator="ami_mortality",
        codes={"I21.4": 0.55, "I21.0": 0.18, "I21.1": 0.17, "I21.9": 0.07, "I22.9": 0.03},
        patients_per_year=5400,
        mean_age=70,
        female_share=0.36,
        death_risk=0.038,
        per_decade=1.7,
        mean_stay=6,
        same_day_share=0.05,
        transfer_share=0.18,
        readmission_risk=0.08,
        recurrence_share=0.3,
        earlier_episodes=0.3,
        cause_of_death="I21.9",
        specialty="cardiology",
        female_odds_ratio=1.2,
    ),
    Illness(
        indicator="stroke_mortality",
        codes={"I63.9": 0.5, "I64": 0.25, "I61.9": 0.19, "I62.0": 0.06},
        patients_per_year=2800,
        mean_age=75,
        female_share=0.49,
        death_risk=0.155,
        per_decade=1.4,
        mean_stay=9,
        same_day_share=0.05,
        transfer_share=0.12,
        readmission_risk=0.06,
        recurrence_share=0.3,
        earlier_episodes=0.3,
        cause_of_death="I64",
        implied=["cerebrovascular"],
    ),
    Illness(
        indicator="heart_failure_mortality",
        codes={"I50.0": 0.7, "I50.1": 0.22, "I50.9": 0.08},
        patients_per_year=4400,
        mean_age=76,
        female_share=0.5,
        death_risk=0.019,
        per_decade=1.55,
        mean_stay=6.5,
        same_day_share=0.14,
        transfer_share=0.08,
        readmission_risk=0.13,
        recurrence_share=0.6,
        earlier_episodes=2.0,
        cause_of_death="I50.0",
        specialty="cardiology",
        implied=["heart_failure"],
    ),
    Illness(
        indicator="pneumonia_mortality",
        codes={"J18.9": 0.72, "J18.0": 0.08, "J15.9": 0.1, "J13": 0.07, "J14": 0.03},
        patients_per_year=3600,
        mean_age=71,
        female_share=0.47,
        death_risk=0.035,
        per_decade=1.6,
        mean_stay=6,
        same_day_share=0.08,
        transfer_share=0.06,
        readmission_risk=0.08,
        recurrence_share=0.4,
        earlier_episodes=0.3,
        cause_of_death="J18.9",
        implied=["chest_infection"],
    ),
    Illness(
        indicator="hip_fracture_mortality",
        codes={"S72.0": 0.52, "S72.1": 0.42, "S72.2": 0.06},
        patients_per_year=2000,
        mean_age=82,
        female_share=0.72,
        death_risk=0.02,
        per_decade=1.7,
        mean_stay=13,
        same_day_share=0.01,
        transfer_share=0.12,
        readmission_risk=0.06,
        recurrence_share=0.1,
        earlier_episodes=0.3,
        cause_of_death="W19",
        specialty="orthopaedics",
        female_odds_ratio=0.6,
        aged_care_odds_ratio=1.8,
    ),
    Illness(
        indicator="hospital_mortality/A41",  # Sepsis, which has no indicator of its own.
        codes={"A41.9": 0.7, "A41.5": 0.2, "A41.0": 0.1},
        patients_per_year=2000,
        mean_age=70,
        female_share=0.46,
        death_risk=0.09,
        per_decade=1.4,
        mean_stay=8,
        same_day_share=0.03,
        transfer_share=0.05,
        readmission_risk=0.08,
        recurrence_share=0.2,
        earlier_episodes=0.1,
        cause_of_death="A41.9",
        implied=["septicaemia"],
    ),
    Illness(
        indicator="hospital_mortality/K56",  # Bowel obstruction, likewise.
        codes={"K56.6": 0.6, "K56.5": 0.25, "K56.2": 0.15},
        patients_per_year=3000,
        mean_age=70,
        female_share=0.52,
        death_risk=0.055,
        per_decade=1.5,
        mean_stay=8,
        same_day_share=0.02,
        transfer_share=0.05,
        readmission_risk=0.05,
        recurrence_share=0.3,
        earlier_episodes=0.0,
        cause_of_death="K56.6",
        specialty="surgery",
    ),
)

# Principal diagnoses and causes of death that belong to no indicator, with their shares.
OTHER_ADMISSIONS = {"R07.4": 0.2, "I20.0": 0.15, "K57.3": 0.15, "R55": 0.15, "L03.1": 0.15, "H26.9": 0.1, "A09": 0.1}
OTHER_CAUSES = {"I25.9": 0.42, "C80": 0.2, "J44.9": 0.12, "E14.9": 0.08, "N19": 0.07, "F03": 0.06, "K92.2": 0.05}
