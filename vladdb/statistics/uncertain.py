"""The chance of a signal for units whose true odds are not known: averaged over a normal error in their log odds."""

import math
from functools import cache

import numpy as np

from vladdb.engine.stopping import stop_if_asked
from vladdb.statistics import markov
from vladdb.statistics.markov import Weights
from vladdb.statistics.matrices import Floats

# The errors at which chains are run, counted towards the limit. Between them, normal scores are interpolated.
ERRORS = np.array([-1.2, -0.5, -0.2, 0, 0.2, 0.4, 0.6, 0.85, 1.2, 1.7, 2.5])
SCORES = np.linspace(-4, 4, 65)
POINTS = 40
POOLED = 0.1


class UncertainOdds:
    """One limit over one case mix, for units whose expected log odds are moved from that mix's.

    Chains are run at whole moves only. The rest of a unit's move acts as a change in its volume, since a case adds to
    a CUSUM in proportion to its variance.
    """

    def __init__(self, risks: Floats, cases: Floats, odds_ratio: float) -> None:
        self._risks, self._shares = markov.pooled(risks, cases, POOLED)
        self.odds_ratio, self._side = odds_ratio, math.copysign(1, odds_ratio - 1)
        self._weights = cache(self._weights_at)

    def relative_variance(self, moves: Floats, against: Floats | float = 0.0) -> Floats:
        """How many cases at the other move have the variance of one at each of these."""

        def variance(move: Floats | float) -> Floats:
            risks = markov.with_odds(self._risks, np.exp(np.asarray(move))[..., None])
            return np.asarray((risks * (1 - risks)) @ self._shares)

        return variance(moves) / np.maximum(variance(against), 1e-300)

    def hazards(self, h: float, head_start: float, cases: Floats, moves: Floats, highest: float) -> Floats:
        """-ln P(no signal), by chart, column of `cases` and each of ERRORS. Those past `highest` repeat the last."""
        found = np.zeros((*cases.shape, len(ERRORS)))
        nearest, errors = np.round(moves), ERRORS[: np.searchsorted(ERRORS, highest) + 1]
        scaled = cases * self.relative_variance(moves, nearest)[:, None]
        for move in np.unique(nearest) if len(self._risks) else ():
            stop_if_asked()
            chains = [self._weights(move, error) for error in errors]
            own = markov.hazards(chains, h, head_start, scaled[nearest == move], POINTS)
            found[nearest == move] = own.take(np.arange(len(ERRORS)), axis=-1, mode="clip")
        return found

    def averaged(self, hazards: Floats, mean: Floats, variance: Floats) -> Floats:
        """The hazard of each chart's mean chance, from its hazards at each of ERRORS."""
        from scipy.special import ndtr, ndtri

        scores = ndtri(np.clip(-np.expm1(-hazards), 1e-15, 1 - 1e-15))
        errors = self._side * mean[:, None] + np.sqrt(variance)[:, None] * SCORES
        place = np.interp(errors, ERRORS, np.arange(len(ERRORS)))
        below = np.minimum(place.astype(int), len(ERRORS) - 2)
        low, high = (np.take_along_axis(scores, below + step, axis=1) for step in (0, 1))
        chances = np.average(ndtr(low + (place - below) * (high - low)), axis=1, weights=np.exp(-(SCORES**2) / 2))
        return np.asarray(-np.log1p(-np.minimum(chances, 1 - 1e-15)))

    def highest(self, mean: Floats, variance: Floats) -> float:
        return float((self._side * mean + SCORES[-1] * np.sqrt(variance)).max())

    def _weights_at(self, move: float, error: float) -> Weights:
        risks = markov.with_odds(self._risks, math.exp(move))
        return Weights(risks, self._shares, self.odds_ratio, math.exp(self._side * error))
