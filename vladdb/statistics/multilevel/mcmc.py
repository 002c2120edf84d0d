"""Samples the posterior of a logistic model with nested random intercepts ("residuals") by Markov chain Monte Carlo.
The priors are flat on the coefficients, and Gamma(0.001, 0.001) on the precisions.

A quadratic approximation to the log-likelihood makes the coefficients and residuals normal given the variances. The
chain moves in the "white" coordinates in which that normal is standard. There the variances hardly depend on the rest,
even near zero. The approximation only chooses coordinates: every move is accepted or refused on the true posterior.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from vladdb.engine.stopping import stop_if_asked
from vladdb.statistics.matrices import Floats
from vladdb.statistics.multilevel.convergence import effective_draws, r_hat
from vladdb.statistics.multilevel.counts import Counts, Layout
from vladdb.statistics.multilevel.laplace import Arrow, LaplaceFit

DRAWS = 1000
QUANTILES = (0.025, 0.5, 0.975)
SEPARATED_PRIOR_SD = 5.0
_GAMMA = 0.001
_WARM_UP = (30, 50, 120)  # Iterations between retunings.
_MAX_LOG_VARIANCE = 18.0  # Beyond this the coefficients' precision is lost to rounding.
_MAX_LEAPS = 24
_TAIL = 4  # Degrees of freedom of the t proposal for the log variances.
_KEPT_RESIDUALS = 25_000_000  # Residuals are thinned to this many values, 100 MB.


@dataclass(frozen=True)
class Posterior:
    """Draws, chain after chain, and their summaries. `r_hat` and `effective_draws` run over terms, then levels.

    A level that is not `estimable` in the Laplace fit stays at zero, and its two diagnostics are NaN. If that fit is
    `separated`, a flat prior gives no posterior, so each term's effect over its range gets Normal(0, 5²) instead.
    """

    coefficients: Floats
    variances: Floats
    residuals: tuple[Floats, ...]
    dic: float
    effective_parameters: float
    r_hat: Floats
    effective_draws: Floats


def iterations(chains: int, draws: int) -> int:
    return chains * (sum(_WARM_UP) + draws)


def sample(
    counts: Counts,
    start: LaplaceFit,
    *,
    chains: int = 4,
    draws: int = DRAWS,
    seed: int = 1,
    advance: Callable[[int], None] = lambda _: None,
) -> Posterior:
    """Keep `draws` draws from each chain, after a warm-up. `advance(1)` is called at each of the `iterations`."""
    layout = Layout(counts)
    tuning = _Tuning(counts, layout, start)
    all_chains = [_Chain(tuning, rng) for rng in np.random.default_rng(seed).spawn(chains)]

    def iterate(chain: _Chain, rate: float) -> _State:
        stop_if_asked()
        chain.advance(rate)
        advance(1)
        return chain.state

    for length in _WARM_UP:
        for chain in all_chains:
            for iteration in range(length):
                state = iterate(chain, rate=1 / math.sqrt(iteration + 4))
                if iteration >= length // 4:
                    tuning.observe(state)
        tuning.retune()
        for chain in all_chains:
            chain.reframe(chain.state.frame.variances)

    kept = chains * draws
    stride = math.ceil(kept * sum(layout.sizes) / _KEPT_RESIDUALS)
    coefficients, variances = np.empty((kept, layout.terms)), np.empty((kept, 2))
    residuals = np.empty((sum(layout.sizes), math.ceil(kept / stride)), np.float32)
    mean_log_odds, mean_log_likelihood = np.zeros(len(layout.cases)), 0.0
    for draw in range(kept):
        state = iterate(all_chains[draw // draws], rate=0.0)
        coefficients[draw], variances[draw] = state.coefficients, state.frame.variances
        mean_log_odds += state.log_odds / kept
        mean_log_likelihood += state.log_likelihood / kept
        if draw % stride == 0:
            residuals[:, draw // stride] = state.residuals()

    coefficients, variances = coefficients @ layout.from_basis.T, variances[:, layout.present]
    traces = np.hstack([coefficients, variances]).T.reshape(-1, chains, draws)
    quantiles = np.quantile(residuals, QUANTILES, axis=1, overwrite_input=True)
    effective_parameters = 2 * (layout.log_likelihood(mean_log_odds) - mean_log_likelihood)
    return Posterior(
        coefficients=coefficients,
        variances=variances,
        residuals=layout.per_level(quantiles.T.astype(float) + 0.0),
        dic=effective_parameters - 2 * mean_log_likelihood,
        effective_parameters=effective_parameters,
        r_hat=np.array([r_hat(trace) for trace in traces]),
        effective_draws=np.array([effective_draws(trace) for trace in traces]),
    )


class _Tuning:
    """What the chains share and warm-up improves: the approximation, and where the log variances lie."""

    def __init__(self, counts: Counts, layout: Layout, start: LaplaceFit) -> None:
        self.layout = layout
        self.free = np.flatnonzero(start.estimable) + 2 - layout.levels
        self.prior = _separated_prior(counts, layout) if start.separated else np.zeros((layout.terms, layout.terms))
        variances = np.append(np.zeros(2 - layout.levels), start.variances)
        variances[self.free] = np.maximum(variances[self.free], _GAMMA)  # The prior rules out zero.
        log_odds = layout.fixed(layout.to_basis @ start.coefficients) + layout.to_rows(layout.totals(start.residuals))
        self._expand(self._moments(log_odds))
        if start.separated:
            # The Laplace fit ran off towards infinity, so find the mode under the proper prior.
            self._expand(self._moments(np.log((layout.events + 0.5) / (layout.cases - layout.events + 0.5))))
            for _ in range(15):
                mode = _State(_Frame(self, variances), np.zeros(layout.terms + sum(layout.sizes)))
                self._expand(self._moments(mode.log_odds))

        errors = np.diag(Arrow(layout, variances, self.unit_weights).variance_information())[self.free] ** -0.5
        typical = np.maximum(variances[self.free], np.clip(errors / 2, _GAMMA, 1))
        self.centre: Floats = np.log(typical)
        self.spread: Floats = np.minimum(errors / typical, 1)
        self._sums = np.zeros((3, len(log_odds)))
        self._seen: list[Floats] = []

    def _moments(self, log_odds: Floats) -> Floats:
        risks = self.layout.risks(log_odds)
        return np.array([log_odds, risks, risks * (1 - risks)])

    def _expand(self, moments: Floats) -> None:
        """The approximation is the sum over rows of linear * log odds - weight * log odds² / 2."""
        layout = self.layout
        log_odds, risks, slopes = moments
        self.weights: Floats = layout.cases * slopes
        linear = layout.events - layout.cases * risks + self.weights * log_odds
        self.remainder: Floats = layout.events - linear
        square, cross = layout.products(self.weights)
        # The linear part rides along as a last column, so one elimination serves both.
        self.square = np.column_stack([square + self.prior, layout.by_term(linear)])
        self.cross = np.column_stack([cross, layout.by_inner(linear)])
        self.unit_weights = layout.by_inner(self.weights)

    def observe(self, state: "_State") -> None:
        self._sums += self._moments(state.log_odds)
        self._seen.append(np.log(state.frame.variances[self.free]))

    def retune(self) -> None:
        """Average slopes and curvatures fit the skewed likelihood of small units better than those at the mode."""
        self._expand(self._sums / len(self._seen))
        self.centre = np.mean(self._seen, axis=0)
        self.spread = np.maximum(np.std(self._seen, axis=0), self.spread / 3)
        self._sums[:] = 0
        self._seen.clear()


def _separated_prior(counts: Counts, layout: Layout) -> Floats:
    """The precision of normal priors on the average log odds and on each term's effect over its range."""
    effects = np.diag(np.ptp(counts.x, axis=0)).astype(float)
    effects[0] = np.average(counts.x, axis=0, weights=counts.cases)
    root: Floats = effects @ layout.from_basis / SEPARATED_PRIOR_SD
    return root.T @ root


