"""Each layout that `vladdb init` offers builds, and reads its sample as a plain count of the sample does."""

import shutil

import pandas as pd
import pytest
from helpers import command, rows, run
from input_helpers import read_project
from step_helpers import Steps

import vladdb
from vladdb.commands.init import write_starter
from vladdb.paths import WAREHOUSE

pytestmark = pytest.mark.slow

EPISODES = "from input_episodes"


def started(folder, layout, sample, pattern):
    run("init", folder, "--layout", layout)
    for path in sample.glob(pattern):
        shutil.copyfile(path, folder / path.name)
    return folder


def test_hes_sample(shared, tmp_path):
    folder = started(tmp_path, "hes", shared / "data" / "hes_artificial", "*.gz")
    sample = pd.read_csv(folder / "apc_0102.csv.gz", dtype=str)
    spells = sample.query("SPELEND == 'Y' and EPISTAT == '3' and DISMETH not in ('5', '8')")
    assert read_project(folder, "select episode_id, died is true from input_episodes") == sorted(
        (spell.EPIKEY, spell.DISMETH == "4") for spell in spells.itertuples()
    )
    with vladdb.build(folder) as results:
        assert rows(results, "from source_counts") == [("episodes", "apc", len(sample), len(spells))]
        undated = spells[spells.DISDATE.fillna("").lt("1802") & spells.EPIEND.fillna("").lt("1802")]
        assert rows(results, "select episode_id, reason from rejected_rows") == [
            (key, "is empty") for key in undated.EPIKEY
        ]


def mapped(folder, layout, file, usual, changes, query):
    """The query's rows, from a file with one row to each set of changes from the usual values."""
    write_starter(folder, layout)
    table = pd.DataFrame([usual | change for change in changes])
    table.to_parquet(folder / file) if file.endswith("parquet") else table.to_csv(folder / file, index=False)
    return read_project(folder, query)


HES = {
    "PSEUDO_HESID": "P", "PROCODE3": "RTA", "TRETSPEF": "300", "EPISTAT": "3", "EPITYPE": "1", "CLASSPAT": "1",
    "EPIORDER": "1", "SPELEND": "Y", "ADMIDATE": "2022-05-01", "EPIEND": "2022-05-09", "DISDATE": "2022-05-09",
    "DISMETH": "1", "DISDEST": "19", "STARTAGE": "79", "SEX": "2", "ADMIMETH": "21", "ADMISORC": "19",
    "DIAG_4_01": "I210", "DIAG_4_02": "-",
}  # fmt: skip
FIRST_DAY = {"EPIEND": "2022-05-01", "DISDATE": "2022-05-01"}


def episode(place, principal, last=False, **changes):
    goes_on = {} if last else {"SPELEND": "N", "DISMETH": "8", "DISDEST": "98", "EPIEND": "2022-05-01", "DISDATE": ""}
    return {"EPIORDER": place, "DIAG_4_01": principal} | goes_on | changes


def spells(folder, columns, *episodes):
    keyed = [{"EPIKEY": key} | each for key, each in enumerate(episodes, 1)]
    return [row[1:] for row in mapped(folder, "hes", "apc.csv", HES, keyed, f"select episode_id, {columns} {EPISODES}")]


def test_hes_spell_has_its_first_diagnosis_and_its_last_outcome(tmp_path):
    columns = "day(discharged), age, principal_diagnosis, secondary_diagnoses, died, transfer_out"
    assert spells(
        tmp_path,
        columns,
        episode(1, "I210", DIAG_4_02="E119"),
        episode(2, "J189", last=True, DIAG_4_02="N179", STARTAGE="80", DISMETH="4", DISDEST="79"),
        episode(1, "J13X", last=True, PSEUDO_HESID="Q", EPIEND="2022-05-02", DISDATE="", STARTAGE=7002, DISDEST=51),
        episode(1, "I500", PSEUDO_HESID="R"),
    ) == [(9, 79, "I210", "E119", True, False), (2, 0, "J13X", "", False, True)]


DIAGNOSED = {
    "a symptom gives way": (["R074", "I214", "J189"], "I214"),
    "to a last episode too": (["R074", "I214"], "I214"),
    "but not to a symptom, or to the third": (["R074", "R55X", "I214"], "R074"),
    "nor to no code": (["R074", ""], "R074"),
    "a diagnosis never does": (["I639", "I214"], "I639"),
}


