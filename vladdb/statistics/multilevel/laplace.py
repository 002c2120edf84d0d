"""Fits a logistic model with nested random intercepts by maximum likelihood, using the Laplace approximation. The
variances get profile-likelihood intervals.

A "residual" is a unit's random intercept. Inner units, such as wards, are nested in outer ones, such as hospitals. So
the residuals' Hessian is an arrowhead matrix for each outer unit, and every solve takes only a few sums. The formulas
never divide by a variance, which makes zero an ordinary value.
"""

from dataclasses import dataclass, field
from functools import cached_property
from statistics import NormalDist

import numpy as np

from vladdb.engine.stopping import stop_if_asked
from vladdb.statistics.matrices import Floats, Mask
from vladdb.statistics.multilevel.convergence import normal_scores
from vladdb.statistics.multilevel.counts import Counts, Layout

MAX_VARIANCE = 100.0  # A median odds ratio of 14,000: estimates and intervals stop here.
DRAWS = 4000
Z95 = 1.959963984540054
_DIFFERENCE = 1e-5


@dataclass(frozen=True)
class LaplaceFit:
    """A fitted model. Levels are outermost first.

    `separated`: some coefficient has no finite maximum. It is left large, with a huge error, and the rest is sound.
    `estimable`: false for a level that the data say nothing about, such as a single unit, or wards when every hospital
    has one. Its variance, interval and residuals are held at zero, and the other level takes the variation.
    """

    coefficients: Floats
    covariance: Floats
    variances: Floats
    residuals: tuple[Floats, ...]
    log_likelihood: float
    converged: bool
    separated: bool
    estimable: tuple[bool, ...]
    _maximum: "_Point" = field(repr=False)
    _from_coefficients: Floats = field(repr=False)  # The variance that their uncertainty adds to each residual.

    def variance_draws(self, seed: int) -> Floats:
        """Draws from a confidence distribution, (DRAWS, levels): profile-likelihood margins joined by a normal copula.

        The margins are stratified, so their quantiles are the profile-likelihood limits without sampling noise.
        """
        roots = self._correlated(*np.random.default_rng(seed).standard_normal((2, DRAWS)))
        spreads = [np.interp(normal_scores(root), *table) for root, table in zip(roots, self._profiles, strict=True)]
        model = self._maximum.model
        return model.variances(np.column_stack(spreads))[:, model.layout.present]

    def conditional_variances(self) -> tuple[Floats, ...]:
        """Each residual's variance given the data, with the coefficients and variances taken as known."""
        return self._maximum.model.layout.per_level(self._maximum.arrow.residual_variances())

    def residual_errors(self) -> tuple[Floats, ...]:
        """Each residual's root mean square error, by quadrature over the variances weighted by their likelihood.

        Errors at the estimate alone would claim, at a variance of zero, that every unit is exactly average. The
        confidence distribution would not do either, since it then puts half its weight on zero.
        """
        maximum, layout = self._maximum, self._maximum.model.layout
        nodes, weights = np.polynomial.hermite_e.hermegauss(7)
        scores = self._correlated(np.repeat(nodes, len(nodes)), np.tile(nodes, len(nodes)))
        spreads = [_likely_spreads(score, *table) for score, table in zip(scores, self._profiles, strict=True)]
        weight, residuals = maximum.arrow.weight, maximum.residuals()
        pull = maximum.scores + weight * maximum.totals
        squares = []
        for variances in maximum.model.variances(np.column_stack(spreads)):
            arrow = Arrow(layout, variances, weight)
            moved = arrow.residuals(pull - weight * arrow.solve(pull))
            squares.append(arrow.residual_variances() + (moved - residuals) ** 2)
        mean_square = np.average(squares, axis=0, weights=np.outer(weights, weights).ravel())
        return layout.per_level(np.sqrt(mean_square + self._from_coefficients))

    def _correlated(self, first: Floats, second: Floats) -> list[Floats]:
        correlation = self._maximum.arrow.variance_correlation()
        return [first, correlation * first + np.sqrt(1 - correlation**2) * second]

    @cached_property
    def _profiles(self) -> list[tuple[Floats, Floats]]:
        free = np.array((False,) * (2 - len(self.estimable)) + self.estimable)
        return [_profile(self._maximum, free, level) for level in range(2)]


def _likely_spreads(scores: Floats, roots: Floats, spreads: Floats) -> Floats:
    """The quantiles, at these normal scores, of a profile likelihood taken as the density of the spread."""
    grid = np.linspace(spreads[0], spreads[-1], 200)
    density = np.exp(-(np.interp(grid, spreads, roots) ** 2) / 2)
    shares = [NormalDist().cdf(score) for score in scores]
    return np.interp(shares, (np.cumsum(density) - density / 2) / density.sum(), grid)


