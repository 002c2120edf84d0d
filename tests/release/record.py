"""Writes the record of a release. Run it with a checkout of that release first on the path:

    PYTHONPATH=RELEASE:tests/support python -P tests/release/record.py

The release's folder here must hold the two vladdb.toml files already. All of the data is synthetic. This file uses what
the latest release has, so an earlier record is written by this file as it stood then.
"""

import csv
import json
import random
import shlex
import shutil
import tempfile
import tomllib
from datetime import date, timedelta
from pathlib import Path

import duckdb
import openpyxl
from group_helpers import all_diagnoses
from helpers import command, run
from release_helpers import RECORDS, answer, surface, unpack
from synthetic import as_csv, episodes

import vladdb
from vladdb.definitions.schema import Indicator, Settings
from vladdb.paths import BUILT_INS

RECORD = RECORDS[vladdb.__version__]
# A case a day at 10% risk, by hospital and run: X died, and a dot did not.
PICTURES = {
    "merged": ["XXX......XXX", "XXX.X.X.XXXX", "XXX.X.X.XXXX"],
    "withdrawn": ["XXX", "X..", "X.."],
    "returned": ["XXX", "X..", "XXX"],
    "reopened": ["XXX", "XXX", "XXXXXX"],
    "closed": ["XXX"] * 3,
    "open": ["XXX"] * 3,
    "investigating": ["XXX"] * 3,
    "unreviewed": ["XXX"] * 3,
    "notified": ["XXX"] * 3,
}
REVIEWS = [
    ("merged", "investigating", "resources", "Short of beds."),
    ("withdrawn", "closed", "data", "Two deaths were São José's; '=1+1'\nand are recoded."),
    ("returned", "open", None, None),
    ("reopened", "closed", "case_mix", "Palliative."),
    ("closed", "investigating", "staff", None),
    ("closed", "closed", "none", "Chance."),
    ("open", "open", None, "Notes requested."),
    ("investigating", "investigating", "process", None),
]
KEPT = {
    "alerts": "select * exclude (is_new, response, check_data_first) from alerts",
    "alert_history": "from alert_history",
    "reviews": "from reviews",
    "changes": "from changes",
    "runs": "from runs",
    "run_steps": "select run_id, count(*) as steps, sum(row_count)::bigint as made from run_steps group by run_id",
    "models": "select indicator, model_id, fitted_from, fitted_to, method, cases, events from models",
    "coefficients": "select indicator, model_id, term, estimate, std_error from coefficients",
    "unit_limits": "select indicator, unit, odds_ratio, h from unit_limits",
    "diagnosis_groups": "select indicator, diagnosis_group from diagnosis_groups",
}
FIGURES = {
    "indicators": "select indicator, cases, events from indicators",
    "vlad": "select indicator, count(*) as cases, sum(expected)::double as expected from vlad group by indicator",
    "signals": "select indicator, unit, direction, level, case_number, provisional from signals",
    "responses": "select distinct level, response from alerts",
    "profiles": "select indicator, model, unit_type from profile_variances",
}
LINES = [
    "--version",
    "alerts --exit-code",
    "alerts --new --exit-code",
    "alerts --all --indicator drawn --unit merged --format json",
    "signals . --indicator fixed --unit A --format csv",
    "signals --indicator mistyped",
    "signals --mistyped",
    "query 'from reviews' . --format table",
    "query 'from mistyped'",
    "check",
    "check nowhere",
    "review 999 --status open",
    "review 1 --status mistyped",
    "review 1 . --status closed --finding data --note Recoded --by QA",
    "chart . --indicator fixed --unit A --out a.svg --style signals --x date",
    "report .",
    "report --unit A",
    "dbt . --out package",
    "init starter --layout hes",
    "build . --refit --memory-limit 1GB --threads 1",
    "alerts --indicator firth --exit-code",
    "alerts --overdue --exit-code",
    "review 2 --owner QA --notified 2021-07-01 --due 2021-08-01",
    "priorities . --format csv",
    "changes --exit-code",
    "changes . --acknowledge --format json",
    "explain 1-000001 . --format json",
    "report --alerted-units --out letters",
    "import-reviews letters",
    "review 3,4 --owner Safety",
    "review 3 --retract 999",
    "chart . --indicator fixed --unit A --kind trend --out trend.svg",
    "report --board",
    "report --alerted-units --with-better --out more-letters",
    "export duckdb:///warehouse.duckdb --schema outcomes --dbt-sources sources.yml",
]


