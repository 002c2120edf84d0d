"""Which input columns the definitions use, and as what."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from vladdb.definitions.cohort import OUTCOME_KINDS
from vladdb.definitions.fields import Kind, NamesColumns, Reads, Table
from vladdb.definitions.schema import DERIVED_BREAKDOWNS, Indicator

STANDARD_FLAGS = ("transfer_in", "transfer_out", "acute", "emergency", "day_case")


@dataclass(frozen=True)
class UsedColumn:
    """A row of used_columns, which sql/definitions.sql describes."""

    column_name: str
    kind: Kind | None
    used_by: str
    required: bool = True


@dataclass
class Needs:
    """What all the indicators together ask of the reader. `fixed` has the columns with a fixed meaning."""

    fixed: set[str] = field(default_factory=lambda: {"episode_id", "discharged", "hospital", "admitted", "patient_id"})
    named: list[tuple[str, Kind]] = field(default_factory=list)
    required_by: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, indicators: dict[str, Indicator]) -> "Needs":
        needs = cls(required_by={"episode_id": "every build", "discharged": "every build"})
        for name, indicator in indicators.items():
            for used in [*used_columns(indicator), *_breakdown_columns(indicator)]:
                if used.kind is None:
                    needs.fixed.add(used.column_name)
                elif (used.column_name, used.kind) not in needs.named:
                    needs.named.append((used.column_name, used.kind))
                if used.required:
                    needs.required_by.setdefault(used.column_name, f"indicators.{name}.{used.used_by}")
            if needed := OUTCOME_KINDS[indicator.outcome.kind].needs_input:
                needs.inputs.setdefault(needed, f"indicators.{name}.outcome")
        return needs


def keys_of(indicator: Indicator) -> Iterator[str]:
    """What a step may name under "Needs": each key that is set, the kind of outcome, and each needed column."""
    for section, table in indicator:
        if isinstance(table, Table):
            yield section
            yield from (f"{section}.{type(table).model_fields[key].alias or key}" for key, value in table if value)
    yield f"outcome.{indicator.outcome.kind}"
    yield from (used.column_name for used in used_columns(indicator) if used.required and used.kind is None)


def used_columns(indicator: Indicator) -> Iterator[UsedColumn]:
    for used in _columns(indicator):
        # An empty age or number excludes its episode, so an extract without the column would have no cases.
        has_default = used.kind in ("category", "flag") or used.column_name == "secondary_diagnoses"
        is_optional = has_default and used.used_by.startswith("risk.") and used.column_name in indicator.risk.if_present
        yield replace(used, required=False) if is_optional else used


def _breakdown_columns(indicator: Indicator) -> Iterator[UsedColumn]:
    """These are read, but are no rows of used_columns: an empty or spoilt value in one excludes no case."""
    for name in indicator.monitor.breakdowns:
        source = DERIVED_BREAKDOWNS.get(name)
        yield UsedColumn(source or name, None if source else "category", "monitor.breakdowns", required=not source)


def _columns(indicator: Indicator) -> Iterator[UsedColumn]:
    computed = indicator.profile.volumes if indicator.profile else {}
    for section in ("cohort", "outcome", "risk", "monitor", "profile"):
        table: Table = getattr(indicator, section) or Table()
        for key, _, reads in table.marked(Reads):
            yield from _read(reads, f"{section}.{key}")
        for key, value, names in table.marked(NamesColumns):
            for column in [value] if isinstance(value, str) else value:
                may_be_absent = section == "cohort" and names.kind == "flag" and column in STANDARD_FLAGS
                if not (key == "context" and column in computed):
                    yield UsedColumn(column, names.kind, f"{section}.{key}", required=not may_be_absent)
    yield from _read(OUTCOME_KINDS[indicator.outcome.kind].reads, "outcome")
    if indicator.outcome.start == "admission":
        yield UsedColumn("admitted", None, "outcome.from")
    if "age" in indicator.risk.numbers:  # So that it is held to the range of an age.
        yield UsedColumn("age", None, "risk.numeric" if "age" in indicator.risk.numeric else "risk.splines")


def _read(reads: Reads, key: str) -> Iterator[UsedColumn]:
    yield from (UsedColumn(column, None, key) for column in reads.columns)
    yield from (UsedColumn(column, None, key, required=False) for column in reads.if_present)
