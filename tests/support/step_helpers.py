"""Runs only the steps that a test asks about, in memory, and publishes nothing."""

import io
import tempfile
import weakref
from contextlib import ExitStack
from pathlib import Path
from textwrap import dedent

import pyarrow.csv
from helpers import write_project
from synthetic import as_csv

from vladdb.commands.build import prepared
from vladdb.definitions.project import load
from vladdb.definitions.rows import as_rows
from vladdb.definitions.sources import Inputs
from vladdb.engine.catalogue import result_tables
from vladdb.engine.database import table_names, tables_read
from vladdb.engine.planning import plan
from vladdb.engine.runner import insert, keys_in_use, run, workspace
from vladdb.engine.steps import all_steps
from vladdb.results import Results
from vladdb.store import state
from vladdb.text import identifier

HOSPITAL = {"unit_type": "hospital"}
NO_DOUBTS = {
    "alert_doubts": "alert_id::integer,doubt::varchar,check_data_first::boolean,share_of_gap::double,message::varchar,"
    "question::varchar",
    "main_diagnoses": "found_id::integer,main_diagnosis::varchar",
}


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
        if has_inputs := "episodes" in tables:
            files = {name: tables.pop(name) for name in Inputs.model_fields if name in tables}
            stack.enter_context(prepared(connection, load(write_project(folder, toml, **files)), folder, refit))
        elif toml:
            project = load(write_project(folder, f'inputs.episodes = "unread.csv"\n{dedent(toml)}'))
            insert(connection, as_rows(project.settings, project.indicators))
            insert(connection, {"this_run": [{"run_id": 1, "refit": refit}]})
            state.load(connection, folder / "no state")
        if not has_inputs:
            tables.setdefault("hospitals_of_units", "indicator::varchar,unit::varchar,hospital::varchar")
        self.give(**tables)

    @classmethod
    def of_project(cls, folder):
        """The steps of the project in a folder, which stays as it is."""
        steps = cls()
        steps._connection.execute("drop table hospitals_of_units")
        steps._stack.enter_context(prepared(steps._connection, load(folder), steps._scratch, refit=False))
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
                self._connection.register("kept", earlier.sql(state.next_rows(name)))
                columns = ", ".join(self._connection.sql(f"from stored_{name}").columns)
                self._connection.execute(f"insert into stored_{name} select {columns} from kept")
        return self

    def on_threads(self, count):
        """With more than one, independent steps run side by side."""
        self._connection.execute(f"set threads = {count}")
        return self

    def sql(self, query, parameters=None):
        named = sorted(tables_read(self._connection, query)[0] & set(all_steps()))
        if steps := plan(named, table_names(self._connection), keys_in_use(self._connection)):
            run(self._connection, [step.name for step in steps])  # All are kept, so that none runs twice.
        for name in {step.name for step in steps} & set(result_tables()):
            key = [identifier(column) for column in result_tables()[name].key]
            empty = " or ".join(f"{column} is null" for column in key)
            faulty = f"select 1 from {name} group by {', '.join(key)} having count(*) > 1 or {empty}"
            assert not self._connection.execute(faulty).fetchall(), f"a build would refuse the keys of {name}"
        return super().sql(query, parameters)


def part(step, name):
    """One file of a step's .parts folder, to select from. Only the steps that this file reads are then run."""
    (found,) = [each for each in all_steps()[step].parts if each.name == name]
    return f"(\n{found.source})"


def charted(monitor, cases):
    """The steps from the monitored cases on, for an indicator x with these keys of [monitor], each limit with its h.

    `cases` holds (unit, episode_id, discharged, observed, expected), each unit's in order.
    """
    steps = Steps(f'[indicators.x]\noutcome.kind = "in_hospital_death"\n[monitor]\n{monitor}')
    units = {unit: chart_id for chart_id, unit in enumerate(dict.fromkeys(case[0] for case in cases), 1)}
    header = "chart_id,segment,tie_break,episode_id::varchar,discharged,model_id,observed::integer,expected"
    lines = [
        f"{units[unit]},1,{order},{episode_id},{discharged},supplied,{observed},{expected}"
        for order, (unit, episode_id, discharged, observed, expected) in enumerate(cases)
    ]
    (chart,) = steps.sql(
        "select indicator, indicator as base_indicator, reset, head_start from monitor_definitions"
    ).to_pylist()
    chart |= {
        "cases": len(cases),
        "cases_before": 0,
        "baseline_id": 1,
        "is_drawn": True,
        "provisional_from::date": None,
    }
    chart |= dict.fromkeys(["diagnosis_group::varchar", "compare::varchar", "has_baseline::boolean"])
    limits = "select *, indicator as base_indicator, 1 as baseline_id from limits where not is_pattern"
    limits = steps.sql(
        f"select base_indicator, baseline_id, direction, listed, odds_ratio, h from ({limits})"
    ).to_pylist()
    named = as_csv([{"indicator": "x", "unit::varchar": unit, "name::varchar": unit} | HOSPITAL for unit in units])
    return steps.give(
        charts=as_csv(
            [
                chart | {"unit::varchar": unit} | dict.fromkeys(["chart_id", "cases_of", "limits_of"], chart_id)
                for unit, chart_id in units.items()
            ]
        ),
        monitored_cases="\n".join([header, *lines]),
        limit_designs=as_csv([limit | {"chart_id": each} for limit in limits for each in [None, *units.values()]]),
        units=named,
        cohort_units=named,
        group_indicators="indicator::varchar",
        merged_units="unit::varchar,merged_unit::varchar",
        input_mergers="hospital::varchar,merged_into::varchar",
        indicator_dates="indicator,monitor_from,monitor_to\nx,1900-01-01,2999-01-01",
        corrected_records="indicator::varchar,corrected_units::varchar[]",
        priorities="event_name::varchar,unit::varchar,indicator::varchar,name::varchar,verdict::varchar,reason::varchar",
        event_kinds="indicator,event_kind\nx,deaths",
        excess_alerts="alert_id::integer,change::varchar,detail::varchar,indicator::varchar,unit::varchar,"
        "direction::varchar,level::integer",
        alerts_awaiting_data="alert_id::integer",
        alert_patterns=as_csv([{"found_id": number, "pattern": "unclear"} for number in range(999)]),
        chart_sources=as_csv([{"chart_id": chart_id, "expected_from": "given"} for chart_id in units.values()]),
        **NO_DOUBTS,
    )