def extract(run_id):
    """From the second run on, the heart failure baseline lacks some episodes, so a refit would show."""
    drawn = [
        {"episode_id": f"{hospital}-{day:02}", "hospital": hospital, "discharged": date(2021, 1, 1) + timedelta(day)}
        | {"principal_diagnosis": "I21", "died": int(mark == "X"), "risk": 0.1}
        for hospital, pictures in PICTURES.items()
        for day, mark in enumerate(pictures[run_id - 1])
    ]
    failures = episodes(900, days=547, odds=lambda hospital, day: 4 if (hospital, day.year) == ("A", 2021) else 1)
    pneumonias = [
        record | {"principal_diagnosis": "J18"} | ({"secondary_diagnoses": "G20", "died": 0} if number % 9 == 0 else {})
        for number, record in enumerate(episodes(300, seed=2, days=547))
    ]
    mixed = [
        record | {"ward": "general"}
        for record in all_diagnoses(
            3000, odds=lambda *case: 6 if case[:2] == ("B", "I63.9") and case[2].year > 2020 else 1
        )
        if record["principal_diagnosis"] != "J18.9"
    ]
    return as_csv(drawn + failures[:300] + failures[300 if run_id == 1 else 330 :] + pneumonias + mixed)


def write_reviewed(folder):
    for run_id in (1, 2, 3):
        (folder / "episodes.csv").write_text(extract(run_id))
        results = vladdb.build(folder)
        for unit, status, finding, note in REVIEWS if run_id == 1 else []:
            (alert,) = answer(results, f"select max(alert_id)::text as id from alerts where unit = '{unit}'")
            more = [*(["--finding", finding] if finding else []), *(["--note", note] if note else [])]
            run("review", alert["id"], folder, "--status", status, "--by", "Quality team", *more)
        if run_id == 3:
            (mistaken,) = answer(results, "select max(alert_id)::text as id from alerts where unit = 'unreviewed'")
            run("review", mistaken["id"], folder, "--status", "closed", "--note", "The wrong alert.", "--by", "QA")
            (latest,) = answer(vladdb.open(folder), "select max(review_id)::text as id from reviews")
            run("review", mistaken["id"], folder, "--retract", latest["id"], "--by", "QA")
        if run_id == 2:
            run("changes", folder, "--acknowledge")
            chased = "select alert_id::text as id from alerts where unit = 'notified' or indicator like 'grouped%'"
            for alert in answer(results, chased):
                run("review", alert["id"], folder, "--owner", "Safety", "--notified", "2022-01-10", "--by", "QA")
    return vladdb.build(folder)


