"""Steps that run side by side."""

import io
from contextvars import copy_context
from threading import Event

import numpy as np
import pytest

from vladdb.engine import progress
from vladdb.engine.database import connect
from vladdb.engine.overlap import overlapped
from vladdb.engine.steps import Step
from vladdb.engine.stopping import STOP, StoppedError
from vladdb.statistics import logistic
from vladdb.statistics.multilevel import counts, laplace, mcmc

IN_SQL, IN_PYTHON = Step("in_sql", "risk", "select 1"), Step("in_python", "risk", print)


def test_a_python_step_shows_its_progress(monkeypatch):
    def make(*_):
        with progress.tracking("fitting in a thread", 1):
            pass

    terminal = io.StringIO()
    monkeypatch.setattr("sys.stderr", terminal)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    with progress.shown():
        list(overlapped(connect(), [IN_PYTHON], make))
    assert "fitting in a thread" in terminal.getvalue()


def test_a_step_that_fails_stops_a_fit_and_a_query_that_has_yet_to_begin():
    begun, stopped = {IN_SQL: Event(), IN_PYTHON: Event()}, []

    def make(own, step):
        if step not in begun:
            assert all(event.wait(30) for event in begun.values())
            raise ValueError("the first fault")
        begun[step].set()
        stopped.append(STOP.get().wait(30))
        if step is IN_SQL:
            own.execute("select sum(hash(range)) from range(1e15::bigint)")

    connection = connect().execute("set threads = 2")
    with pytest.raises(ValueError, match="the first fault"):
        list(overlapped(connection, [IN_SQL, IN_PYTHON, Step("failing", "risk", "select 1")], make))
    assert stopped == [True, True]


@pytest.mark.parametrize("method", ["statsmodels", "newton", "laplace", "mcmc"])
def test_each_kind_of_fit_can_be_stopped(method):
    table = np.array([[1.0, 0], [1, 1]]), np.array([100.0, 50]), np.array([20.0, 25])
    levels = counts.Counts(*table, ())
    start = laplace.fit(levels)
    fit = {
        "statsmodels": logistic.Counts(*table).fit,
        "newton": logistic.Counts(*table).newton,
        "laplace": lambda: laplace.fit(levels),
        "mcmc": lambda: mcmc.sample(levels, start, draws=20),
    }[method]
    context, stop = copy_context(), Event()
    context.run(STOP.set, stop)
    stop.set()
    with pytest.raises(StoppedError):
        context.run(fit)


def test_only_a_step_that_uses_no_model_runs_before_the_audit_of_models_has_passed():
    names = {"fits": "risk", "audit_models": "risk", "charts": "monitor", "counts": "quality"}
    steps = [
        Step(name, stage, "select * from fits" if name == "charts" else "select 1") for name, stage in names.items()
    ]
    counted = Event()

    def make(_, step):
        if step.name == "audit_models":
            assert counted.wait(30)

    ended = []
    for step, _ in overlapped(connect().execute("set threads = 2; create table stored_fits as select 1"), steps, make):
        ended.append(step.name)
        if {"fits", "counts"} <= set(ended):
            counted.set()
    assert ended[2:] == ["audit_models", "charts"]