class _Frame:
    """At given variances, the triangular map from white coordinates to coefficients, outer and inner residuals.

    Residuals are in standard deviations of their level, so a variance of zero needs no special case.
    """

    def __init__(self, tuning: _Tuning, variances: Floats) -> None:
        self.tuning, self.variances = tuning, variances
        layout = self.layout = tuning.layout
        arrow = Arrow(layout, variances, tuning.unit_weights)
        self.outer_sd, self.inner_sd = math.sqrt(arrow.outer), math.sqrt(arrow.inner)
        self.outer_scale, self.inner_scale = np.sqrt(arrow.outer_left), np.sqrt(arrow.inner_left)
        passed = tuning.cross * arrow.inner_left[:, None]
        self.inner_slopes = self.inner_sd * passed
        self.outer_slopes = layout.by_outer(passed) * (self.outer_sd * arrow.outer_left)[:, None]
        self.parent_slopes = self.inner_sd * self.outer_sd * arrow.inner_passed
        reduced = tuning.square - arrow.absorbed(tuning.cross)[:-1]
        self.root = np.linalg.cholesky(reduced[:, :-1]).T
        self.inverse_root = np.linalg.inv(self.root)
        self.mean = self.inverse_root @ (reduced[:, -1] @ self.inverse_root)
        self.log_weight = arrow.log_shrinkage() - float(np.log(self.root.diagonal()).sum())
        self.log_weight -= _GAMMA * sum(math.log(variance) + 1 / variance for variance in variances[tuning.free])

    def unwhiten(self, white: Floats) -> tuple[Floats, Floats, Floats]:
        terms, split = self.layout.terms, self.layout.terms + self.layout.sizes[0]
        coefficients = self.mean + self.inverse_root @ white[:terms]
        given = np.concatenate([-coefficients, [1.0]])
        outer = self.outer_slopes @ given + self.outer_scale * white[terms:split]
        inner = self.inner_slopes @ given - self.parent_slopes * outer[self.layout.parent]
        return coefficients, outer, inner + self.inner_scale * white[split:]

    def whiten(self, coefficients: Floats, outer: Floats, inner: Floats) -> Floats:
        given = np.concatenate([-coefficients, [1.0]])
        inner = (inner - self.inner_slopes @ given + self.parent_slopes * outer[self.layout.parent]) / self.inner_scale
        outer = (outer - self.outer_slopes @ given) / self.outer_scale
        return np.concatenate([self.root @ (coefficients - self.mean), outer, inner])

    def force(self, log_odds: Floats) -> Floats:
        """The gradient, in white coordinates, of what the approximation misses of the log-likelihood."""
        layout, tuning = self.layout, self.tuning
        missed = tuning.remainder + tuning.weights * log_odds - layout.cases * layout.risks(log_odds)
        units = layout.by_inner(missed)
        inner = self.inner_sd * units
        outer = layout.by_outer(self.outer_sd * units - self.parent_slopes * inner)
        terms = layout.by_term(missed) - (inner @ self.inner_slopes + outer @ self.outer_slopes)[:-1]
        return np.concatenate([terms @ self.inverse_root, self.outer_scale * outer, self.inner_scale * inner])


