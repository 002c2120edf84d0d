"""Verdicts on the real admissions of Amazonas, as they are and with deaths added."""

import re
import subprocess
import sys

import duckdb
import pytest
from helpers import copy_project, rows, run
from report_helpers import words

import vladdb
from vladdb.report import write_unit_file

pytestmark = pytest.mark.slow


def test_planted_rises_are_caught_and_few_hospitals_signal_without_one(amazonas, shared):
    trial = [sys.executable, shared / "peers" / "detection.py", amazonas.folder]
    printed = subprocess.run(trial, capture_output=True, text=True, check=True).stdout
    caught = {float(planted): float(share) for planted, share in re.findall(r"(?m)^(\d\.\d\d) +([\d.]+)", printed)}
    assert (caught[1] <= 2 / 16, caught[1.5] >= 0.42, caught[2] >= 0.66) == (True, True, True)


def test_a_general_hospital_s_excess_survives_and_a_specialist_s_does_not(amazonas):
    verdicts = dict(rows(amazonas, "select unit, verdict from priorities"))
    assert [verdicts[unit] == "high" for unit in ("2019574", "2018403", "3151794")] == [True, False, False]
    behind = "select kind, is_open from priorities inner join alerts using (alert_id, unit) where unit = '2019574'"
    assert rows(amazonas, behind) == [("excess", True)]
    assert rows(amazonas, "select status from unit_status where unit = '3151794'") == [("too few cases to tell",)]


def test_doubled_odds_beside_a_recoding_of_sepsis_read_as_got_worse(amazonas, shared, tmp_path):
    folder, source = copy_project(shared / "data" / "amazonas", tmp_path / "project"), amazonas.folder
    # Turning a survivor of risk p into a death with probability p / (1 + p) doubles the odds.
    duckdb.execute(f"""
        copy (
            with own as (
                select episode_id, expected * sum(observed) over () / sum(expected) over () as risk
                from '{source}/build/parquet/vlad.parquet' where unit = '2013649'
            )
            select admissions.* replace (
                if(md5_number_lower(episode_id) % 9973 / 9973 < risk / (1 + risk), '1', MORTE) as MORTE
            )
            from '{source}/admissions.parquet' as admissions left join own on N_AIH::text = episode_id
        ) to '{folder}/admissions.parquet'""").fetchall()
    vladdb.build(folder).close()
    run("report", folder, "--board", "--unit", "2013649", "--out", tmp_path)
    listed = words(next(tmp_path.glob("board-*.html"))).split("Hospital 2013649 ")[1].split("Write to ask")[0]
    assert re.search("^Got worse.*Its records or its patients may explain a part", listed)
    assert re.search("keeps your records:.*sepsis.*Could something else", words(tmp_path / "unit-2013649.html"))


def test_a_hospital_that_must_check_its_data_is_asked_to_even_with_no_alert(amazonas, tmp_path):
    assert rows(amazonas, "select verdict, open_alerts from priorities where unit = '2017431'") == [("check_data", 0)]
    letter = words(write_unit_file(amazonas, "2017431", tmp_path))
    assert "Please check your records of deaths" in letter and "for your information" not in letter
