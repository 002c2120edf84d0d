"""Each layout that `vladdb init` offers builds, and reads its sample as a plain count of the sample does."""

import shutil

import pandas as pd
import pytest
from helpers import command, rows
from input_helpers import read_project

import vladdb
from vladdb.paths import WAREHOUSE
from vladdb.starter import write_starter


def started(folder, layout, sample, pattern):
    done = command("init", folder, "--layout", layout)
    assert done.returncode == 0, done.stderr
    for path in sample.glob(pattern):
        shutil.copyfile(path, folder / path.name)
    return folder


def test_hes_sample(shared, tmp_path):
    folder = started(tmp_path, "hes", shared / "data" / "hes_artificial", "*.gz")
    sample = pd.read_csv(folder / "apc_0102.csv.gz", dtype=str)
    spells = sample.query("SPELEND == 'Y' and EPISTAT == '3' and DISMETH not in ('5', '8')")
    assert read_project(folder, "select episode_id, died from input_episodes") == sorted(
        (spell.EPIKEY, None if spell.DISMETH == "9" else spell.DISMETH == "4") for spell in spells.itertuples()
    )
    with vladdb.build(folder) as results:
        assert rows(results, "select rows_read from row_counts") == [(len(spells),)]
        assert rows(results, "select column_name, value from rejected_rows") == [("discharged", "1801-01-01")]


HES = """\
EPIKEY,PSEUDO_HESID,EPIORDER,SPELEND,EPIEND,DISDATE,DISMETH,DISDEST,STARTAGE,ADMIMETH,DIAG_4_01,DIAG_4_02
1,P,1,N,2022-05-03,,8,98,79,21,I210,E119
2,P,2,Y,2022-05-09,2022-05-09,4,79,80,21,J189,N179
3,Q,1,Y,2022-05-02,,1,51,7002,81,J13X,
4,R,1,N,2022-05-04,,8,98,60,11,I500,
"""


def test_hes_spell_has_its_first_diagnosis_and_its_last_outcome(tmp_path):
    write_starter(tmp_path, "hes")
    header, *lines = HES.splitlines()
    header += ",PROCODE3,ADMIDATE,EPISTAT,EPITYPE,CLASSPAT,SEX,ADMISORC,TRETSPEF"
    (tmp_path / "apc.csv").write_text("\n".join([header, *(f"{line},RTA,2022-05-01,3,1,1,2,19,300" for line in lines)]))
    query = """select episode_id, day(discharged), age, principal_diagnosis, secondary_diagnoses, died, transfer_out
        from input_episodes"""
    assert read_project(tmp_path, query) == [
        ("2", 9, 79, "I210", "E119", True, False),
        ("3", 2, 0, "J13X", None, False, True),
    ]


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
        query = "select episode_id::integer from vlad where indicator = 'all_cause_mortality' and observed = 1"
        assert {episode for (episode,) in rows(results, query)} == set(stays.hadm_id[days <= 30])


@pytest.mark.slow
def test_sih_sample_gives_the_reference_totals(shared, tmp_path):
    sample = shared / "data" / "sao_paulo"
    settings = started(tmp_path, "sih", sample, "*.parquet") / "vladdb.toml"
    text = settings.read_text(encoding="utf-8")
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

    results = vladdb.build(tmp_path)
    faults = "select column_name, value, count(*) from rejected_rows group by all"
    assert rows(results, faults) == [("died", "unlisted code 1", recoded.sum())]
    assert set(rows(results, "select kind, indicator, unit, affected from data_quality")) >= {
        ("rejected_episodes", "heart_failure_mortality", "H01", recoded.sum()),
        ("unlinked_hospitals", None, None, 5),
    }
    idle = rows(results, "select distinct message[:11] from data_quality where kind = 'never_true'")
    assert idle == [("transfer_in",)]
    alerts = "select distinct unit, check_data_first from alerts where indicator like 'heart%'"
    assert dict(rows(results, alerts)) == {"H01": True, "H06": False}
    assert ("H03", "worse") in rows(results, "select unit, direction from alerts where indicator like 'stroke%'")


def test_the_dbt_host_has_the_starters_mapping():
    def selected(path):
        lines = (WAREHOUSE / path).read_text("utf-8").splitlines()
        return [line for line in lines if not line.lstrip().startswith(("--", "from"))]

    assert selected("dbt/models/episodes.sql") == selected("episodes.sql")
