"""kill_build.py PROJECT OUT [POINT ...]: leaves in OUT/0, OUT/1 and so on what builds killed at each point would leave.

A build gets SIGKILL at each point that is named. With none named, one build is frozen at every point while its folder
is copied: what it has written by then is all that SIGKILL would leave.

Prints the points. Each build is a process of its own, forked from this one so that it need not import again.
"""

import itertools
import os
import shutil
import signal
import sys
from pathlib import Path
from threading import Lock

import statsmodels.api  # noqa: F401

from vladdb.commands import build as job
from vladdb.engine import runner
from vladdb.store import publish, state

STEPS_APART = 32


def start_build(folder, signal_at):
    """Fork a build that sends itself the signal, if any, that `signal_at` gives for each point."""
    if process := os.fork():
        return process
    steps, one_at_a_time = itertools.count(), Lock()

    def point(name):
        if number := signal_at(name):
            with one_at_a_time:
                print(name, flush=True)
                signal.raise_signal(number)

    def watch(owner, function, name):
        real = getattr(owner, function)

        def watched(*arguments, **options):
            if label := name(*arguments):
                point(f"before {label}")
            result = real(*arguments, **options)
            if label:
                point(f"after {label}")
            return result

        setattr(owner, function, watched)

    watch(runner, "_make", lambda _, step, table: next(steps) % STEPS_APART == 0 and f"step {step.name}")
    watch(state, "save", lambda *_: "saving the state")
    watch(publish, "audit_key", lambda _, name: name == "runs" and "writing Parquet")
    watch(Path, "rename", lambda path, _: f"rename {path.name}")
    watch(Path, "replace", lambda path, _: f"replace {path.name}")
    job.build(folder)
    os._exit(0)


def kill_at(point, folder):
    start_build(folder, lambda name: name == point and signal.SIGKILL)
    assert os.waitstatus_to_exitcode(os.wait()[1]) == -signal.SIGKILL


def copy_at_every_point(folder, out):
    process, numbers = start_build(folder, lambda _: signal.SIGSTOP), itertools.count()
    while os.WIFSTOPPED(status := os.waitpid(process, os.WUNTRACED)[1]):
        try:
            shutil.copytree(folder, out / str(next(numbers)))
        finally:
            os.kill(process, signal.SIGCONT)
    assert os.waitstatus_to_exitcode(status) == 0


project, out, points = sys.argv[1], Path(sys.argv[2]), sys.argv[3:]
for number, point in enumerate(points):
    kill_at(point, shutil.copytree(project, out / str(number)))
if not points:
    copy_at_every_point(shutil.copytree(project, out / "running"), out)
