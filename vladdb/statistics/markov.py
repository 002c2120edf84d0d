"""Average run lengths of a risk-adjusted CUSUM, and its probability of a signal within so many cases, by Markov chains.

Each case adds a weight to the CUSUM, which never falls below zero and signals at the threshold h. The chain's states
are points on a grid from 0 to h. "In control" means that the true odds are as expected, and "out of control" that they
are the limit's odds ratio times that. A fine grid gives accurate run lengths for one case mix, and a coarse grid gives
the many probabilities that control limits need.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from vladdb.statistics.matrices import Floats

CERTAIN = 1e-9  # A risk this near 0 or 1 has a weight lost in rounding, and leaves the CUSUM where it is.
POOLING_WIDTH = 0.002  # Risks this close in log odds are taken as one, which bounds the work for any case mix.
WIDEST_STEP = 0.002  # A run length grows like exp(h), so half a step is 0.1% of it.
BLOCK = 8  # Exact points on the curve of probabilities, for each doubling of the number of cases.
FEWEST_POINTS, MOST_POINTS = 36, 60  # The size of the coarse grid, which gains points as h rises.
NEGLIGIBLE = 1e-100
# The states of the coarse chain are a grid over [0, h], whose first point is zero, and then two more.
ZERO, ABOVE_ZERO, HEAD_START, SIGNAL = 0, slice(1, -2), -2, -1


class RunLengths(NamedTuple):
    """Average run lengths to a signal: when the odds are as expected, and when they are at the limit's odds ratio."""

    in_control: Floats
    out_of_control: Floats


def with_odds(risks: Floats, factor: Floats | float) -> Floats:
    """The risks after their odds are multiplied by `factor`."""
    return risks * factor / (1 + risks * (factor - 1))


def pooled(risks: Floats, cases: Floats) -> tuple[Floats, Floats]:
    """A case mix as its distinct risks and their shares of the cases, whatever the order of the rows."""
    risks, position = np.unique(risks, return_inverse=True)
    shares = np.bincount(position, cases) / cases.sum()
    uncertain = np.minimum(risks, 1 - risks) > CERTAIN
    risks, shares = risks[uncertain], shares[uncertain]
    _, starts = np.unique(np.round(np.log(risks / (1 - risks)) / POOLING_WIDTH), return_index=True)
    totals = np.add.reduceat(shares, starts)
    return np.add.reduceat(shares * risks, starts) / totals, totals


class Weights:
    """The distribution of one case's CUSUM weight, in control unless `true_odds_ratio` says otherwise.

    The weight is O ln R - ln(1 + (R - 1) E), where O is 1 for an event and 0 otherwise, E is the case's risk and R is
    `odds_ratio`. It is a log likelihood ratio, so its probability out of control is that in control times exp(weight).
    """

    def __init__(self, risks: Floats, shares: Floats, odds_ratio: float, true_odds_ratio: float = 1.0) -> None:
        no_event = -np.log1p((odds_ratio - 1) * risks)
        values = np.concatenate([no_event, no_event + math.log(odds_ratio)])
        order = np.argsort(values, kind="stable")
        self.values = values[order]
        true_risks = with_odds(risks, true_odds_ratio)
        self.probabilities = np.concatenate([shares * (1 - true_risks), shares * true_risks])[order]
        self.span = abs(math.log(odds_ratio))  # The gap between a case's two weights, which bounds both.
        self.tilt = 1.0 if true_odds_ratio == 1 else self._tilt()
        self.concentration = float(np.square(shares).sum())  # 1 for a single risk, near 0 for many.
        self.cumulative_probability = _cumulative(self.probabilities)
        self.cumulative_growth = _cumulative(self.probabilities * np.expm1(self.tilt * self.values))
        self.cumulative_mean = _cumulative(self.probabilities * self.values)

    def _tilt(self) -> float:
        """The t, other than 0, at which the mean of exp(t * weight) is 1. In control, t is 1. The probability of a
        signal falls about as exp(-t * h)."""
        from scipy.optimize import brentq

        def excess(tilt: float) -> float:
            return float(self.probabilities @ np.expm1(tilt * self.values))

        # Nearer 0 than `near`, rounding would swamp t. Beyond `far`, a signal is all but impossible, or certain.
        near, far = (-math.copysign(size, self.probabilities @ self.values) for size in (1e-4, 20 / self.span))
        if excess(near) >= 0 or excess(far) <= 0:
            return near if excess(near) >= 0 else far
        return float(brentq(excess, near, far, xtol=1e-12))


