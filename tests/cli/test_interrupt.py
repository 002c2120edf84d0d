"""A build in a real terminal shows its fits' progress, and Ctrl-C stops it at once and cleanly."""

import os
import pty
import select
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from helpers import build_project, rows, write_project
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

import vladdb

ENDLESS = 'profile = { method = "mcmc", chains = 16, draws = 100000 }\n'


def in_terminal(*arguments, interrupt_at):
    """The exit code and output of Python, which gets Ctrl-C's signal once it has shown some words."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, *arguments],
        stdout=theirs,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "150"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)
    shown, sent = b"", False
    try:
        with suppress(OSError):  # Reading fails once the process has closed the terminal.
            # The bars redraw ten times a second, so a build that goes on regardless passes this size.
            while len(shown) < 500_000 and select.select([ours], [], [], 60)[0]:
                shown += os.read(ours, 65536)
                if not sent and interrupt_at.encode() in shown:
                    process.send_signal(signal.SIGINT)
                    sent = True
        assert sent, shown[-500:]
        return process.wait(10), shown.decode(errors="replace")
    finally:
        process.kill()
        os.close(ours)


@pytest.mark.slow
def test_ctrl_c_stops_mcmc_and_the_last_results_stand(tmp_path):
    build_project(tmp_path, HEART_FAILURE + BASELINE_2020, episodes=as_csv(episodes(600))).close()
    state = (tmp_path / "state.duckdb").read_bytes()
    write_project(tmp_path, HEART_FAILURE + ENDLESS + BASELINE_2020)
    code, shown = in_terminal("-m", "vladdb", "build", tmp_path, interrupt_at="hf: sampling model 1")
    assert (code, shown.split()[-1].endswith("Aborted!"), "Traceback" in shown) == (1, True, False)
    assert "Fitting risk models" in shown
    assert (tmp_path / "state.duckdb").read_bytes() == state
    assert rows(vladdb.open(tmp_path), "select run_id from runs") == [(1,)]


@pytest.mark.parametrize("reported", ["raise", "raise RuntimeError('Query interrupted')"])
def test_ctrl_c_prints_no_traceback_however_a_library_reports_it(reported):
    program = f"""if True:
        import time
        from vladdb.cli import commands, main
        def endless(**_):
            try:
                print("querying")
                for _ in range(600):
                    time.sleep(0.1)
            except KeyboardInterrupt:
                {reported}
        commands.app = endless
        main()
    """
    code, shown = in_terminal("-c", program, interrupt_at="querying")
    assert (code, shown.split()) == (1, ["querying", "Aborted!"])