def wald(estimates: Floats, errors: Floats) -> Floats:
    """A row for each estimate: its lower 95% limit, itself and its upper limit."""
    return estimates[:, None] + np.array([-Z95, 0, Z95]) * errors[:, None]


def fit(counts: Counts) -> LaplaceFit:
    """Fit a logistic model with a random intercept for each level of `counts.units`."""
    layout = Layout(counts)
    model = _Model(layout)
    terms = layout.terms
    intercept = np.log(model.rate / (1 - model.rate)) - np.average(layout.offset, weights=layout.cases)
    start = np.append(layout.to_basis[:, :1].sum(axis=1) * intercept, [0.0, 0.0])
    point, converged, separated = _maximise(_Point(model, start), np.zeros(2, bool))
    # With every outcome predicted perfectly, nothing is left for the units to explain.
    free = layout.estimable() & (point.weights.sum() > 1e-4)
    if free.any():
        point, converged, _ = _maximise(point.moved(np.append(np.zeros(terms), 0.5 * free)), free)

    spreads = point.parameters[terms:]
    interior = np.append(np.ones(terms, bool), (spreads > 0) & (spreads < model.ceiling))
    # Differences cannot resolve the vanishing curvature along a separated direction.
    information, slopes = point.information(interior, exact=free.any() and not separated)
    covariance, slopes = _inverse(information)[:terms, :terms], slopes[:, :terms]
    return LaplaceFit(
        coefficients=layout.from_basis @ point.parameters[:terms],
        covariance=layout.from_basis @ covariance @ layout.from_basis.T,
        variances=point.variances[layout.present],
        residuals=layout.per_level(point.residuals()),
        log_likelihood=point.log_likelihood,
        converged=converged and bool(np.all(spreads < model.ceiling)),
        separated=separated,
        estimable=tuple(free[layout.present].tolist()),
        _maximum=point,
        _from_coefficients=((slopes @ covariance) * slopes).sum(axis=1),
    )


