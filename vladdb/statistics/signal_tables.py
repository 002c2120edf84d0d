"""How soon a control limit signals on each chart, looked up in tables from Markov chains that all charts share.

Running a chain for every chart would be too slow, so a chart is described by two numbers. Its `information` is V, the
sum of E(1 - E) over its cases, where E is a case's risk. Its `risk` is 1 - V / (the sum of E), the single risk at which
cases would give events of the same mean and variance. Chains are run for typical case mixes with a range of such risks,
and a chart takes the nearest mix at its own information.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from vladdb.engine.stopping import stop_if_asked
from vladdb.statistics import markov
from vladdb.statistics.markov import RunLengths, Weights
from vladdb.statistics.matrices import Floats, Ints, Mask

MIX_RISKS = np.linspace(0.02, 0.92, 16)
# The log odds of a typical mix are spread normally. With a single risk, probabilities would rise in jumps.
MIX_SCORES = np.linspace(-2.5, 2.5, 21)
MIX_SHARES = np.exp(-(MIX_SCORES**2) / 2) / np.exp(-(MIX_SCORES**2) / 2).sum()
MIX_SD = 0.8
# The true changes in log odds at which chains are run, counted in the limit's direction.
CHANGES = np.array([-1.2, -0.6, -0.25, 0, 0.12, 0.25, 0.4, 0.6, 0.85, 1.2, 1.7, 2.3, 3])


@dataclass(frozen=True)
class SignalTables:
    """The tables of one control limit, which detects `odds_ratio` with a CUSUM that starts at `head_start` times its
    threshold h."""

    odds_ratio: float
    head_start: float
    multiplicative: float = 1.0
    """The overdispersion φ. Events with φ times the binomial variance act as if h and V were both divided by φ."""

    def scores(self, h: Floats, risk: Floats, information: Floats) -> Floats:
        """The normal score of the probability of a signal, with a row for each chart and a column for each change."""
        found = np.empty((len(h), len(CHANGES)))
        for value, mix, chosen in _charts_by_table((h / self.multiplicative).round(9), risk):
            cases = information[chosen] / (self.multiplicative * _case_variance(mix))
            doublings = 4 * math.ceil(math.log2(max(cases.max(), 2)) / 4)  # Rounded, so that tables are used again.
            counts, table = _score_table(self.odds_ratio, self.head_start, value, mix, doublings)
            found[chosen] = _interpolated_scores(counts, table, cases)
        return found

    def run_lengths(self, h: Floats, risk: Floats) -> RunLengths:
        """Each chart's average run lengths from a CUSUM of zero, measured in information and not in cases."""
        found = np.empty((2, len(h)))
        for value, mix, chosen in _charts_by_table((h / self.multiplicative).round(9), risk):
            found[:, chosen] = _run_lengths(self.odds_ratio, value, mix)[:, None] * _case_variance(mix)
        return RunLengths(*self.multiplicative * found)


def _charts_by_table(h: Floats, risk: Floats) -> Iterator[tuple[float, int, Mask]]:
    """Each h and typical mix that is in use, with the charts that have them."""
    nearest: Ints = np.searchsorted((MIX_RISKS[1:] + MIX_RISKS[:-1]) / 2, risk)
    for mix in np.unique(nearest):
        has_mix = nearest == mix
        for value in np.unique(h[has_mix]):
            stop_if_asked()
            yield float(value), int(mix), has_mix & (h == value)


def _interpolated_scores(counts: Floats, table: Floats, cases: Floats) -> Floats:
    """The table's scores at each chart's number of cases. Under one case, a chart has that share of one case's
    probability."""
    from scipy.special import ndtr, ndtri

    position = np.interp(cases, counts, np.arange(len(counts)))
    below = np.minimum(position.astype(int), len(counts) - 2)
    found = table[below] + (position - below)[:, None] * (table[below + 1] - table[below])
    found[cases < 1] = ndtri(np.maximum(cases[cases < 1, None] * ndtr(table[0]), markov.NEGLIGIBLE))
    return np.asarray(found)


@lru_cache(4096)
def _score_table(odds_ratio: float, head_start: float, h: float, mix: int, doublings: int) -> tuple[Floats, Floats]:
    side = math.copysign(1, odds_ratio - 1)
    chains = [_weights(odds_ratio, mix, math.exp(side * change)) for change in CHANGES]
    return markov.signal_scores(chains, h, head_start, doublings)


@lru_cache(4096)
def _run_lengths(odds_ratio: float, h: float, mix: int) -> Floats:
    return markov.coarse_run_lengths([_weights(odds_ratio, mix, true) for true in (1, odds_ratio)], h)


@lru_cache(4096)
def _weights(odds_ratio: float, mix: int, true_odds_ratio: float) -> Weights:
    return Weights(_typical_mix(mix), MIX_SHARES, odds_ratio, true_odds_ratio)


@cache
def _typical_mix(mix: int) -> Floats:
    """The risks of a typical case mix, centred so that their equivalent single risk is MIX_RISKS[mix]."""
    from scipy.optimize import brentq
    from scipy.special import expit

    def gap(centre: float) -> float:
        risks = expit(centre + MIX_SD * MIX_SCORES)
        return float(MIX_SHARES @ risks**2 / (MIX_SHARES @ risks) - MIX_RISKS[mix])

    return np.asarray(expit(brentq(gap, -9, 9) + MIX_SD * MIX_SCORES))


def _case_variance(mix: int) -> float:
    risks = _typical_mix(mix)
    return float(MIX_SHARES @ (risks * (1 - risks)))
