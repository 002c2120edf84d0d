"""Which of a unit's alerts gives its verdict, so that the board paper and the letter lead with the same one."""

import math

from vladdb.results.records import Row, base_indicator

VERDICTS = ("changed", "long_standing", "doubted", "unclear", "shared")


def verdict(alert: Row) -> str:
    return "doubted" if alert["check_data_first"] else alert["pattern"] or "unclear"


def subject(alert: Row) -> tuple[str, str]:
    """Its unit, and its indicator of vladdb.toml."""
    return base_indicator(alert["indicator"]), alert["unit"]


def clearest_first(alert: Row) -> float:
    """The gap in standard deviations, so that size alone puts no hospital first."""
    return -abs(float(alert["observed"] - alert["expected"])) / math.sqrt(alert["expected"] + 1)


def leading_first(alerts: list[Row]) -> list[Row]:
    """As in priorities.sql, a marked alert counts only where its subject has no other."""
    sound = {subject(alert) for alert in alerts if not alert["check_data_first"]}

    def order(alert: Row) -> tuple[float, ...]:
        is_outweighed = alert["check_data_first"] and subject(alert) in sound
        place = VERDICTS.index(verdict(alert))
        return not alert["is_charted"], is_outweighed, place, alert["provisional"], clearest_first(alert)

    return sorted(alerts, key=order)
