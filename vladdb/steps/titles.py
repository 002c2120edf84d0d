"""Names each diagnosis group for readers, from WHO's titles of ICD-10."""

import pyarrow as pa

from vladdb.definitions.codes import CHAPTERS
from vladdb.engine.steps import step
from vladdb.results.records import Row, grouped

SCHEMA = pa.schema([(name, pa.string()) for name in ("indicator", "diagnosis_group", "title")])


@step("risk", "risk.by_diagnosis")
def group_titles(model_groups: pa.Table, group_lookups: pa.Table) -> pa.Table:
    """One row per indicator and diagnosis group, with its title."""
    listed = grouped(group_lookups.sort_by("prefix").to_pylist(), "indicator", "diagnosis_group")
    groups = model_groups.to_pylist()
    for row in groups:
        group = row["diagnosis_group"]
        if group == "other":
            row["title"] = "Other diagnoses"
        elif codes := listed.get((row["indicator"], group)):
            row["title"] = _of_lookup(group, codes, row["leading_category"] or "")
        elif group in CHAPTERS:
            row["title"] = f"{group} {_description(CHAPTERS[group])} (other codes)"
        else:
            row["title"] = _of_category(group)
    return pa.Table.from_pylist(groups, SCHEMA)


def _of_lookup(group: str, codes: list[Row], leading: str) -> str:
    """Where the lookup has several titles for a group, or only a number, the category with most events names it."""
    titled = [code for code in codes if code["title"]]
    if titled:
        title = next((code for code in titled if leading.startswith(code["prefix"][:3])), titled[0])["title"]
        return str(title if title.startswith(group) else f"{group} {title}")
    return f"Group {group}, led by {_of_category(leading)}" if group.isdigit() and leading else group


def _of_category(category: str) -> str:
    return f"{category} {_description(category)}".strip()


def _description(item: str) -> str:
    """Empty for a national code, or one that WHO has withdrawn."""
    import simple_icd_10

    return str(simple_icd_10.get_description(item)) if simple_icd_10.is_valid_item(item) else ""