class _State:
    """A position. Its density is computed on demand, since a trajectory needs it only at its end."""

    def __init__(self, frame: _Frame, white: Floats) -> None:
        self.frame, self.white = frame, white
        layout = frame.layout
        self.coefficients, self.outer, self.inner = frame.unwhiten(white)
        totals = frame.outer_sd * self.outer[layout.parent] + frame.inner_sd * self.inner
        self.log_odds = layout.fixed(self.coefficients) + layout.to_rows(totals)
        self._log_likelihood: float | None = None

    @property
    def log_likelihood(self) -> float:
        if self._log_likelihood is None:
            self._log_likelihood = self.frame.layout.log_likelihood(self.log_odds)
        return self._log_likelihood

    def log_density(self) -> float:
        """The true posterior of the white coordinates and the log variances."""
        penalty = float(self.coefficients @ self.frame.tuning.prior @ self.coefficients)
        return self.log_likelihood + self.frame.log_weight - (penalty + _square(self.outer) + _square(self.inner)) / 2

    def residuals(self) -> Floats:
        return np.concatenate([self.frame.outer_sd * self.outer, self.frame.inner_sd * self.inner])


class _Chain:
    def __init__(self, tuning: _Tuning, rng: np.random.Generator) -> None:
        self.tuning, self.rng = tuning, rng
        self.leap, self.stride = 0.5, 1.0
        # Twice as wide as the posterior should be, so that R-hat can show a chain that has not forgotten its start.
        variances = np.zeros(2)
        variances[tuning.free] = np.exp(tuning.centre + 2 * tuning.spread * rng.standard_normal(len(tuning.free)))
        white = rng.standard_normal(tuning.layout.terms + sum(tuning.layout.sizes))
        white[: tuning.layout.terms] *= 2
        self.state = _State(_Frame(tuning, variances), white)

    def advance(self, rate: float) -> None:
        """One iteration. A positive `rate` also steers the step sizes towards good acceptance rates."""
        self.leap = min(self.leap * math.exp(rate * (self._hamiltonian_move() - 0.8)), math.pi / 2)
        tuning, rng, levels = self.tuning, self.rng, len(self.tuning.free)
        if not levels:
            return
        # A fresh draw crosses the whole posterior, and the two local moves still work where the approximation is poor.
        fresh = rng.standard_normal(levels) * math.sqrt(_TAIL / rng.chisquare(_TAIL))
        current = (self._log_variances() - tuning.centre) / tuning.spread
        ratio = (_TAIL + levels) / 2 * math.log((_TAIL + _square(fresh)) / (_TAIL + _square(current)))
        self._propose(tuning.centre + tuning.spread * fresh, ratio)
        if rng.random() < 0.5:
            nearby = self._log_variances() + self.stride * tuning.spread * rng.standard_normal(levels)
            self.stride *= math.exp(rate * (self._propose(nearby, 0.0) - 0.35))
        else:
            self._gibbs()

    def reframe(self, variances: Floats) -> None:
        """Keep the coefficients and residuals under new variances or a new approximation."""
        state, frame = self.state, _Frame(self.tuning, variances)
        outer = state.outer * (state.frame.outer_sd / frame.outer_sd if frame.outer_sd else 1)
        inner = state.inner * (state.frame.inner_sd / frame.inner_sd if frame.inner_sd else 1)
        self.state = _State(frame, frame.whiten(state.coefficients, outer, inner))

    def _log_variances(self) -> Floats:
        return np.log(self.state.frame.variances[self.tuning.free])

    def _consider(self, proposal: _State, log_ratio: float) -> float:
        """The Metropolis-Hastings test. Returns the probability of acceptance."""
        log_ratio += proposal.log_density() - self.state.log_density()
        probability = math.exp(min(log_ratio, 0)) if math.isfinite(log_ratio) else 0.0
        if self.rng.random() < probability:
            self.state = proposal
        return probability

    def _hamiltonian_move(self) -> float:
        """Hamiltonian Monte Carlo for a quarter turn. The normal part is an exact rotation, so few leaps are needed."""
        state, frame = self.state, self.state.frame
        leaps = min(math.ceil(math.pi / 2 / self.leap), _MAX_LEAPS)
        angle = min(self.leap, math.pi / 2 / leaps) * self.rng.uniform(0.8, 1.2)
        cos, sin = math.cos(angle), math.sin(angle)
        momentum = self.rng.standard_normal(len(state.white))
        energy = _square(momentum)
        for leap in range(leaps):
            momentum = momentum + (angle if leap else angle / 2) * frame.force(state.log_odds)
            state, momentum = _State(frame, cos * state.white + sin * momentum), cos * momentum - sin * state.white
        momentum = momentum + angle / 2 * frame.force(state.log_odds)
        return self._consider(state, (energy - _square(momentum)) / 2)

    def _propose(self, log_variances: Floats, log_ratio: float) -> float:
        """Move the variances at fixed white coordinates, which carries the coefficients and residuals along."""
        if np.abs(log_variances).max() > _MAX_LOG_VARIANCE:
            return 0.0
        variances = np.zeros(2)
        variances[self.tuning.free] = np.exp(log_variances)
        try:
            frame = _Frame(self.tuning, variances)
        except np.linalg.LinAlgError:
            return 0.0
        return self._consider(_State(frame, self.state.white), log_ratio)

    def _gibbs(self) -> None:
        """Draw the variances given the residuals, which mixes well when variances are large."""
        variances = self.state.frame.variances.copy()
        for level in self.tuning.free:
            standard = (self.state.outer, self.state.inner)[level]
            variances[level] = (_GAMMA + variances[level] * _square(standard) / 2) / self.rng.gamma(
                _GAMMA + len(standard) / 2
            )
        if variances.max() < math.exp(_MAX_LOG_VARIANCE):
            with suppress(np.linalg.LinAlgError):
                self.reframe(variances)


def _square(values: Floats) -> float:
    return float((values * values).sum())
