"""A risk model's definition as rows of the tables in sql/definitions.sql."""

import csv
from pathlib import Path
from typing import Any

from vladdb.definitions.fields import as_read
from vladdb.definitions.risk import CHAPTER, Risk

Row = dict[str, Any]


def risk_rows(risk: Risk, model_hash: str, fits_monitored: bool) -> dict[str, list[Row]]:
    definition = {
        "model_hash": model_hash,
        "select_backward": bool(risk.select),
        "is_supplied": bool(risk.expected),
        "is_published": bool(risk.coefficients),
        "recalibrate": risk.recalibrate,
        "min_group_events": risk.by_diagnosis and risk.by_diagnosis.min_events,
        "has_lookup": bool(risk._grouped_codes),
        "resamples": risk.resamples,
        "fits_monitored": fits_monitored,
    }
    return {
        "risk_definitions": [definition],
        "risk_variables": [{"variable_order": order} | row for order, row in enumerate(variables(risk), 1)],
        "group_lookups": [row._asdict() for row in risk._grouped_codes],
        "published_terms": [row._asdict() for row in risk._published_terms],
    }


def variables(risk: Risk) -> list[Row]:
    if risk.expected:
        return [{"variable": risk.expected, "kind": "supplied"}]
    details: dict[str, Row] = {
        **{name: {"kind": "principal"} for name in risk.principal_diagnosis},
        **{name: {"kind": "comorbidity"} for name in risk.comorbidities},
        **{name: {"kind": "flag"} for name in risk.flags},
        **{name: {"kind": "number"} for name in risk.numbers},
        **{name: {"kind": "index"} for name in risk.indexes},
        **{name: {"kind": "category", "reference": as_read(name, level)} for name, level in risk.categorical.items()},
    }
    for name, knots in (risk.splines | risk._published_knots).items():
        details[name]["knots" if isinstance(knots, list) else "knot_count"] = knots
    if risk.age_bands:
        details["age"] = {"kind": "band"}
    for name, edges in risk.bands.items():
        reference = risk.age_reference if name == "age" and risk.age_reference is not None else edges[0]
        details[name] |= {"lower_edges": edges, "reference": str(reference)}
    if risk.charlson == "shmi":
        details["charlson"]["lowest_score"] = 0
    rows: list[Row] = [{"variable": name} | details[name] for name in risk.variables]
    rows += [{"variable": ":".join(pair), "kind": "interaction", "parts": pair} for pair in risk.pairs]
    # A published model need not have the chapter.
    published = {term.term.partition("=")[0] for term in risk._published_terms}
    if risk.by_diagnosis and (not published or CHAPTER in published):
        rows.append({"variable": CHAPTER, "kind": "chapter", "reference": None})
    return rows


def index_conditions(risk: Risk) -> list[Row]:
    """A row of code_lists for each condition of each comorbidity index. docs/risk.md gives their sources."""
    rows = []
    for index in risk.indexes:
        choice = getattr(risk, index)
        path = Path(__file__).with_name("indexes") / (f"{index}_shmi.csv" if choice == "shmi" else f"{index}.csv")
        for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines()):
            weight, listed = float(row["weight_2011" if choice == "quan_2011" else "weight"]), row["codes"].split()
            # In the frailty score, each category counts on its own.
            conditions = {row["condition"]: listed} if "condition" in row else {code: [code] for code in listed}
            for name, codes in conditions.items():
                named = {"used_by": f"risk.{index}", "name": name, "family": row.get("family") or name}
                rows.append(named | {"codes": codes, "weight": weight})
    return rows