@pytest.mark.parametrize("case", DIAGNOSED)
def test_hes_symptom_codes(tmp_path, case):
    codes, expected = DIAGNOSED[case]
    episodes = [episode(n, code, last=n == len(codes), DIAG_4_02=f"E1{n}") for n, code in enumerate(codes, 1)]
    assert spells(tmp_path, "principal_diagnosis, secondary_diagnoses", *episodes) == [
        (expected, f"E1{codes.index(expected) + 1}")
    ]


EARLIER = [episode(1, "H269"), episode(2, "Z961", last=True, **FIRST_DAY)]
LATER = [episode(1, "I639", EPIEND="2022-05-02"), episode(2, "J189", last=True)]
ONE_DAY = {
    "in order": ([*EARLIER, *LATER], ["H269", "I639"]),
    "the later one first": ([*LATER, *EARLIER], ["I639", "H269"]),
    "told apart by the admission method alone": (
        [episode(1, "I639"), *(each | {"ADMIMETH": "11"} for each in EARLIER), LATER[1]],
        ["H269", "I639"],
    ),
    "the earlier of one episode": ([episode(1, "H269", last=True, **FIRST_DAY), *LATER], ["H269", "I639"]),
    "the later still in hospital": ([LATER[0], *EARLIER], ["H269"]),
    "an unfinished twin": ([episode(1, "A099", EPISTAT="1", EPIEND=""), *LATER], ["I639"]),
    "no patient identifier": ([each | {"PSEUDO_HESID": ""} for each in LATER], ["J189"]),
}


@pytest.mark.parametrize("case", ONE_DAY)
def test_hes_episodes_find_their_own_spell(tmp_path, case):
    episodes, expected = ONE_DAY[case]
    assert [code for (code,) in spells(tmp_path, "principal_diagnosis", *episodes)] == expected


def test_hes_empty_dates(tmp_path):
    sentinels = ["1800-01-01", "1801-01-01 00:00:00", "16000101", "1582-10-15", "01/01/1800", "01JAN1801"]
    episodes = [{"DISDATE": sentinel, "ADMIDATE": sentinel} for sentinel in sentinels]
    assert spells(tmp_path, "admitted, day(discharged), unreadable", *episodes) == [(None, 9, None)] * 6


def test_hes_destination_decides_where_the_discharge_method_is_not_known(tmp_path):
    ends = [("9", "79"), ("", "79"), ("9", "19"), ("9", "99"), ("1", "48"), ("1", "84"), ("1", "88")]
    found = spells(tmp_path, "died, transfer_out", *({"DISMETH": method, "DISDEST": to} for method, to in ends))
    assert [died for died, _ in found] == [True, True, False, None, False, False, False]
    assert [transferred for _, transferred in found] == [False] * 4 + [True, True, False]


SIH = {
    "N_AIH": "1", "IDENT": "1", "CNES": "009", "ESPEC": "03", "DT_INTER": "20200105", "DT_SAIDA": "20200131",
    "COD_IDADE": "4", "IDADE": "70", "SEXO": "3", "CAR_INT": "02", "DIAG_PRINC": "I500", "MORTE": "0",
    "COBRANCA": "12", "DIAG_SECUN": "0000",
}  # fmt: skip
STAYS_ON = {"COBRANCA": "21"}
DIES_LATER = {"IDENT": "5", "DT_SAIDA": "20200310", "IDADE": "71", "DIAG_PRINC": "J189", "COBRANCA": "41", "MORTE": "1"}
BILLS = {
    "continued": ([DIES_LATER, STAYS_ON, STAYS_ON | {"IDENT": "5", "DT_SAIDA": "20200229"}], [(3, 70, "I500", True)]),
    "begun before the extract": ([DIES_LATER, STAYS_ON | {"IDENT": "5"}], [(3, 70, "I500", True)]),
    "still in hospital": ([STAYS_ON, STAYS_ON | {"IDENT": "5"}], []),
    "closed administratively": ([{"COBRANCA": "51"}], [(1, 70, "I500", None)]),
    "closed administratively, then continued": ([{"COBRANCA": "51"}, DIES_LATER], [(3, 70, "I500", True)]),
    "a death under the code 51": ([{"COBRANCA": "51", "MORTE": "1"}], [(1, 70, "I500", True)]),
    "two first bills stay two rows": ([{}, {"IDADE": "30"}], [(1, 30, "I500", False), (1, 70, "I500", False)]),
}


