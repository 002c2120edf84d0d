"""Matches the terms of a published model with those of the definition."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from vladdb.definitions.codes import CHAPTERS
from vladdb.definitions.fields import as_read, column_key
from vladdb.definitions.risk import PublishedTerm, Risk
from vladdb.definitions.risk_rows import variables
from vladdb.errors import VladdbError, suggestion

Knots = dict[str, list[float]]
MOST_PROBLEMS = 30
_NUMBER = r"-?\d+(?:\.\d+)?(?:e[+-]\d+)?"
_CURVED = re.compile(rf"(?P<variable>.+?)(?P<primes>'+)(?: ?\((?P<knots>{_NUMBER}(?: {_NUMBER})+)\))?")


def matched(terms: Sequence[PublishedTerm], risk: Risk, file: str, key: str) -> tuple[list[PublishedTerm], Knots]:
    """The terms as the steps name them, and each spline's knots. One error lists all that the two do not share."""
    names = _Names(risk, file)
    problems, found = [], []
    for term in terms:
        if name := names.of(term.term):
            found.append(term._replace(term=name))
        else:
            near = suggestion(term.term, ["intercept", *names.required()])
            problems.append(f'{file}: has the term "{term.term}", which {key} does not define. {near}')
    for (_, name), count in Counter((term.diagnosis_group, term.term) for term in found).items():
        if count > 1:
            or_else = "" if risk.by_diagnosis else ", or add by_diagnosis for a model of each diagnosis_group"
            raise VladdbError(f'{file}: has the term "{name}" {count} times. Keep the rows of one model{or_else}.')
    groups = dict.fromkeys(term.diagnosis_group for term in found)
    problems += _group_problems(groups, risk, file) if risk.by_diagnosis else []
    for group in groups:
        given = {term.term for term in found if term.diagnosis_group == group}
        given |= {names.variable_of[name] for name in given if name in names.variable_of}
        where = f" for the group {group}" if group else ""
        if "intercept" not in given:
            problems.append(f'{file}: has no term "intercept"{where}. Add its row.')
        problems += [
            f'{file}: lacks the term "{name}"{where} of {key}. Remove it there, or give it a row, with 0 for no effect.'
            for name in names.required()
            if name not in given and not risk.select
        ]
    if problems or not found:
        raise VladdbError(*list(dict.fromkeys(problems or [f"{file}: has no rows."]))[:MOST_PROBLEMS])
    return found, names.knots


def _group_problems(groups: Collection[str | None], risk: Risk, file: str) -> Iterator[str]:
    if None in groups or "other" not in groups:
        yield f'{file}: every row needs a diagnosis_group, and one of those must be "other".'
    listed = {code.diagnosis_group for code in risk._grouped_codes}
    for group in filter(None, groups):
        is_own = group in listed if listed else re.fullmatch("[A-Z][0-9][0-9A-Z]|QA0", group)
        if not is_own and group not in (*CHAPTERS, "other"):
            yield (
                f'{file}: no code can fall in the group "{group}". Give the lookup that the model was fitted with, or '
                "write a category as I63."
            )


class _Names:
    def __init__(self, risk: Risk, file: str) -> None:
        self._file, self._risk = file, risk
        self._variables = {row["variable"]: row for row in variables(risk)}
        self.knots: Knots = {name: knots for name, knots in risk.splines.items() if isinstance(knots, list)}
        self.variable_of: dict[str, str] = {}
        """For the terms of categories and interactions, of which any one will do: their levels come from the data."""

    def required(self) -> list[str]:
        names = []
        for name, row in self._variables.items():
            if edges := row.get("lower_edges"):
                names += [f"{name}={edge}" for edge in edges if str(edge) != row["reference"]]
            elif row["kind"] != "chapter":
                knots = len(row["knots"]) if "knots" in row else row.get("knot_count", 2)
                names += [name, *(self._curved(name, primes) for primes in range(1, knots - 1))]
        return names

    def of(self, written: str) -> str | None:
        if written.lower().strip("()") == "intercept":
            return "intercept"
        for colon in (place for place, character in enumerate(written) if character == ":"):
            parts = dict(filter(None, map(self._main_effect, (written[:colon], written[colon + 1 :]))))
            for pair in self._risk.pairs:
                if set(pair) == set(parts):
                    term = ":".join(parts[name] for name in pair)
                    self.variable_of[term] = ":".join(pair)
                    return term
        if not (effect := self._main_effect(written)):
            return None
        variable, name = effect
        if variable in self._risk.categorical:
            # "sex=female:admission=elective" is an interaction that the definition lacks, and no level of sex.
            if any(self._main_effect(rest) for rest in written.split(":")[1:]):
                return None
            self.variable_of[name] = variable
        return name

    def _main_effect(self, written: str) -> tuple[str, str] | None:
        """Its variable and its name."""
        if (curved := _CURVED.fullmatch(written)) and (name := column_key(curved["variable"])) in self._risk.splines:
            self._take_knots(name, curved["knots"])
            is_term = len(curved["primes"]) <= len(self.knots[name]) - 2
            return (name, self._curved(name, len(curved["primes"]))) if is_term else None
        name, _, level = (part.strip() for part in written.partition("="))
        name = name if name in self._variables else column_key(name)
        row = self._variables.get(name)
        if not row or row["kind"] == "interaction" or bool(level) != ("reference" in row):
            return None
        if "lower_edges" in row and level not in map(str, row["lower_edges"]):
            return None
        return name, f"{name}={as_read(name, level)}" if level else name

    def _take_knots(self, name: str, written: str | None) -> None:
        if written is None:
            if name not in self.knots:
                raise VladdbError(f"{self._file}: gives no knots for {name}. List them under `splines`.")
            return
        knots, defined = [float(knot) for knot in written.split()], self.knots.get(name, self._risk.splines[name])
        if defined not in (knots, len(knots)) or knots != sorted(set(knots)):
            raise VladdbError(f"{self._file}: has the knots ({written}) for {name}, where `splines` has {defined}.")
        self.knots[name] = knots

    def _curved(self, name: str, primes: int) -> str:
        """As spline_terms.sql names it."""
        knots = " ".join(f"{knot:.15g}" for knot in self.knots.get(name, []))
        return name + "'" * primes + (f"({knots})" if knots else "")