def write_every_key(folder):
    chance, stays, codes, deaths, home_on = random.Random(1), [], [], {}, {}
    for number in range(3000):
        discharged = date(2020, 1, 1) + timedelta(number * 731 // 3000)
        patient = next(n for n in iter(lambda: chance.randrange(2000), None) if n not in deaths)
        admitted = max(discharged - timedelta(chance.randint(0, 28)), home_on.get(patient, date.min))
        home_on[patient] = discharged
        hospital, age, renal = chance.choice("ABCD"), 50 + patient % 40, chance.random() < 0.3
        risk = (0.06 + 0.003 * (age - 50) + 0.1 * renal) * {"A": 2, "B": 0.6}.get(hospital, 1)
        died = chance.random() < risk
        if died or chance.random() < 0.05:
            deaths[patient] = discharged + timedelta(0 if died else chance.randint(1, 40))
        stays.append(
            {"episode_id": number, "patient_id": patient, "hospital": hospital, "ward": chance.choice(["Sé", "Río"])}
            | {"admitted": f"{admitted:%d/%m/%Y}"}
            | {"discharged": f"{discharged:%d/%m/%Y}", "age": age, "sex": "MF"[patient // 40 % 2], "died": int(died)}
            | {"principal_diagnosis": chance.choice(["I21.0", "I50.0", "I50.9", "I63.9", "J18.9", "S72.0"])}
            | {flag: int(chance.random() < 0.9) for flag in ("acute", "emergency")}
            | {flag: int(chance.random() < 0.05) for flag in ("transfer_in", "transfer_out")}
            | {"event": int(chance.random() < risk), "risk": f"0,{10 + age % 10}", "score": f"{age % 7},5"}
            | {"procedures": chance.choice(["W37.1", "K40.1", ""])}
        )
        codes += [{"episode_id": number, "code": "N17.9"}] * renal
        codes += [{"episode_id": number, "code": code} for code in ("L89.1", "E11.9", "I10") if chance.random() < 0.15]
    with (folder / "stays.csv").open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows([stays[0], *(stay.values() for stay in stays)])
    (folder / "episodes.sql").write_text("select * from stays\n")
    (folder / "diagnoses.csv").write_text(as_csv(codes))
    with duckdb.connect(folder / "registry.duckdb") as registry:
        registry.execute(
            "create table deaths as select unnest(?) as patient_id, unnest(?) as died_on",
            [[*deaths], [*deaths.values()]],
        )
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Hospitals")
    for row in [("hospital", "hospital_type"), *zip("ABCD", ["regional", "municipal"] * 2, strict=True)]:
        sheet.append(row)
    book.save(folder / "hospitals.xlsx")
    (folder / "groups.csv").write_text("icd10,kind,label\nI,heart,Heart and vessels\nJ,lungs,Lungs\n")
    (folder / "model.csv").write_text("term,estimate\nintercept,-3.5\nage,0.02\n")
    return vladdb.build(folder)


def words(value):
    """Every key and text in a TOML value."""
    if isinstance(value, dict):
        return {*value, *words([*value.values()])}
    return set().union(*map(words, value)) if isinstance(value, list) else {value}


def check_every_key():
    wanted = {path.stem for path in BUILT_INS.glob("*.toml")}
    for model in (Settings, Indicator):
        schema = model.model_json_schema()
        for table in (schema, *schema["$defs"].values()):
            for key, about in table["properties"].items():
                wanted.add(key)
                for option in about.get("anyOf", [about]):
                    wanted.update(option.get("enum", []), [option["const"]] if "const" in option else [])
    written = [tomllib.loads((each / "every_key" / "vladdb.toml").read_text()) for each in RECORDS.values()]
    # A record is built on any machine, so none names a variable of the environment.
    assert wanted - words(written) == {"url_env"}, wanted - words(written)


def record(name, write, queries, scratch, leave_out=()):
    folder = scratch / name
    folder.mkdir()
    shutil.copy(RECORD / name / "vladdb.toml", folder)
    results = write(folder)
    answers = {key: {"query": query, "rows": answer(results, query)} for key, query in queries.items()}
    text = json.dumps(answers, ensure_ascii=False).replace("[{", "[\n{").replace("}, ", "},\n")
    (RECORD / name / "results.json").write_text(f"{text}\n", encoding="utf-8")
    left_out = shutil.ignore_patterns("build", ".vladdb", "vladdb.toml", *leave_out)
    shutil.make_archive(
        RECORD / name / "files", "zip", shutil.copytree(folder, scratch / f"{name}.files", ignore=left_out)
    )
    return results


def main(scratch):
    assert not Path(vladdb.__file__).is_relative_to(RECORD.parents[2])
    check_every_key()
    record("reviewed", write_reviewed, KEPT, scratch)
    built = record("every_key", write_every_key, FIGURES, scratch, ["state.duckdb"])
    (RECORD / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(surface(built))))
    folder = unpack("reviewed", scratch / "commands", vladdb.__version__)
    vladdb.build(folder).close()
    codes = {line: command(*shlex.split(line), cwd=folder).returncode for line in LINES}
    (RECORD / "exit_codes.json").write_text(json.dumps(codes, indent=0) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
