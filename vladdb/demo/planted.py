"""The changes planted in the demo, and what the charts made of them."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, Protocol

import pyarrow as pa

from vladdb.demo.hospitals import NAMES
from vladdb.text import literal


@dataclass(frozen=True)
class Change:
    """From `starts`, a hospital's true odds of death for one illness are multiplied by `odds_ratio`."""

    indicator: str
    unit: str
    direction: Literal["worse", "better"]
    starts: date
    odds_ratio: float

    def describe(self) -> str:
        return f"{self._where()}: the odds of death were multiplied by {self.odds_ratio:g} from {self.starts}"

    def _where(self) -> str:
        return f"{self.indicator} at {NAMES[self.unit]} ({self.unit})"


@dataclass(frozen=True)
class CodingCollapse(Change):
    """A hospital stops recording most secondary diagnoses, for every illness, so its patients look healthier."""

    share_kept: float

    def describe(self) -> str:
        return (
            f"{self._where()}: care did not change, but {1 - self.share_kept:.0%} of secondary diagnoses "
            f"went uncoded from {self.starts}"
        )


@dataclass(frozen=True)
class AlwaysDifferent(Change):
    """The hospital differed in the baseline too, so its chart signals though nothing has changed."""

    def describe(self) -> str:
        return f"{self._where()}: the odds of death were always {self.odds_ratio:g} times the others'"


@dataclass(frozen=True)
class InOneSpecialty(Change):
    def describe(self) -> str:
        return f"{super().describe()}. Its breakdown puts the excess in surgery"


@dataclass(frozen=True)
class Mended(Change):
    """The alert's review is closed on `reviewed`. From then the usual odds are multiplied by `afterwards`."""

    reviewed: date
    afterwards: float

    def describe(self) -> str:
        return f"{super().describe()}, and by {self.afterwards:g} once its review had closed, on {self.reviewed}"


@dataclass(frozen=True)
class Winter:
    """Between two days, the odds of death are multiplied by `odds_ratio` at every hospital."""

    starts: date
    ends: date
    odds_ratio: float

    def describe(self) -> str:
        return (
            f"A hard winter at every hospital: the odds of death were multiplied by {self.odds_ratio:g} from "
            f"{self.starts} to {self.ends}. The report opens with it."
        )


WINTER = Winter(date(2007, 1, 1), date(2007, 3, 31), odds_ratio=1.5)
MENDED = Mended("hospital_mortality/K56", "H01", "worse", date(2005, 7, 1), 5.0, date(2006, 3, 31), afterwards=0.5)
UNANSWERED = Change("ami_mortality", "H02", "worse", date(2006, 4, 1), odds_ratio=2.0)
PLANTED: tuple[Change, ...] = (
    UNANSWERED,
    Change("stroke_mortality", "H03", "better", date(2006, 1, 1), odds_ratio=0.4),
    Change("pneumonia_mortality", "H09", "worse", date(2006, 7, 1), odds_ratio=3.0),
    Change("hospital_mortality/A41", "H06", "worse", date(2006, 5, 1), odds_ratio=4.0),
    AlwaysDifferent("stroke_mortality", "H05", "worse", date(1999, 1, 1), odds_ratio=2.2),
    CodingCollapse("pneumonia_mortality", "H04", "worse", date(2006, 1, 1), odds_ratio=1.0, share_kept=0.1),
    InOneSpecialty("hospital_mortality/K56", "H10", "worse", date(2006, 4, 1), odds_ratio=5.0),
    MENDED,
)


class Results(Protocol):
    def sql(self, query: str, /) -> pa.Table: ...


def caught(results: Results) -> list[str]:
    """One line per planted change, saying when its chart first signalled afterwards."""
    return [f"{change.describe()}. {_first_signal(change, results)}" for change in PLANTED]


def _first_signal(change: Change, results: Results) -> str:
    chart = f"indicator = {literal(change.indicator)} and unit = {literal(change.unit)}"
    since = f"{chart} and discharged >= {literal(change.starts)}"
    signals = results.sql(
        f"""
        select
            discharged,
            (select count(*) from vlad where {since} and vlad.case_number <= signals.case_number) as cases,
            exists (
                from alerts
                where {chart} and alerts.direction = signals.direction and state = 'active' and check_data_first
                    and signals.case_number between from_case and to_case
            ) as check_data_first
        from signals
        where {since} and direction = {literal(change.direction)}
        order by case_number
        limit 1
        """
    ).to_pylist()
    if not signals:
        return f'No "{change.direction}" signal followed.'
    (signal,) = signals
    advice = " Its alert is flagged as a possible data problem." if signal["check_data_first"] else ""
    return (
        f'The first "{change.direction}" signal came on {signal["discharged"]}, {signal["cases"]} cases later.{advice}'
    )
