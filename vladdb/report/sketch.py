"""Small drawings: an alert's stretch of the VLAD, with a little of each side, and a unit's trend."""

import math
from datetime import date
from itertools import groupby

from vladdb.results.records import Row

_WIDTH, _HEIGHT = 300, 100
_MOST_POINTS = 600


def window_sketch(cases: list[Row], alert: Row) -> Row:
    """The curve's lines as SVG points, and the window's edges."""
    margin = alert["cases"] // 3 + 2
    near = [case for case in cases if alert["from_case"] - margin <= case["case_number"] <= alert["to_case"] + margin]
    # Each segment sets out from zero.
    points = [
        (case["segment"], case["case_number"] - back, 0 if back else case["vlad"])
        for case in near[:: len(near) // _MOST_POINTS + 1]
        for back in ((1, 0) if case["opens"] else (0,))
    ]
    first, last = min(points[0][1], alert["from_case"] - 1), max(points[-1][1], alert["to_case"])
    top = max(vlad for *_, vlad in points)
    depth = max(top - min(vlad for *_, vlad in points), 1)

    def across(case: int) -> float:
        return float(round(_WIDTH * (case - first) / (last - first), 1))

    lines = [
        " ".join(f"{across(case):g},{_HEIGHT * (top - vlad) / depth:.0f}" for _, case, vlad in segment)
        for _, segment in groupby(points, key=lambda point: point[0])
    ]
    return {"lines": lines, "left": across(alert["from_case"] - 1), "right": across(alert["to_case"])}


def trend_sketch(years: list[Row], about: Row) -> list[str]:
    """The rolling years as SVG points, 100 wide and 30 high, on a logarithmic scale from a half to two."""
    first = min(about["baseline_from"], about["monitor_from"])
    days = max((max(about["baseline_to"], about["monitor_to"]) - first).days, 1)

    def point(year: Row) -> str:
        across = 100 * (date.fromisoformat(year["day"]) - first).days / days
        return f"{across:.0f},{15 - 15 * math.log2(min(max(year['ratio'], 0.5), 2)):.0f}"

    return [" ".join(map(point, stretch)) for _, stretch in groupby(years, key=lambda year: year["stretch"])]


def bar_sketch(spans: list[Row]) -> list[Row]:
    """Each span as an SVG rectangle above or below the middle of a picture 100 wide and 30 high."""
    days, tallest = (spans[-1]["ends"] - spans[0]["starts"]).days + 1, max(abs(span["gap"]) for span in spans) or 1
    return [
        {
            "x": round(100 * (span["starts"] - spans[0]["starts"]).days / days, 1),
            "y": round(15 - 15 * max(span["gap"], 0) / tallest, 1),
            "width": round(80 * ((span["ends"] - span["starts"]).days + 1) / days, 1),
            "height": round(15 * abs(span["gap"]) / tallest, 1),
            "class": "quoted" if span["is_quoted"] else None,
        }
        for span in spans
    ]
