"""The columns that each input hands on, and which of a user's columns they come from."""

import re
from dataclasses import dataclass, field

from vladdb.definitions.fields import column_key
from vladdb.definitions.needs import Needs

_EPISODE_COLUMNS = {
    "episode_id": "name",
    "patient_id": "patient",
    "hospital": "name",
    "admitted": "date",
    "discharged": "date",
    "age": "number",
    "principal_diagnosis": "name",
    "secondary_diagnoses": "codes",
    "procedures": "procedures",
    "died": "flag",
    "emergency": "flag",
    "transfer_in": "flag",
    "transfer_out": "flag",
}
_OTHER_INPUTS = {
    "diagnoses": ({"episode_id": "name", "code": "name", "present_on_admission": "onset"}, ["episode_id", "code"]),
    "deaths": ({"patient_id": "patient", "died_on": "date", "cause": "category"}, ["patient_id", "died_on"]),
    "hospitals": ({"hospital": "name", "name": "name"}, ["hospital"]),
}
DATE_COLUMNS = ("admitted", "discharged", "died_on")
IDENTIFYING = ("age", "sex")
TYPES = {"date": "date", "number": "double", "risk": "double", "flag": "boolean", "onset": "boolean"}
# The columns that may come as a list, or as numbered columns.
NUMBERED = {"secondary_diagnoses": re.compile(r"diagnosis_(\d+)"), "procedures": re.compile(r"procedure_(\d+)")}
# The columns that definitions name are handed on in four structs, by kind.
_STRUCTS = {"flag": "flags", "number": "numbers", "risk": "numbers", "category": "categories", "unit": "units"}

# A column's name, and the kind of value to read it as.
Field = tuple[str, str]
MERGED_INTO = ("merged_into", "name")


@dataclass
class Shape:
    input: str
    columns: dict[str, str]
    required_by: dict[str, str]
    unused: set[str] = field(default_factory=set)
    structs: dict[str, list[Field]] = field(default_factory=dict)
    links_patients: bool = False

    @property
    def fields(self) -> list[Field]:
        """What is parsed, in the order in which faults are reported."""
        named = [(name, kind) for name, kind in self.columns.items() if name not in self.unused]
        return list(dict.fromkeys(named + [item for items in self.structs.values() for item in items]))

    @property
    def expected(self) -> set[str]:
        return {*self.columns, *(name for name, _ in self.fields)}

    def uses(self, column: str) -> bool:
        """Whether any value of a user's column is read."""
        name, read = column_key(column), {name for name, _ in self.fields}
        is_numbered = any(pattern.fullmatch(name) for field, pattern in NUMBERED.items() if field in read)
        return name in read or is_numbered or (self.links_patients and name in IDENTIFYING)

    def of_kind(self, *kinds: str) -> list[str]:
        return list(dict.fromkeys(name for name, kind in self.fields if kind in kinds))


def shapes(needs: Needs) -> dict[str, Shape]:
    structs: dict[str, list[Field]] = {struct: [] for struct in _STRUCTS.values()}
    for name, kind in needs.named:
        read_as = "name" if kind == "unit" else "sex" if (name, kind) == ("sex", "category") else kind
        structs[_STRUCTS[kind]].append((name, read_as))
    links = "patient_id" in needs.required_by
    unused = set(_EPISODE_COLUMNS) - needs.fixed
    return {"episodes": Shape("episodes", _EPISODE_COLUMNS, dict(needs.required_by), unused, structs, links)} | {
        name: Shape(name, columns, dict.fromkeys(required, f"the {name} input"))
        for name, (columns, required) in _OTHER_INPUTS.items()
    }
