"""Adjusts risks by a shrunken intercept for each level of some factors, such as the quarter or the diagnosis group."""

from collections.abc import Sequence

import numpy as np

from vladdb.statistics.comparison import RiskCounts
from vladdb.statistics.matrices import Floats, Ints

MOST_ROUNDS = 50
TOLERANCE = 1e-3


def with_intercepts(counts: RiskCounts, factors: Sequence[tuple[Ints, float]]) -> Floats:
    """Each row's adjusted risk. A factor is each row's level, numbered from 0, with the standard deviation of the
    intercepts' normal prior. The factors take Newton steps in turn, until no intercept moves."""
    from scipy.special import expit

    log_odds, intercepts = counts.log_odds, [np.zeros(level.max() + 1) for level, _ in factors]
    for _ in range(MOST_ROUNDS):
        largest_step = 0.0
        for (level, prior_sd), intercept in zip(factors, intercepts, strict=True):
            risk = expit(log_odds)
            score = np.bincount(level, counts.events - counts.cases * risk) - intercept / prior_sd**2
            information = np.bincount(level, counts.cases * risk * (1 - risk)) + 1 / prior_sd**2
            step = np.clip(score / information, -1, 1)
            intercept += step
            log_odds, largest_step = log_odds + step[level], max(largest_step, np.abs(step).max())
        if largest_step < TOLERANCE:
            break
    return np.asarray(expit(log_odds))
