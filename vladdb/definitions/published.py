"""Matches the terms of a published model with those of the definition."""

import re
from collections import Counter
from collections.abc import Sequence

from vladdb.definitions.fields import as_read, column_key
from vladdb.definitions.risk import PublishedTerm, Risk
from vladdb.definitions.risk_rows import variables
from vladdb.errors import VladdbError, suggestion

Knots = dict[str, list[float]]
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
    given, groups = {term.term for term in found}, {term.diagnosis_group for term in found}
    if risk.by_diagnosis and (None in groups or "other" not in groups):
        problems.append(f'{file}: every row needs a diagnosis_group, and one of those must be "other".')
    for group in sorted(groups - {term.diagnosis_group for term in found if term.term == "intercept"}, key=str):
        problems.append(f'{file}: has no term "intercept"{f" for {group}" if group else ""}. Add its row.')
    for name in names.required():
        if name not in given | names.seen and not risk.select:
            problems.append(
                f'{file}: lacks the term "{name}" of {key}. Remove it there, or give it a row, with 0 for no effect.'
            )
    if problems or not found:
        raise VladdbError(*dict.fromkeys(problems or [f"{file}: has no rows."]))
    return found, names.knots


class _Names:
    def __init__(self, risk: Risk, file: str) -> None:
        self._file, self._risk = file, risk
        self._variables = {row["variable"]: row for row in variables(risk)}
        self.knots: Knots = {name: knots for name, knots in risk.splines.items() if isinstance(knots, list)}
        self.seen: set[str] = set()
        """The categories and interactions that the file has some term of. Their levels come from the data."""

    def required(self) -> list[str]:
        names = []
        for name, row in self._variables.items():
            if edges := row.get("lower_edges"):
                names += [f"{name}={edge}" for edge in edges if str(edge) != row["reference"]]
            else:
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
                    self.seen.add(":".join(pair))
                    return ":".join(parts[name] for name in pair)
        if not (effect := self._main_effect(written)):
            return None
        variable, name = effect
        if variable in self._risk.categorical:
            # "sex=female:admission=elective" is an interaction that the definition lacks, and no level of sex.
            if any(self._main_effect(rest) for rest in written.split(":")[1:]):
                return None
            self.seen.add(variable)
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