class _Model:
    """The data, and the scale on which variances are searched.

    A spread is log(1 + variance / a typical unit's sampling variance). The likelihood is nearly quadratic in it.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.rate = (layout.events.sum() + 0.5) / (layout.cases.sum() + 1)
        self.noise = np.minimum(np.array(layout.sizes) / (layout.cases.sum() * self.rate * (1 - self.rate)), 1)
        self.ceiling = np.log1p(MAX_VARIANCE / self.noise)

    def variances(self, spreads: Floats) -> Floats:
        variances: Floats = self.noise * np.expm1(spreads)
        return variances


class Arrow:
    """The normal distribution of the residuals, given the variances and each inner unit's information (`weight`). Its
    precision is an arrowhead matrix for each outer unit."""

    def __init__(self, layout: Layout, variances: Floats, weight: Floats) -> None:
        self.layout, self.weight = layout, weight
        self.outer, self.inner = float(variances[0]), float(variances[1])
        # The share of a level's variance that its data leave, and the weight that it passes to the level above.
        self.inner_left = 1 / (1 + self.inner * weight)
        self.inner_passed = weight * self.inner_left
        outer_weight = layout.by_outer(self.inner_passed)
        self.outer_left = 1 / (1 + self.outer * outer_weight)
        self.outer_passed = outer_weight * self.outer_left

    def solve(self, score: Floats) -> Floats:
        """Multiply by the covariance of the inner units' totals (own residual plus parent's)."""
        parents = self.outer * self.outer_left * self.layout.by_outer(self.inner_left * score)
        return self.inner_left * (self.inner * score + parents.take(self.layout.parent))

    def absorbed(self, cross: Floats) -> Floats:
        """The part of the columns' products that the residuals absorb: cross' covariance cross."""
        inner = cross * self.inner_left[:, None]
        outer = self.layout.by_outer(inner)
        return self.inner * (inner.T @ cross) + self.outer * ((outer.T * self.outer_left) @ outer)

    def log_shrinkage(self) -> float:
        """Half the log determinant of the residuals' covariance, relative to their prior's."""
        return float(np.log(self.inner_left).sum() + np.log(self.outer_left).sum()) / 2

    def parent_variances(self) -> Floats:
        return (self.outer * self.outer_left).take(self.layout.parent)

    def residuals(self, scores: Floats) -> Floats:
        """The outer then the inner residuals. Adding zero turns -0.0 into 0.0."""
        return np.append(self.outer * self.layout.by_outer(scores), self.inner * scores) + 0.0

    def residual_variances(self) -> Floats:
        inner = self.inner * self.inner_left + (self.inner * self.inner_passed) ** 2 * self.parent_variances()
        return np.append(self.outer * self.outer_left, inner)

    def variance_information(self) -> Floats:
        """The expected information about the outer and the inner variance."""
        squares = self.layout.by_outer(self.inner_passed**2)
        cubes = self.layout.by_outer(self.inner_passed**3)
        parents = self.outer * self.outer_left
        inner = (squares - 2 * parents * cubes + (parents * squares) ** 2).sum()
        both = (self.outer_left**2 * squares).sum()
        return np.array([[(self.outer_passed**2).sum(), both], [both, inner]]) / 2

    def variance_correlation(self) -> float:
        (outer, both), (_, inner) = self.variance_information()
        return -min(float(both / np.sqrt(outer * inner)), 1.0) if outer * inner > 0 else 0.0


class _Point:
    """The Laplace log-likelihood at given coefficients and spreads. A point `near` it gives a warm start."""

    def __init__(self, model: _Model, parameters: Floats, near: "_Point | None" = None) -> None:
        self.model, self.parameters = model, parameters
        layout = model.layout
        self.variances = model.variances(parameters[-2:])
        fixed = layout.fixed(parameters[:-2])
        # `scores` are the totals times their prior precision, which stay finite at a variance of zero.
        totals = scores = np.zeros(layout.sizes[1])
        if near is not None:
            pull = near.scores + layout.by_inner(near.weights * (near.log_odds - fixed))
            totals = Arrow(layout, self.variances, near.arrow.weight).solve(pull)
            scores = pull - near.arrow.weight * totals

        def penalised(totals: Floats, scores: Floats) -> float:
            return layout.log_likelihood(fixed + layout.to_rows(totals)) - float((totals * scores).sum()) / 2

        for _ in range(100):
            stop_if_asked()
            self.log_odds: Floats = fixed + layout.to_rows(totals)
            self.risks = layout.risks(self.log_odds)
            expected = layout.cases * self.risks
            self.errors = layout.events - expected
            self.weights: Floats = expected * (1 - self.risks)
            self.arrow: Arrow = Arrow(layout, self.variances, layout.by_inner(self.weights))
            gradient = layout.by_inner(self.errors) - scores
            step = self.arrow.solve(gradient)
            score_step = gradient - self.arrow.weight * step
            longest, share = np.abs(step).max(), 1.0
            if longest < 1e-10:
                break
            # A Newton step of under half a log odds cannot overshoot, so only longer ones need checking.
            if longest > 0.5:
                floor = penalised(totals, scores)
                while share * longest > 0.5 and penalised(totals + share * step, scores + share * score_step) < floor:
                    share /= 2
            totals, scores = totals + share * step, scores + share * score_step
        self.totals: Floats = totals
        self.scores: Floats = scores + score_step
        self.log_likelihood = penalised(totals, scores) + self.arrow.log_shrinkage()

    def moved(self, step: Floats) -> "_Point":
        return _Point(self.model, self.parameters + step, self)

    def residuals(self) -> Floats:
        return self.arrow.residuals(self.scores)

    @cached_property
    def gradient(self) -> Floats:
        """Exact, with the determinant's dependence on the modes (`skew`)."""
        layout, arrow = self.model.layout, self.arrow
        parents = arrow.parent_variances()
        total_variances = arrow.inner_left * (arrow.inner + arrow.inner_left * parents)
        skew = layout.to_rows(total_variances) * self.weights * (self.risks - 0.5)
        unit_skew = layout.by_inner(skew)
        shift = arrow.solve(unit_skew)
        coefficients = layout.by_term(self.errors + skew - self.weights * layout.to_rows(shift))
        pull = self.scores / 2 + unit_skew - arrow.weight * shift
        outer = layout.by_outer(self.scores) * layout.by_outer(pull) - arrow.outer_passed / 2
        inner = self.scores * pull - arrow.inner_passed * (1 - arrow.inner_passed * parents) / 2
        return np.append(coefficients, np.array([outer.sum(), inner.sum()]) * (self.variances + self.model.noise))

    def information(self, chosen: Mask, *, exact: bool) -> tuple[Floats, Floats]:
        """The negative Hessian over the chosen parameters, and the residuals' slopes along those differenced.

        Unless `exact`, the coefficients' block ignores the determinant, which saves a difference for each term.
        """
        layout = self.model.layout
        terms, indices = layout.terms, np.flatnonzero(chosen)
        information = np.zeros((len(indices), len(indices)))
        slopes = np.zeros((sum(layout.sizes), len(indices)))
        for column in range(0 if exact else terms, len(indices)):
            other = self.moved(_DIFFERENCE * (np.arange(len(chosen)) == indices[column]))
            information[column] = information[:, column] = (self.gradient - other.gradient)[indices] / _DIFFERENCE
            slopes[:, column] = (other.residuals() - self.residuals()) / _DIFFERENCE
        if not exact:
            square, cross = layout.products(self.weights)
            information[:terms, :terms] = square - self.arrow.absorbed(cross)
        return information, slopes