@pytest.mark.parametrize("case", BILLS)
def test_sih_stay_is_all_its_bills(tmp_path, case):
    bills, expected = BILLS[case]
    query = f"select month(discharged), age, principal_diagnosis, died {EPISODES}"
    assert mapped(tmp_path, "sih", "admissions.parquet", SIH, bills, query) == expected


def test_sih_condition_that_arose_in_hospital_is_no_comorbidity(tmp_path):
    coded = {"DIAGSEC1": "E119", "TPDISEC1": "1", "DIAGSEC2": "N179", "TPDISEC2": "2"}
    bills = [coded | STAYS_ON, coded | DIES_LATER | {"DIAGSEC1": "A419", "TPDISEC1": "2"}]
    bills += [coded | STAYS_ON | {"N_AIH": "2"}]
    query = f"select episode_id, secondary_diagnoses {EPISODES}"
    assert mapped(tmp_path, "sih", "admissions.parquet", SIH, bills, query) == [("1", "E119")]
    assert read_project(tmp_path, "select episode_id, code, present_on_admission from input_diagnoses") == [
        ("1", "A419", False),
        ("1", "N179", False),
    ]


def test_sih_files_of_both_layouts(tmp_path):
    write_starter(tmp_path, "sih")
    (folder := tmp_path / "admissions.parquet").mkdir()
    pd.DataFrame([SIH | {"DIAG_SECUN": "N179"}]).to_parquet(folder / "2013")
    query = f"select episode_id, secondary_diagnoses {EPISODES}"
    assert read_project(tmp_path, query) == [("1", "N179")]
    pd.DataFrame([SIH | {"N_AIH": "2", "DIAGSEC1": "E119", "TPDISEC1": 1}]).to_parquet(folder / "2016")
    assert read_project(tmp_path, query) == [("1", "N179"), ("2", "E119")]


def test_mimic_heart_failure_includes_the_hypertensive_codes(tmp_path):
    write_starter(tmp_path, "mimic")
    codes = {"I5023": True, "I110": True, "I130": True, "I132": True, "I0981": True, "I119": False, "I1310": False}
    stay = {"admittime": "2150-01-01 10:00:00", "dischtime": "2150-01-05 10:00:00", "admission_type": "URGENT"}
    stay |= {"admission_location": "PACU", "discharge_location": "HOME", "hospital_expire_flag": 0}
    person = {"gender": "F", "anchor_age": 70, "anchor_year": 2150, "dod": ""}
    for name, row in {
        "admissions": stay,
        "patients": person,
        "diagnoses_icd": {"seq_num": 1, "icd_version": 10},
    }.items():
        keys = {"subject_id": list(codes)} | ({} if name == "patients" else {"hadm_id": list(codes)})
        keys = {"hadm_id": list(codes), "icd_code": list(codes)} if name == "diagnoses_icd" else keys
        pd.DataFrame(keys | row).to_csv(tmp_path / f"{name}.csv.gz", index=False)
    with Steps.of_project(tmp_path) as results:
        assert rows(results, "select cases from indicators where indicator like 'heart%'") == [(sum(codes.values()),)]


def test_mimic_sample(shared, tmp_path):
    folder = started(tmp_path, "mimic", shared / "data" / "mimic_demo", "*.gz")
    admissions, patients, diagnoses = (
        pd.read_csv(folder / f"{name}.csv.gz") for name in ("admissions", "patients", "diagnoses_icd")
    )
    principal = diagnoses.query("icd_version == 10 and seq_num == 1")
    query = "select episode_id::integer, principal_diagnosis from input_episodes where principal_diagnosis is not null"
    assert read_project(folder, query) == sorted(zip(principal.hadm_id, principal.icd_code, strict=True))
    stays = admissions.merge(patients)
    days = (pd.to_datetime(stays.dod) - pd.to_datetime(stays.admittime).dt.normalize()).dt.days
    with vladdb.build(folder) as results:
        assert rows(results, "select input, rows_read, rows_rejected from row_counts") == [
            ("episodes", len(admissions), 0),
            ("deaths", patients.dod.count(), 0),
            ("diagnoses", len(diagnoses.query("icd_version == 10 and seq_num > 1")), 0),
        ]
        assert rows(results, "select input, source, source_rows from source_counts") == [
            ("episodes", "admissions", len(admissions)),
            ("episodes", "diagnoses_icd", len(diagnoses)),
            ("episodes", "patients", len(patients)),
            ("deaths", "patients", len(patients)),
            ("diagnoses", "diagnoses_icd", len(diagnoses)),
        ]
        query = "select episode_id::integer from vlad where indicator = 'all_cause_mortality' and observed = 1"
        assert {episode for (episode,) in rows(results, query)} == set(stays.hadm_id[days <= 30])