def _cumulative(values: Floats) -> Floats:
    """The sums of the first 0, 1, 2, ... values."""
    return np.append(0, values.cumsum())


def run_lengths(weights: Weights, h: Floats) -> RunLengths:
    """The mean number of cases to a signal from a CUSUM of zero, at each h."""
    found = np.full((2, len(h)), np.inf)
    octaves = np.ceil(np.log2(h))
    steps = {octave: _step(weights, 2**octave) for octave in set(octaves) if len(weights.values)}
    for step in set(steps.values()):
        chosen = np.isin(octaves, [octave for octave in steps if steps[octave] == step])
        points = np.ceil(h[chosen] / step).astype(int)
        found[:, chosen] = np.array(list(islice(_run_lengths_by_grid(weights, step), points.max())))[points - 1].T
    return RunLengths(*found)


def h_for_run_length(weights: Weights, cases: float) -> float:
    """The least h with an in-control run length of so many cases."""
    h, step = math.log(cases), math.inf  # A run length is at least exp(h).
    while (finer := _step(weights, 2 ** math.ceil(math.log2(h)))) < step:
        step = finer
        points = next(
            n for n, (in_control, _) in enumerate(_run_lengths_by_grid(weights, step), 1) if in_control >= cases
        )
        h = (points - 0.5) * step
    return h


