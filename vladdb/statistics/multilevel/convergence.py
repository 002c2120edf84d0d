"""Rank-normalised split R-hat and bulk effective sample size (Vehtari and others, 2021).

Both take one quantity's draws as (chains, draws), and give NaN for one that never varies.
"""

from functools import lru_cache
from statistics import NormalDist

import numpy as np

from vladdb.statistics.matrices import Floats


def r_hat(draws: Floats) -> float:
    """The worse of the R-hats for location and for scale. Under 1.01 the chains agree."""
    if np.ptp(draws) == 0:
        return float("nan")
    ratios = []
    for values in (draws, np.abs(draws - np.median(draws))):
        within, pooled = _variances(normal_scores(_split(values)))
        ratios.append(pooled / within if within > 0 else np.inf)
    return float(np.sqrt(max(ratios)))


def effective_draws(draws: Floats) -> float:
    """The number of independent draws that would locate the centre of the distribution as well."""
    halves = normal_scores(_split(draws))
    if np.ptp(halves) == 0:
        return float("nan")
    length = halves.shape[1]
    within, pooled = _variances(halves)
    spectrum = np.fft.rfft(halves - halves.mean(axis=1, keepdims=True), 2 * length)
    autocovariance = np.fft.irfft(np.abs(spectrum) ** 2)[:, :length].mean(axis=0) / length
    correlation = 1 - (within - autocovariance) / pooled
    correlation[0] = 1
    # Geyer's rule: sums of neighbouring lags are positive and falling, until noise takes over.
    pairs = correlation[: length // 2 * 2].reshape(-1, 2).sum(axis=1)
    time = 2 * np.maximum(np.minimum.accumulate(pairs), 0).sum() - 1
    return float(halves.size / max(time, 1 / np.log10(halves.size)))


def normal_scores(values: Floats) -> Floats:
    """Replace each value by the normal quantile of its rank among all. Ties share their mean rank."""
    _, index, ties = np.unique(values.ravel(), return_inverse=True, return_counts=True)
    scores: Floats = _scores(values.size)[2 * np.cumsum(ties) - ties - 1]
    return scores[index].reshape(values.shape)


@lru_cache(maxsize=2)
def _scores(n: int) -> Floats:
    """Blom's scores for the ranks 1, 1.5, ... n."""
    quantile = NormalDist().inv_cdf
    return np.array([quantile((twice / 2 - 0.375) / (n + 0.25)) for twice in range(2, 2 * n + 1)])


def _split(draws: Floats) -> Floats:
    half = draws.shape[1] // 2
    return np.concatenate([draws[:, :half], draws[:, -half:]])


def _variances(chains: Floats) -> tuple[float, float]:
    """The variance within chains, and the estimate that adds the variance between them."""
    length = chains.shape[1]
    within = float(chains.var(axis=1, ddof=1).mean())
    return within, within * (length - 1) / length + float(chains.mean(axis=1).var(ddof=1))
