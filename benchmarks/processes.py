"""Times whole processes on Linux, and makes the synthetic extracts and projects that they run on."""

import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import vladdb

SHARED = Path(os.environ["VLADDB_SHARED"])
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed library is not compiled at every start.
VLADDB = Path(sys.executable).with_name("vladdb")
BASELINE_2019 = "[baseline]\nfrom = 2019-01-01\nto = 2019-12-31\n"
MORTALITY = ["ami", "stroke", "heart_failure"]
THREE_INDICATORS = "".join(f'[indicators.{name}]\nextends = "{name}_mortality"\n' for name in MORTALITY)


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    gigabytes: float
    bytes_read: int

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def timed(*command: str | Path) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)  # Its counters can be read until it is reaped.
    seconds = time.perf_counter() - started
    bytes_read = int(Path(f"/proc/{process.pid}/io").read_text().split()[1])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e9, bytes_read)


@dataclass
class Bench:
    """Extracts are kept in `folder` between runs. Each figure is the median of `rounds`."""

    folder: Path
    rounds: int
    missed: int = 0

    def extract(self, episodes: int, suffix: str) -> Path:
        path = self.folder / f"{episodes}.{suffix}"
        if not path.exists():
            part = path.with_name(f"part-{path.name}")
            subprocess.run([sys.executable, SHARED / "peers" / "make_extract.py", str(episodes), part], check=True)
            part.rename(path)
        return path

    def project(self, name: str, extract: Path, settings: str = BASELINE_2019 + THREE_INDICATORS) -> Path:
        folder = self.folder / name
        folder.mkdir(exist_ok=True)
        (folder / "vladdb.toml").write_text(f"[inputs]\nepisodes = '{extract}'\n{settings}")
        return folder

    def run(self, *command: str | Path) -> Cost:
        return sorted(timed(*command) for _ in range(self.rounds))[self.rounds // 2]

    def build(self, folder: Path, *options: str) -> Cost:
        """A first build: no stored model or alert is reused."""
        costs = []
        for _ in range(self.rounds):
            shutil.rmtree(folder / "build", ignore_errors=True)
            (folder / "state.duckdb").unlink(missing_ok=True)
            costs.append(timed(VLADDB, "build", folder, *options))
        cost = sorted(costs)[self.rounds // 2]
        with vladdb.open(folder) as results:
            steps = results.sql("select step, seconds from run_steps order by seconds desc").to_pylist()
        slowest = ", ".join(f"{step['step']} {step['seconds']:.2f}" for step in steps[:10])
        print(f"  {folder.name}: {cost}. Steps {sum(step['seconds'] for step in steps):.2f} s: {slowest}", flush=True)
        return cost

    def target(self, what: str, value: float, at_most: float) -> None:
        self.missed += value > at_most
        print(f"{'MISSED' if value > at_most else 'met'}: {what}: {value:.3g}, at most {at_most:.3g}", flush=True)