def _step(weights: Weights, h: float) -> float:
    """The spacing of an even grid that is fine enough for this h.

    With few distinct risks a run length rises in jumps, which a grid blurs. So the grid is finer then, and
    holds the commonest risk's two weights as nearly on its points as it can.
    """
    wanted = min(h / 1000, WIDEST_STEP) / (1 + 3 * weights.concentration)
    fewest = min(math.ceil(weights.span / wanted), 2**14)
    steps = weights.span / np.arange(fewest, fewest * 5 // 4 + 1)
    commonest = weights.values[weights.probabilities.argmax()] / steps
    return float(steps[np.abs(commonest - commonest.round()).argmin()])


def _run_lengths_by_grid(weights: Weights, step: float) -> Iterator[tuple[float, float]]:
    """The run lengths in and out of control on a grid of 1, 2, 3, ... points: Schur's recursion for a Toeplitz matrix.

    It follows two random walks until they leave the grid, one from its lowest point and one from its highest. On a grid
    one point wider, a walk that left by just one point carries on as the other. A run length is the first walk's mean
    length over its probability of leaving by the top. Probabilities are only ever added, so the result is accurate even
    for a run length of 1e40.
    """
    # A weight is split between two points so as to keep E[exp(weight)] = 1, which fixes the growth with h.
    lower = np.floor(weights.values / step).astype(int)
    upper = weights.probabilities * np.expm1(weights.values - lower * step) / math.expm1(step)
    zero, size = 1 - lower[0], lower[-1] - lower[0] + 4
    moves = np.bincount(lower + zero, weights.probabilities - upper, size) + np.bincount(lower + zero + 1, upper, size)
    moves[zero] = 0
    moves = moves / moves.sum()
    # The split adds variance, and so drift. A move counts as however many cases it takes to drift as far.
    distance = (np.arange(size) - zero) * step
    low_in = high_in = float(moves @ distance / (weights.probabilities @ weights.values))
    low_out = high_out = float(
        moves @ (distance * np.exp(distance)) / (weights.probabilities @ (weights.values * np.exp(weights.values)))
    )

    from scipy.linalg.blas import daxpy, dscal

    low = np.delete(moves, zero)  # Where each walk leaves: below the grid up to `zero`, then above it.
    high = low.copy()
    low_above, high_below = low[zero:], high[:zero]
    slides = (low_above[:-1], low_above[1:]), (high_below[1:], high_below[:-1])
    signals = np.array([np.ones(len(low_above)), np.exp(distance[zero + 1 :] - step)])
    for points in count(1):
        tilt = math.exp(points * step)
        signal_in, signal_out = signals.dot(low_above).tolist()
        yield low_in / signal_in, low_out / (signal_out * tilt)
        up, down = low_above.item(0), high_below.item(-1)
        for nearer, further in slides:
            nearer[...] = further
        rounds = 1 / (1 - up * down)
        # In place, low = (low + up * high) * rounds and high += down * low. NumPy's overhead would double the time.
        dscal(rounds, daxpy(high, low, len(low), up))
        daxpy(low, high, len(low), down)
        low_in, low_out = (low_in + up * high_in) * rounds, (low_out + up * tilt * high_out) * rounds
        high_in, high_out = high_in + down * low_in, high_out + down / tilt * low_out


def signal_scores(chains: Sequence[Weights], h: float, head_start: float, doublings: int) -> tuple[Floats, Floats]:
    """Numbers of cases up to 2 ** doublings, and the normal score of the probability of a signal within each.

    The chains differ in their true odds alone, and are run together. The scores have a column for each chain.
    """
    from scipy.special import ndtri

    power = _transitions(chains, h, head_start)
    counts, states = np.ones(1), power[:, HEAD_START:SIGNAL]
    all_counts, all_states = [counts], [states]
    for _ in range(doublings):
        all_counts.append(counts + counts[-1])
        all_states.append(states @ power)
        kept = slice(None) if len(counts) < BLOCK else slice(1, None, 2)
        counts = np.append(counts[kept], all_counts[-1][kept])
        states = np.hstack([states[:, kept], all_states[-1][:, kept]])
        power = power @ power
        power *= power > NEGLIGIBLE  # Subnormal numbers are slow to multiply.
    reached = np.hstack(all_states)
    signalled, quiet = reached[..., SIGNAL], reached[..., :SIGNAL].sum(axis=-1)
    # The smaller of the two is exact even where the other rounds to 1.
    scores = np.copysign(ndtri(np.clip(np.minimum(signalled, quiet), NEGLIGIBLE, 0.5)), signalled - quiet)
    return np.concatenate(all_counts), scores.T


def coarse_run_lengths(chains: Sequence[Weights], h: float) -> Floats:
    """Each chain's mean cases to a signal from zero, on the coarse grid: the mean length of an excursion from zero,
    over the probability that it ends in a signal. That stays accurate where signals are extremely rare."""
    moves = _transitions(chains, h, 0)
    state = np.arange(moves.shape[1])
    moves[:, state, state] = 0
    leaving = -moves[:, ABOVE_ZERO, ABOVE_ZERO]
    leaving[:, state[:-3], state[:-3]] = moves[:, ABOVE_ZERO].sum(axis=-1)
    to_signal = moves[:, ABOVE_ZERO, SIGNAL]
    onwards = np.linalg.solve(leaving, np.stack([np.ones_like(to_signal), to_signal], axis=-1))
    length, signal = (moves[:, :1, ABOVE_ZERO] @ onwards)[:, 0].T
    return np.asarray((1 + length) / np.maximum(moves[:, ZERO, SIGNAL] + signal, NEGLIGIBLE))


def _transitions(chains: Sequence[Weights], h: float, head_start: float) -> Floats:
    """One case's transition matrix in each chain. The states are a grid over [0, h], the head start and the signal.

    Its powers are costly, so the grid is coarse. A move that ends between two points is split between them, and each
    state holds the CUSUM back just often enough to undo the drift that this adds.
    """
    points = min(max(math.ceil(1.5 * h), FEWEST_POINTS), MOST_POINTS)
    # Close together at both ends, where the overshoot of even the smallest weights matters.
    grid = h * (1 - np.cos(np.linspace(0, math.pi, points))) / 2
    gaps = grid - np.append(grid, head_start * h)[:, None]
    below, widths = np.searchsorted(chains[0].values, gaps), np.diff(grid)
    probability = np.array([each.cumulative_probability for each in chains])
    growth = np.array([each.cumulative_growth for each in chains])
    mean = np.array([each.cumulative_mean for each in chains])
    tilt = np.array([each.tilt for each in chains])[:, None, None]
    reached = probability.take(below, axis=1)
    inside = np.diff(reached)
    upper = (inside + np.diff(growth.take(below, axis=1))) * np.exp(np.minimum(-tilt * gaps[:, :-1], 300)) - inside
    upper = np.clip(upper / np.expm1(np.minimum(tilt * widths, 300)), 0, inside)

    moves = np.zeros((len(chains), points + 2, points + 2))
    moves[:, :SIGNAL, : points - 1] = inside - upper
    moves[:, :SIGNAL, 1:points] += upper
    moves[:, :SIGNAL, ZERO] += reached[..., 0]
    moves[:, :SIGNAL, SIGNAL] = probability[:, -1:] - reached[..., -1]

    added_drift = (inside * gaps[:, :-1]).sum(axis=-1) + upper @ widths - (mean[:, below[:, -1]] - mean[:, below[:, 0]])
    moves[:, :SIGNAL] /= 1 + np.abs(added_drift / np.where(mean[:, -1:], mean[:, -1:], np.inf))[..., None]
    state = np.arange(points + 2)
    moves[:, state, state] = 0
    moves[:, state, state] = np.maximum(1 - moves.sum(axis=-1), 0)
    return moves
