"""The manual's way to stable alerts: dbt makes the inputs, vladdb builds and exports, and dbt reads the results."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from helpers import run

from vladdb.commands.deployment import write_files
from vladdb.commands.init import write_starter
from vladdb.engine.catalogue import result_tables

PAGE = (Path(__file__).parents[2] / "docs" / "dbt.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"(?ms)^```{language}\n(.*?)^```", PAGE)[1]


def environment():
    settings = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    path = os.pathsep.join([str(Path(sys.executable).parent), settings["PATH"]])
    return settings | {"DO_NOT_TRACK": "1", "DBT_LOG_LEVEL_FILE": "none", "PATH": path}


@pytest.mark.slow
def test_an_alert_keeps_its_id_and_its_review(tmp_path):
    write_starter(tmp_path)
    (tmp_path / "dbt" / "packages.yml").unlink()
    rest = '[baseline]\nfrom = 2004-07-01\nto = 2005-06-30\n[indicators.stroke]\nextends = "stroke_mortality"\n'
    (tmp_path / "vladdb.toml").write_text(block("text") + rest)
    start, inputs, build, export, models = block("bash").splitlines()

    def scheduled(query, *lines):
        subprocess.run(["bash", "-c", "\n".join([start, *lines])], cwd=tmp_path, env=environment(), check=True)
        with duckdb.connect(tmp_path / "dbt" / "warehouse.duckdb") as warehouse:
            return warehouse.execute(f"select alert_id, unit, review_status from {query} order by 1").fetchall()

    (alert_id, unit, _), *others = scheduled("monitoring.alerts", inputs, build, export)
    run("review", str(alert_id), tmp_path, "--status", "investigating")
    (tmp_path / "dbt" / "models" / "open_alerts.sql").write_text(block("jinja"))
    assert scheduled("open_alerts", build, export, models) == [(alert_id, unit, "investigating"), *others]

    assert scheduled("open_alerts", "(cd dbt && dbt test --select source:vladdb.vlad && dbt source freshness)")
    sources = json.loads((tmp_path / "dbt" / "target" / "manifest.json").read_text(encoding="utf-8"))["sources"]
    described = {source["name"]: source for source in sources.values() if source["source_name"] == "vladdb"}
    assert set(described) == set(result_tables())
    assert described["alerts"]["columns"]["state"]["description"] == result_tables()["alerts"].comments["state"]


@pytest.mark.slow
def test_a_model_calls_the_functions(tmp_path):
    page = Path(__file__).parents[2].joinpath("docs", "functions.md").read_text(encoding="utf-8")
    saving, hook = re.search(r"(?ms)^```text\n(\(echo.*?)^```.*^```yaml\n(.*?)^```", page).groups()
    files = {
        "dbt_project.yml": f"name: host\nprofile: host\n{hook}",
        "profiles.yml": "host: { target: own, outputs: { own: { type: duckdb, path: host.duckdb } } }",
        "macros/.keep": "",
        "models/stays.sql": "select 'A' as unit, 1 as observed, 0.5 as expected, ['I50'] as codes",
        "models/scored.sql": "with c as (from {{ ref('stays') }}) select ratio, charlson(codes) from smr('c'), c",
    }
    write_files(tmp_path, {name: text.encode() for name, text in files.items()})
    subprocess.run(["bash", "-ec", f"{saving}dbt run"], cwd=tmp_path, env=environment(), check=True)
    with duckdb.connect(tmp_path / "host.duckdb") as host:
        assert host.execute("from scored").fetchall() == [(2, 1)]
