"""A risk-adjusted CUSUM as a Markov chain: mean run lengths, and the chance of a signal within n cases."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

CERTAIN = 1e-9  # A risk this near 0 or 1 has a weight lost in rounding, and leaves the CUSUM where it is.
BLOCK = 16  # Exact points on the curve of chances, for each doubling of the number of cases.


class Weights:
    """The distribution of one case's CUSUM weight, over a case mix of distinct risks and their shares."""

    def __init__(self, risks: Floats, shares: Floats, odds_ratio: float) -> None:
        uncertain = np.minimum(risks, 1 - risks) > CERTAIN
        risks, shares = risks[uncertain], shares[uncertain]
        no_event = -np.log1p((odds_ratio - 1) * risks)
        values = np.concatenate([no_event, no_event + math.log(odds_ratio)])
        order = np.argsort(values, kind="stable")
        self.odds_ratio = odds_ratio
        self.values = values[order]
        in_control = np.concatenate([shares * (1 - risks), shares * risks])[order]
        # A weight is a log likelihood ratio, so exp(weight) turns one distribution into the other.
        self.totals = {1: self._running(in_control, 1), -1: self._running(in_control * np.exp(self.values), -1)}

    def _running(self, chances: Floats, tilt: int) -> Floats:
        """Running totals, from 0, of the chance, of chance * (exp(tilt * weight) - 1) and of chance * weight."""
        terms = chances * np.array([np.ones_like(chances), np.expm1(tilt * self.values), self.values])
        return np.pad(terms.cumsum(axis=1), ((0, 0), (1, 0)))


class Chain:
    """The CUSUM on a grid over [0, h]. The states are the grid's points, then the head start, then the signal."""

    def __init__(self, weights: Weights, h: float, head_start: float, points: int) -> None:
        self.weights = weights
        self.h = h
        # Close together at both ends, where the overshoot of even the smallest weights matters.
        self._grid = h * (1 - np.cos(np.linspace(0, math.pi, points))) / 2
        self._gaps = self._grid - np.append(self._grid, head_start * h)[:, None]
        self._below = np.searchsorted(weights.values, self._gaps)

    def _moves(self, tilt: int) -> Floats:
        """One case's transition matrix: in control for a tilt of 1, out of control for -1.

        A move that ends between two points is split between them so as to keep E[exp(tilt * weight)] = 1, which
        fixes how fast run lengths grow with h. The split adds variance, and so drift. Each state then holds the
        CUSUM back just often enough to make the drift exact too, even where weights are far smaller than the grid.
        """
        chance, growth, mean = self.weights.totals[tilt]
        points, widths, gaps = len(self._grid), np.diff(self._grid), self._gaps[:, :-1]
        reached = chance[self._below]
        inside = np.diff(reached)
        upper = (inside + np.diff(growth[self._below])) * np.exp(-tilt * gaps) - inside
        upper = np.clip(upper / np.expm1(tilt * widths), 0, inside)

        moves = np.zeros((points + 2, points + 2))
        moves[:-1, : points - 1] = inside - upper
        moves[:-1, 1:points] += upper
        moves[:-1, 0] += reached[:, 0]
        moves[:-1, -1] = chance[-1] - reached[:, -1]

        true_drift = mean[self._below[:, -1]] - mean[self._below[:, 0]]
        added_drift = (inside * gaps + upper * widths).sum(axis=1) - true_drift
        if mean[-1]:
            moves[:-1] /= 1 + np.abs(added_drift / mean[-1])[:, None]
        np.fill_diagonal(moves, 0)
        np.fill_diagonal(moves, np.maximum(1 - moves.sum(axis=1), 0))
        return moves

    @cached_property
    def _in_control_moves(self) -> Floats:
        return self._moves(1)

    def _run_length(self, moves: Floats) -> float:
        """Page's decomposition: an excursion's mean length over its chance of signalling. Sound even at 1e40."""
        if not len(self.weights.values):
            return math.inf
        above_zero = slice(1, len(self._grid))
        leaving = np.eye(len(self._grid) - 1) - moves[above_zero, above_zero]
        visits = np.linalg.solve(leaving.T, moves[0, above_zero])
        return float((1 + visits.sum()) / (moves[0, -1] + visits @ moves[above_zero, -1]))

    @cached_property
    def in_control(self) -> float:
        """Mean cases to a signal from zero, when the odds are as expected."""
        return self._run_length(self._in_control_moves)

    @cached_property
    def out_of_control(self) -> float:
        """The same when the odds are multiplied by the odds ratio."""
        return self._run_length(self._moves(-1))

    def chances(self, most_cases: float) -> tuple[Floats, Floats]:
        """Numbers of cases up to at least most_cases, and the in-control chance of a signal by each."""
        leap = self._in_control_moves
        cases, states = np.ones(1), leap[-2:-1]
        all_cases, all_chances = [np.zeros(1), cases], [np.zeros(1), states[:, -1]]
        while True:
            later_cases, later_states = cases + cases[-1], states @ leap
            all_cases.append(later_cases)
            all_chances.append(later_states[:, -1])
            cases, states = np.append(cases, later_cases), np.vstack([states, later_states])
            if cases[-1] >= most_cases:
                return np.concatenate(all_cases), np.concatenate(all_chances)
            if len(cases) > BLOCK:
                cases, states = cases[1::2], states[1::2]
            leap = leap @ leap
            leap[leap < 1e-100] = 0  # Subnormal numbers are slow to multiply.

    def hazard(self, cases: Floats) -> Floats:
        """-ln P(no in-control signal within so many cases of the head start). It adds over a chart's segments."""
        known, chances = self.chances(cases.max(initial=0))
        return np.interp(cases, known, -np.log1p(-np.minimum(chances, 1 - 1e-15)))
