"""Names each diagnosis group for readers, from WHO's titles of ICD-10."""

import pyarrow as pa

from vladdb.definitions.codes import CHAPTERS
from vladdb.engine.steps import step

SCHEMA = pa.schema([(name, pa.string()) for name in ("indicator", "diagnosis_group", "title")])


@step("risk")
def group_titles(model_groups: pa.Table, group_lookups: pa.Table) -> pa.Table:
    listed = {
        (row["indicator"], row["diagnosis_group"]): row["title"]
        for row in group_lookups.sort_by([("prefix", "descending")]).drop_columns("prefix").to_pylist()
    }
    groups = model_groups.to_pylist()
    for row in groups:
        group = row["diagnosis_group"]
        if (row["indicator"], group) in listed:
            row["title"] = _of_lookup(group, listed[row["indicator"], group], row["leading_category"])
        elif group in CHAPTERS:
            row["title"] = f"{group} {_description(CHAPTERS[group])} (other codes)"
        else:
            row["title"] = "Other diagnoses" if group == "other" else _of_category(group)
    return pa.Table.from_pylist(groups, SCHEMA)


def _of_lookup(group: str, title: str | None, leading_category: str | None) -> str:
    """A bare number says nothing, so it gets the category that had most of its events."""
    if title:
        return f"{group} {title}"
    return f"Group {group}, led by {_of_category(leading_category)}" if group.isdigit() and leading_category else group


def _of_category(category: str) -> str:
    return f"{category} {_description(category)}".strip()


def _description(item: str) -> str:
    """Empty for a national code, or one that WHO has withdrawn."""
    import simple_icd_10

    return str(simple_icd_10.get_description(item)) if simple_icd_10.is_valid_item(item) else ""
