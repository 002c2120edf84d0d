"""Reads small projects through the input views alone, which is much quicker than a build."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

from vladdb.definitions.needs import Needs
from vladdb.definitions.project import load
from vladdb.errors import VladdbError
from vladdb.inputs import reading

EVERYTHING = """
[indicators.all]
cohort = { principal_diagnosis = ["I21"], age = [0, 110], stay_days = [0, 99], exclude = ["transfer_in"] }
outcome.kind = "in_hospital_death"
risk = { categorical = { sex = "male" }, numeric = ["score"], comorbidities = { diabetes = ["E11"] } }
"""
DEATHS_ONLY = '[indicators.all]\noutcome.kind = "in_hospital_death"\n'
CLEAN = """\
episode_id,hospital,admitted,discharged,age,sex,principal_diagnosis,secondary_diagnoses,died,transfer_in,score
007,NA,2020-03-01,2020-03-05,71,male,I210,E119;I10,true,false,1.5
1E5,São João,2020-01-30,2020-02-13,64,female,I219,,false,true,0.25
A3,H2,2020-12-01,2020-12-31,80,male,I500,N179,,false,
"""


def read(folder, files, inputs='episodes = "episodes.csv"', indicator=EVERYTHING, query="from input_episodes"):
    """The query's rows, in order. `files` maps names to text or bytes; `inputs` may go on to other TOML tables."""
    for name, content in {"vladdb.toml": f"[inputs]\n{inputs}\n{indicator}", **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_project(folder, query)


@contextmanager
def opened(folder, handed=None):
    """A connection with the input views, and the reader's scratch folder."""
    project = load(folder)
    with (
        duckdb.connect() as connection,
        tempfile.TemporaryDirectory() as scratch,
        reading(connection, project, Needs.of(project.indicators), Path(scratch), handed),
    ):
        yield connection, Path(scratch)


def read_project(folder, query):
    with opened(folder) as (connection, _):
        return connection.execute(f"from ({query}) order by all").fetchall()


def refusal(*arguments, **keywords):
    with pytest.raises(VladdbError) as error:
        read(*arguments, **keywords)
    return str(error.value)


def export(select, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with duckdb.connect() as connection:
        connection.execute(f"copy ({select}) to ? (format parquet)", [str(path)])
