"""kill_build.py PROJECT OUT N: builds copies of a project in OUT/0, OUT/1 and so on, each killed N points later.

Prints the points. Each build is a process of its own, forked from this one so that it need not import again.
"""

import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

import statsmodels.api  # noqa: F401

from vladdb import job
from vladdb.engine import runner, state

STEPS_APART = 32


def build_until(folder, last_point):
    points, steps = itertools.count(), itertools.count()

    def point(name):
        if next(points) == last_point:
            print(name, flush=True)
            os.kill(os.getpid(), signal.SIGKILL)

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
    watch(job, "finish_results", lambda *_: "writing Parquet")
    watch(Path, "rename", lambda path, _: f"rename {path.name}")
    watch(Path, "replace", lambda path, _: f"replace {path.name}")
    job.build(folder)


for number in itertools.count():
    copy = shutil.copytree(sys.argv[1], Path(sys.argv[2], str(number)))
    if not os.fork():
        build_until(copy, number * int(sys.argv[3]))
        os._exit(0)
    ending = os.waitstatus_to_exitcode(os.wait()[1])
    if ending != -signal.SIGKILL:
        sys.exit(ending)
