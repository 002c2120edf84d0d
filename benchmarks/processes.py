"""Times whole processes on Linux, and makes the synthetic extracts and projects that they run on."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import duckdb

import vladdb

SHARED = Path(os.environ["VLADDB_SHARED"])
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed library is not compiled at every start.
VLADDB = Path(sys.executable).with_name("vladdb")
MILLION = 1_000_000
BASELINE_2019 = "[baseline]\nfrom = 2019-01-01\nto = 2019-12-31\n"
MORTALITY = ["ami", "stroke", "heart_failure"]
THREE_INDICATORS = "".join(f'[indicators.{name}]\nextends = "{name}_mortality"\n' for name in MORTALITY)


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    gigabytes: float
    bytes_read: int
    details: str = ""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def timed(*command: str | Path) -> Cost:
    """GNU time reads the peak memory, since a child of this process would inherit this one's peak."""
    with tempfile.NamedTemporaryFile() as peak:
        started = time.perf_counter()
        process = subprocess.Popen(["time", "-f", "%M", "-o", peak.name, *command], stdout=subprocess.DEVNULL)
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)  # Its counters can be read until it is reaped.
        seconds = time.perf_counter() - started
        bytes_read = int(Path(f"/proc/{process.pid}/io").read_text().split()[1])
        if process.wait():
            sys.exit(f"{command} failed")
        return Cost(seconds, int(peak.read()) * 1024 / 1e9, bytes_read)


class Command:
    def __init__(self, name: str, *words: str | Path) -> None:
        self.name, self.words = name, words

    def run(self) -> Cost:
        return timed(*self.words)


class Build:
    """A first build: no stored model or alert is reused."""

    def __init__(self, folder: Path, *options: str) -> None:
        self.name, self.folder, self.options = folder.name, folder, options

    def run(self) -> Cost:
        shutil.rmtree(self.folder / "build", ignore_errors=True)
        (self.folder / "state.duckdb").unlink(missing_ok=True)
        cost = timed(VLADDB, "build", self.folder, *self.options)
        with vladdb.open(self.folder) as results:
            slowest = results.sql("select step, seconds from run_steps order by seconds desc limit 10").to_pylist()
            indicators = results.sql(
                "select cases, problem from indicators where not contains(indicator, '/')"
            ).to_pylist()
        if problems := [indicator["problem"] for indicator in indicators if indicator["problem"]]:
            sys.exit(f"{self.name} timed an indicator with no results: {problems}")
        steps = ", ".join(f"{step['step']} {step['seconds']:.2f}" for step in slowest)
        return replace(cost, details=f"{sum(row['cases'] for row in indicators):,} cases. Slowest steps: {steps}")


@dataclass
class Bench:
    """Extracts are kept in `folder` between runs. Each time is the median of `rounds`, each memory the peak."""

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

    def project(self, name: str, extract: Path | str, settings: str = BASELINE_2019 + THREE_INDICATORS) -> Path:
        folder = self.folder / name
        folder.mkdir(exist_ok=True)
        (folder / "vladdb.toml").write_text(f"[inputs]\nepisodes = '{extract}'\n{settings}")
        return folder

    def medians(self, *jobs: Command | Build) -> list[Cost]:
        """The jobs take turns, so that a slow spell of the machine falls on them all."""
        rounds = [[job.run() for job in jobs] for _ in range(self.rounds)]
        middles = []
        for job, costs in zip(jobs, map(sorted, zip(*rounds, strict=True)), strict=True):
            middle = replace(costs[self.rounds // 2], gigabytes=max(cost.gigabytes for cost in costs))
            middles.append(middle)
            print(f"  {job.name}: {middle} ({costs[0].seconds:.2f} to {costs[-1].seconds:.2f} s)", flush=True)
            if middle.details:
                print(f"    {middle.details}")
        return middles

    def target(self, what: str, value: float, at_most: float) -> None:
        self.missed += value > at_most
        print(f"{'MISSED' if value > at_most else 'met'}: {what}: {value:.3g}, at most {at_most:.3g}", flush=True)


def sao_paulo_episodes(bench: Bench) -> Path:
    """All of São Paulo's admissions as the CSV file that the R scripts read."""
    path, source = bench.folder / "sao_paulo_all.csv", SHARED / "data" / "sao_paulo_all"
    if not path.exists():
        duckdb.read_parquet(str(source / "admissions.parquet")).create_view("admissions")
        mapped = duckdb.sql((source / "episodes.sql").read_text(encoding="utf-8"))
        mapped.select("* replace (array_to_string(secondary_diagnoses, ';') as secondary_diagnoses)").to_csv(str(path))
    return path


def main(about: str | None, *every: Callable[[Bench], None]) -> None:
    works = {work.__name__: work for work in every}
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("folder", type=Path)
    parser.add_argument("work", nargs="*", help=f"any of {', '.join(works)}; by default all")
    parser.add_argument("--rounds", type=int, default=3)
    asked = parser.parse_args()
    asked.folder.mkdir(parents=True, exist_ok=True)
    bench = Bench(asked.folder.absolute(), asked.rounds)
    for name in asked.work or works:
        works[name](bench)
    sys.exit(bench.missed > 0)