def test_sih_sample_gives_the_reference_totals(shared, tmp_path):
    sample = shared / "data" / "sao_paulo"
    settings = started(tmp_path, "sih", sample, "*.parquet") / "vladdb.toml"
    # The reference has first bills only, and takes an administrative closure for a discharge.
    bills = pd.read_parquet(sample / "admissions.parquet").query("IDENT == '1'")
    bills.replace({"COBRANCA": {"51": "12"}}).to_parquet(tmp_path / "admissions.parquet")
    # It also has the paper's list for renal failure, to which the layout adds two codes.
    text = settings.read_text(encoding="utf-8").replace('"N18.0", ', "").replace('"N18.8", ', "")
    for line in ("[baseline]", "from =", "to ="):
        text = text.replace(f"#{line}", line)
    settings.write_text(text, encoding="utf-8")
    expected = pd.read_csv(sample / "expected" / "totals.csv", dtype={"unit": str})
    with vladdb.build(tmp_path) as results:
        query = """select replace(indicator, '_mortality', ''), unit, count(*), sum(observed)::integer, sum(expected)
            from vlad group by all order by all"""
        assert rows(results, query) == [
            (row.indicator, row.unit, row.cases, row.observed, pytest.approx(row.expected, rel=1e-6))
            for row in expected.sort_values(["indicator", "unit"]).itertuples()
        ]


def test_unknown_layout_writes_nothing(tmp_path):
    done = command("init", tmp_path / "new", "--layout", "mimic4")
    assert (done.returncode, done.stderr) == (1, '"mimic4" is not a layout. Did you mean "mimic"?\n')
    assert not (tmp_path / "new").exists()


def test_starter_overwrites_nothing(tmp_path):
    (tmp_path / "episodes.sql").write_text("mine")
    with pytest.raises(vladdb.VladdbError, match=r"already has episodes\.sql"):
        write_starter(tmp_path, "hes")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("episodes.sql", "mine")]


def test_the_starter_takes_no_unknown_code_for_a_survivor(tmp_path):
    write_starter(tmp_path)
    assert "*.duckdb*" in (tmp_path / ".gitignore").read_text()
    path = tmp_path / "synthetic" / "admissions.csv"
    extract = pd.read_csv(path, dtype=str)
    heart_failure = extract.main_diag.str.startswith("I50") & (extract.sep_mode == "DIED")
    recoded = heart_failure & (extract.campus == "H01") & (extract.sep_date.str[-4:] >= "2006")
    extract.loc[recoded, "sep_mode"] = "1"
    extract["adm_source"] = extract.adm_source.replace("TRANSFER", "Other hospital")
    extract.to_csv(path, index=False)
    (tmp_path / "synthetic" / "hospitals.csv").write_text("hospital,name\nH01,Alder\n2,Birch\n")

    results = Steps.of_project(tmp_path)
    faults = "select column_name, value, count(*) from rejected_rows group by all"
    assert rows(results, faults) == [("died", "unlisted code 1", recoded.sum())]
    assert set(rows(results, "select kind, indicator, unit, affected from data_quality")) >= {
        ("rejected_episodes", "heart_failure_mortality", "H01", recoded.sum()),
        ("unlinked_hospitals", None, None, 5),
    }
    idle = rows(results, "select distinct message like '%\"transfer in\"%' from data_quality where kind = 'never_true'")
    assert idle == [(True,)]
    marked = "select unit from alerts where indicator like 'heart%' group by unit having bool_and(check_data_first)"
    assert rows(results, marked) == [("H01",)]
    assert ("H03", "worse") in rows(results, "select unit, direction from alerts where indicator like 'stroke%'")


def test_the_dbt_host_has_the_starters_mapping():
    def selected(path):
        lines = (WAREHOUSE / path).read_text("utf-8").splitlines()
        return [line for line in lines if not line.lstrip().startswith(("--", "from"))]

    assert selected("dbt/models/episodes.sql") == selected("episodes.sql")
