"""Time the report on the Sao Paulo data: writing it, and showing its pages. Exits with 1 if a target is missed.

Both commands are timed whole, as a user runs them. A page has shown once its last chart is drawn.

Usage: VLADDB_SHARED=... python benchmarks/report.py [--rounds N]    (needs chromium)
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

LARGEST_CHARTS = 5


def command_seconds(*arguments: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run([Path(sys.executable).with_name("vladdb"), *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def showing_seconds(browser: Browser, path: Path) -> float:
    """By the page's own clock, in a new context, so that no script is cached."""
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.goto(path.as_uri())
        drawn = page.wait_for_function("!document.querySelector('figure:not([data-drawn])') && performance.now()")
        return float(drawn.json_value()) / 1000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="each time is the median of this many")
    rounds = range(parser.parse_args().rounds)
    chromium = shutil.which("chromium") or sys.exit("This needs Debian's chromium: apt-get install chromium")
    source = Path(os.environ["VLADDB_SHARED"], "data", "sao_paulo")

    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        times = []
        for turn in rounds:
            # A fresh folder each time, as a later build would reuse the stored models.
            folder = Path(scratch, str(turn))
            folder.mkdir()
            for file in filter(Path.is_file, source.iterdir()):
                shutil.copyfile(file, folder / file.name)
            times.append([command_seconds(name, folder) for name in ("build", "report")])
        build, report = map(median, zip(*times, strict=True))

        site = folder / "build" / "report"
        megabytes = sum(path.stat().st_size for path in site.rglob("*") if path.is_file()) / 1e6
        charts = sorted(site.glob("pages/vlad-*.html"), key=lambda path: path.stat().st_size)
        pages = [*sorted(set(site.rglob("*.html")) - set(charts)), *charts[-LARGEST_CHARTS:]]
        with playwright.chromium.launch(executable_path=chromium) as browser:
            shown = {path.name: median(showing_seconds(browser, path) for _ in rounds) for path in pages}

    print(f"{f'Median of {len(rounds)}':40}{'seconds':>9}")
    for name, seconds in ({"vladdb build": build, "vladdb report": report} | shown).items():
        print(f"{name:40}{seconds:9.2f}")
    slowest = max(shown.values())
    targets = {
        f"The report takes {report / build:.2f} times as long as the build (at most 2)": report <= 2 * build,
        f"Its {len(charts):,} charts and other pages take {megabytes:.1f} MB (under 40)": megabytes < 40,
        f"The slowest page shows in {slowest:.2f} seconds (at most 2)": slowest <= 2,
    }
    for target, met in targets.items():
        print("met   " if met else "MISSED", target)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