def _inverse(information: Floats) -> Floats:
    """Positive definite whatever the curvature, so that a Newton step always climbs."""
    values, vectors = np.linalg.eigh(information)
    inverse: Floats = (vectors / np.maximum(np.abs(values), 1e-15 * np.abs(values).max(initial=0) + 1e-30)) @ vectors.T
    return inverse


def _newton_step(point: _Point, free: Mask, *, exact: bool) -> Floats:
    """The step over the coefficients and those free spreads that it would not push out of bounds."""
    spreads = point.parameters[-2:]

    def blocked(direction: Floats) -> Mask:
        outward = np.where(direction[-2:] < 0, spreads <= 0, spreads >= point.model.ceiling)
        return np.append(np.zeros(len(direction) - 2, bool), outward)

    chosen = np.append(np.ones(point.model.layout.terms, bool), free) & ~blocked(point.gradient)
    information = np.zeros((len(chosen), len(chosen)))
    information[np.ix_(chosen, chosen)] = point.information(chosen, exact=exact)[0]
    while True:
        step = np.zeros(len(chosen))
        step[chosen] = _inverse(information[np.ix_(chosen, chosen)]) @ point.gradient[chosen]
        if not np.any(chosen & blocked(step)):
            return step
        chosen &= ~blocked(step)


def _maximise(point: _Point, free: Mask, tolerance: float = 1e-8) -> tuple[_Point, bool, bool]:
    """Bounded Newton ascent. Returns the last point, whether it converged, and whether the data are separated."""
    model, reach = point.model, 0.0
    for iteration in range(80):
        # The cheap Hessian is slow only for large variances in tiny units.
        step = _newton_step(point, free, exact=iteration >= 10 and bool(point.variances.any()))
        reach = float(np.abs(model.layout.patterns @ step[:-2]).max())
        if point.gradient @ step < tolerance:
            # Under separation the gain vanishes while each step still moves some log odds by about one.
            return point, True, reach > 0.5
        step /= max(1.0, reach / 5, np.abs(step[-2:]).max() / 1.5)
        for _ in range(30):
            parameters = point.parameters + step
            parameters[-2:] = np.clip(parameters[-2:], 0, model.ceiling)
            trial = _Point(model, parameters, point)
            if trial.log_likelihood >= point.log_likelihood - 1e-13 * abs(point.log_likelihood):
                break
            step /= 2
        else:
            break
        point = trial
    return point, False, reach > 0.5


def _profile(maximum: _Point, free: Mask, level: int) -> tuple[Floats, Floats]:
    """A table of signed root deviances, rising, and the level's spreads at which they are reached."""
    centre = maximum.parameters[level - 2]
    if not free[level]:
        return np.zeros(1), np.zeros(1)
    below, above = (_profile_side(maximum, free, level, bound) for bound in (0.0, maximum.model.ceiling[level]))
    spreads, roots = np.array([*reversed(below), (centre, 0.0), *above]).T
    return np.maximum.accumulate(roots * np.sign(spreads - centre)), spreads


def _profile_side(maximum: _Point, free: Mask, level: int, bound: float) -> list[tuple[float, float]]:
    """(spread, root deviance) from the maximum out towards a bound: closely at 95%, loosely elsewhere."""
    model, centre = maximum.model, maximum.parameters[level - 2]
    others = free & (np.arange(2) != level)
    room = abs(bound - centre)
    scale = np.sqrt(maximum.arrow.variance_information()[level, level]) * (maximum.variances + model.noise)[level]
    point, roots = maximum, {0.0: 0.0}

    def spread(distance: float) -> float:
        return bound if distance >= room else float(centre + np.copysign(distance, bound - centre))

    for target in (0.4, 0.9, 1.4, Z95, 2.6, 3.3, 4.0):
        for _ in range(25):
            if min(abs(root - target) for root in roots.values()) < (1e-3 if target == Z95 else 0.2):
                break
            far = min((distance for distance, root in roots.items() if root > target), default=np.inf)
            near = max(distance for distance in roots if distance < far)
            if near >= room:
                break
            if far < np.inf:
                distance = near + (far - near) * np.clip(
                    (target - roots[near]) / (roots[far] - roots[near]), 0.02, 0.98
                )
            elif near > 0:
                distance = min(near * target / max(roots[near], target / 3), near + 1.5, room)
            else:
                distance = min(target / max(scale, 1.0), room)
            parameters = point.parameters.copy()
            parameters[level - 2] = spread(distance)
            point = _maximise(_Point(model, parameters, point), others, tolerance=1e-4)[0]
            roots[distance] = np.sqrt(2 * max(maximum.log_likelihood - point.log_likelihood, 0))
    return [(spread(distance), root) for distance, root in sorted(roots.items())[1:]]
