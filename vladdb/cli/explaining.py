"""Why an episode is or is not a case of each indicator, and how its risk adds up."""

from pathlib import Path

from vladdb import results as published
from vladdb.charts.words import term_words
from vladdb.cli.listing import Format, show, table
from vladdb.errors import VladdbError
from vladdb.paths import SQL
from vladdb.results.records import Row, grouped, rows
from vladdb.text import printable

_COLUMNS = ["indicator", "excluded_because", "step", "variable", "term", "value", "odds_ratio", "risk"]


def explain(folder: Path, episode_id: str, form: Format) -> None:
    with published.open(folder) as results:
        places = rows(results, SQL / "queries" / "episode_places.sql", episode_id=episode_id)
        steps = grouped(rows(results, SQL / "queries" / "explain.sql", episode_id=episode_id), "indicator")
        faults = rows(results, "from rejected_rows where episode_id = $episode_id", episode_id=episode_id)
        unscored = grouped(rows(results, "from data_quality where kind = 'unscored_cases'"), "indicator")
    for place in places:
        place["why"] = None if place["model_id"] else _why_not(place, faults, place["indicator"] in unscored)
    is_known = faults or any(place["model_id"] or place["rule"] for place in places)
    if not is_known and any(place["why"] is None for place in places):
        raise VladdbError(
            f'The extract has no episode "{episode_id}". Identifiers are text, so keep any leading zeros.'
        )
    if form != "table":
        listed = [
            {"indicator": place["indicator"], "excluded_because": place["why"]} | step
            for place in places
            for step in steps.get(place["indicator"], [{}])
        ]
        show(_COLUMNS, [[row.get(name) for name in _COLUMNS] for row in listed], form)
        return
    if not is_known:
        print(printable(f'No indicator takes the episode "{episode_id}", or the extract has no such episode.') + "\n")
    for place in places:
        if place["model_id"]:
            _print_case(place, steps[place["indicator"]])
        else:
            print(printable(f"{place['indicator']}: not a case: {place['why']}."))


def _why_not(place: Row, faults: list[Row], has_unscored: bool) -> str | None:
    """The results list only the episodes that have an indicator's diagnosis, so the rest is told by what is left."""
    if place["rule"]:
        return str(place["rule"])
    rejected = [f"its row was rejected, as {fault['column_name']} {fault['reason']}" for fault in faults[:1]]
    no_model = ["it has no risk, as no model could be fitted"] if place["problem"] or has_unscored else []
    return ", or ".join([*rejected, *filter(None, [place["outside"]]), *no_model]) or None


def _print_case(place: Row, steps: list[Row]) -> None:
    group = f", in the group {place['group_title']}" if place["group_title"] else ""
    outcome = "had" if place["observed"] else "did not have"
    print(printable(f"{place['indicator']}: a case of {place['unit']}, discharged {place['discharged']}{group}."))
    print(printable(f"It {outcome} the event. Its risk is {steps[-1]['risk']:.2%}, by the model {place['model_id']}:"))
    lines = [
        [_words(step, place), step["odds_ratio"] and f"{step['odds_ratio']:.2f}", f"{step['risk']:.2%}"]
        for step in steps
    ]
    print("".join(f"  {line}\n" for line in table(["", "odds ratio", "risk so far"], lines).splitlines()))


def _words(step: Row, about: Row) -> str:
    if step["term"] is None:
        return {
            "reference patient": "A patient at the reference levels and median numbers",
            "supplied risk": "The risk that came with the data",
            "baseline effect": "Its own baseline results",
        }[step["variable"]]
    return term_words(step["term"], about, f" {step['value']:g}, against {step['median_value'] or 0:g}")
