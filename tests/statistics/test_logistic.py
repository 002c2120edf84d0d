"""Each model is fitted once: by statsmodels, or by Newton's method where statsmodels cannot serve."""

import numpy as np
import pytest
from scipy.special import logit

from vladdb.statistics.logistic import Counts, select_backward


def two_groups(cases, events):
    return Counts(np.array([[1.0, 0], [1, 1]]), np.array(cases, float), np.array(events, float))


def forbid(monkeypatch, method):
    monkeypatch.setattr(Counts, method, lambda *_, **__: pytest.fail(f"{method} ran too"))


def assert_exact(counts, method, fit):
    """A two-by-two table has its estimates, and Woolf's variance, in closed form."""
    first, second = logit(counts.events / counts.cases)
    assert method == "maximum_likelihood"
    assert fit.estimates == pytest.approx([first, second - first], abs=1e-9)
    assert fit.covariance[1, 1] == pytest.approx(sum(1 / counts.events + 1 / (counts.cases - counts.events)))


def test_an_ordinary_model_is_fitted_by_statsmodels_alone(monkeypatch):
    counts = two_groups([100, 50], [20, 25])
    height = counts.newton().log_likelihood
    forbid(monkeypatch, "newton")
    method, fit = counts.fit()
    assert_exact(counts, method, fit)
    assert fit.log_likelihood == pytest.approx(height)


def test_a_rare_and_deadly_term_on_which_whole_steps_overshoot_still_gets_its_maximum():
    counts = two_groups([100_000, 10], [100, 9])
    assert_exact(counts, *counts.fit())


def test_a_selected_model_keeps_the_fit_that_selected_it(monkeypatch):
    counts = two_groups([100, 50], [20, 25])
    kept, climbed = select_backward(counts, [[1]])
    forbid(monkeypatch, "newton")
    forbid(monkeypatch, "_by_statsmodels")
    assert kept == [0, 1]
    assert_exact(counts, *counts.fit(climbed))


def test_a_term_with_no_events_goes_straight_to_firth(monkeypatch):
    forbid(monkeypatch, "_by_statsmodels")
    assert two_groups([50, 20], [10, 0]).fit()[0] == "firth"


def test_terms_that_separate_only_together_get_firths_penalty():
    design = np.array([[1.0, a, b] for a in range(3) for b in range(3)])
    events = 5 + 5 * np.sign(design[:, 1] - design[:, 2])
    method, fit = Counts(design, np.full(9, 10.0), events).fit()
    assert (method, fit.converged) == ("firth", True)
