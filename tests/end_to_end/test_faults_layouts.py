"""The reference projects with faults of layout or encoding give their right results."""

import os
import shutil

import pandas as pd
import pytest
from helpers import command, copy_project, rows, run
from input_helpers import read_project
from step_helpers import Steps

import vladdb
from vladdb.commands.init import write_starter
from vladdb.paths import WAREHOUSE


def with_layout(shared, fault, tmp_path):
    folder = copy_project(shared / "faults" / fault, tmp_path / fault)
    shutil.copyfile(WAREHOUSE / "layouts" / fault[:3] / "episodes.sql", folder / "episodes.sql")
    return folder


def test_hes_spells(shared, tmp_path):
    folder = with_layout(shared, "hes_spells", tmp_path)
    patients = pd.read_csv(folder / "apc.csv", dtype=str).set_index("EPIKEY").PSEUDO_HESID
    with Steps.of_project(folder) as results:
        assert rows(results, "select indicator, events from indicators order by 1") == [("ami", 4), ("stroke", 3)]
    query = "select left(principal_diagnosis, 3), list(episode_id) from input_episodes where died group by all"
    deaths = {code: "".join(sorted(patients[keys])) for code, keys in read_project(folder, query)}
    assert deaths == {"I21": "ABIJ", "I63": "CDE", "J18": "H"}


def test_sih_long_stay_deaths(shared, tmp_path):
    with Steps.of_project(with_layout(shared, "sih_long_stay_deaths", tmp_path)) as results:
        assert rows(results, "select cases, events from indicators") == [(45, 9)]
        assert rows(results, "from source_counts") == [("episodes", "admissions", 50, 45)]


def test_sih_old_layout_comorbidity(shared, tmp_path):
    with Steps.of_project(with_layout(shared, "sih_old_layout_comorbidity", tmp_path)) as results:
        query = "select odds_ratio from coefficients where term like '%renal%'"
        assert rows(results, query) == [(pytest.approx(8.483, abs=5e-4),)]


@pytest.mark.slow
def test_console_encoding(shared, tmp_path):
    folder = copy_project(shared / "faults" / "console_encoding", tmp_path / "project")
    done = command("build", folder, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, "Taupō" in done.stdout) == (0, True)


@pytest.mark.slow
def test_sih_layout_finds_every_stay_and_death_of_a_state(shared, tmp_path):
    source = shared / "data" / "sao_paulo_all" / "admissions.parquet"
    write_starter(tmp_path, "sih")
    shutil.copyfile(source, tmp_path / source.name)
    settings = tmp_path / "vladdb.toml"
    inputs = settings.read_text(encoding="utf-8").split("[indicators")[0]
    settings.write_text(f'{inputs}[indicators.all]\noutcome.kind = "in_hospital_death"\nmonitor.enabled = false\n')
    bills = pd.read_parquet(source, columns=["N_AIH", "DT_SAIDA", "COBRANCA", "MORTE"])
    stays = bills[~bills.COBRANCA.str.startswith("2")].sort_values("DT_SAIDA").drop_duplicates("N_AIH", keep="last")
    run("build", tmp_path)
    with vladdb.open(tmp_path) as results:
        assert rows(results, "from source_counts")[0] == ("episodes", "admissions", len(bills), len(stays))
        assert rows(results, "select cases, events from indicators") == [
            ((stays.COBRANCA != "51").sum(), (bills.MORTE == "1").sum())
        ]
