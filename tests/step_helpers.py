"""Runs only the steps that a test asks about, in memory, and publishes nothing."""

import io
import re
import tempfile
import weakref
from contextlib import ExitStack
from pathlib import Path
from textwrap import dedent

import pyarrow.csv
from helpers import write_project
from synthetic import as_csv

from vladdb import job
from vladdb.definitions.project import load
from vladdb.definitions.rows import as_rows
from vladdb.definitions.sources import Inputs
from vladdb.engine import state
from vladdb.engine.catalogue import result_tables
from vladdb.engine.database import table_names
from vladdb.engine.runner import insert, run, workspace
from vladdb.engine.steps import all_steps, plan
from vladdb.results import Results
from vladdb.text import identifier, literal

HOSPITAL = {"unit_type": "hospital"}
NO_DOUBTS = "alert_id::integer,doubt::varchar,check_data_first::boolean"


class Steps(Results):
    """Answers queries as a build's results do, but makes a table only when a query names it. Any step may be named.

    Each keyword gives a table as CSV text. With `episodes`, the inputs (`deaths`, `diagnoses`, `hospitals`) are read
    as the files NAME.csv that `toml` names. Any other keyword goes to `give`. Without `episodes`, `toml` only fills
    the definition tables, and has no [inputs].
    """

    def __init__(self, toml="", *, refit=False, **tables):
        self._stack = stack = ExitStack()
        weakref.finalize(self, stack.close)
        self._scratch = folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # On tables this small, a second thread costs more than it saves.
        super().__init__(connection := stack.enter_context(workspace(folder, threads=1)), None)
        if "episodes" in tables:
            files = {name: tables.pop(name) for name in Inputs.model_fields if name in tables}
            stack.enter_context(job.prepared(connection, load(write_project(folder, toml, **files)), folder, refit))
        elif toml:
            project = load(write_project(folder, f'inputs.episodes = "unread.csv"\n{dedent(toml)}'))
            insert(connection, as_rows(project.settings, project.indicators))
            insert(connection, {"this_run": [{"run_id": 1, "refit": refit}]})
            state.load(connection, folder / "no state")
        self.give(**tables)

    @classmethod
    def of_project(cls, folder):
        """The steps of the project in a folder, which stays as it is."""
        steps = cls()
        steps._stack.enter_context(job.prepared(steps._connection, load(folder), steps._scratch, refit=False))
        return steps

    def give(self, **tables):
        """Stand in for steps, whose own sources are then not needed, or add rows to tables that exist.

        An empty cell is null. A heading may state its column's type: `closed_on::date`.
        """
        for name, text in tables.items():
            options = pyarrow.csv.ConvertOptions(strings_can_be_null=True)
            table = pyarrow.csv.read_csv(io.BytesIO(f"{dedent(text).strip()}\n".encode()), convert_options=options)
            headings = {heading.partition("::")[0]: heading for heading in table.column_names}
            self._connection.register("text_table", table.rename_columns([*headings]))
            query = f"select {', '.join(f'{heading} as {column}' for column, heading in headings.items())}"
            put = f"insert into {name} by name" if name in table_names(self._connection) else f"create table {name} as"
            self._connection.execute(f"{put} {query} from text_table")
        return self

    def after(self, earlier, *kept):
        """Be the run that follows `earlier`, and start from these tables of the state that it leaves."""
        if earlier:
            self._connection.execute(f"update this_run set run_id = {earlier.sql('from this_run')['run_id'][0]} + 1")
            for name in kept:
                self._connection.register("kept", earlier.sql(f"from next_{name}"))
                self._connection.execute(f"insert into stored_{name} by name from kept")
        return self

    def on_threads(self, count):
        """With more than one, independent steps run side by side."""
        self._connection.execute(f"set threads = {count}")
        return self

    def sql(self, query, parameters=None):
        ((tree,),) = self._connection.execute(f"select json_serialize_sql({literal(query)})").fetchall()
        named = [name for name in re.findall(r'"table_name":"(\w+)"', tree) if name in all_steps()]
        if steps := plan(named, table_names(self._connection)):
            run(self._connection, [step.name for step in steps])  # All are kept, so that none runs twice.
        for name in {step.name for step in steps} & set(result_tables()):
            key = [identifier(column) for column in result_tables()[name].key]
            empty = " or ".join(f"{column} is null" for column in key)
            faulty = f"select 1 from {name} group by {', '.join(key)} having count(*) > 1 or {empty}"
            assert not self._connection.execute(faulty).fetchall(), f"a build would refuse the keys of {name}"
        return super().sql(query, parameters)


def charted(monitor, cases):
    """The steps from the monitored cases on, for an indicator x with these keys of [monitor], each limit with its h.

    `cases` holds (unit, episode_id, discharged, observed, expected), each unit's in order.
    """
    steps = Steps(f'[indicators.x]\noutcome.kind = "in_hospital_death"\n[monitor]\n{monitor}')
    counts, lines = {}, []
    for unit, episode_id, discharged, observed, expected in cases:
        counts[unit] = counts.get(unit, 0) + 1
        lines.append(f"x,{unit},{counts[unit]},1,{episode_id},{discharged},supplied,{observed},{expected},{expected}")
    header = (
        "indicator,unit::varchar,case_number::integer,segment::integer,episode_id::varchar,discharged,model_id,"
        'observed::integer,expected,"exact_expected::decimal(18, 17)"'
    )
    limits = steps.sql("select indicator, direction, listed, odds_ratio, h from limits").to_pylist()
    return steps.give(
        monitored_cases="\n".join([header, *lines]),
        limit_designs=as_csv([limit | {"unit::varchar": unit} for limit in limits for unit in [None, *counts]]),
        units=as_csv([{"indicator": "x", "unit::varchar": unit, "name::varchar": unit} | HOSPITAL for unit in counts]),
        pattern_series="series_id::integer,odds_ratio::double,h::double,reset::varchar,head_start::double,"
        "first_place::integer,odds_factor::double,indicator::varchar,unit::varchar,direction::varchar,shift::integer",
        own_pasts="indicator::varchar,unit::varchar,has_past::boolean,effect::double,effect_variance::double",
        group_indicators="indicator::varchar,base_indicator::varchar,diagnosis_group::varchar",
        group_limit_designs="indicator::varchar,base_indicator::varchar,direction::varchar,listed::integer",
        input_mergers="hospital::varchar,merged_into::varchar",
        alerts_awaiting_data="alert_id::integer",
        indicator_dates="indicator,provisional_from::date,has_baseline\nx,,false",
        alert_doubts=NO_DOUBTS,
        indicators="indicator,expected_from\nx,the risks supplied",
        compared_units="indicator::varchar,unit::varchar,is_own::boolean,comparable::boolean",
        baseline_comparisons="indicator::varchar,unit::varchar,is_own::boolean,comparable::boolean,"
        "probability_worse::double,observed::integer,modelled::double",
    )
