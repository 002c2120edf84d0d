"""Times whole-hospital mortality, in which every episode is a case. Exits with 1 if a target is missed.

Usage: VLADDB_SHARED=... python benchmarks/whole_hospital.py FOLDER [WORK ...] [--rounds N]

It needs GNU time, and `sao_paulo` Rscript with data.table.
"""

import shutil

from processes import BASELINE_2019, MILLION, SHARED, VLADDB, Bench, Build, Command, main, sao_paulo_episodes

BUILT_IN = '[indicators.all]\nextends = "hospital_mortality"\n'


def sao_paulo(bench: Bench) -> None:
    whole, by_group = bench.folder / "sao_paulo_all", bench.folder / "sao_paulo_all-by-group"
    for folder in (whole, by_group):
        shutil.copytree(SHARED / "data" / "sao_paulo_all", folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    with (by_group / "vladdb.toml").open("a") as settings:
        settings.write("monitor.by_group = true\n")
    script = SHARED / "peers" / "all_causes.R"
    peer = Command("R", "Rscript", script, sao_paulo_episodes(bench), "2020-01-01", "2020-06-30", bench.folder / "r")
    r, *builds = bench.medians(peer, Build(whole), Build(by_group))
    bench.target("the build's time over R's", builds[0].seconds / r.seconds, 2.5)
    bench.target("with by_group, over R's", builds[1].seconds / r.seconds, 4)
    bench.target("with by_group, over the build without", builds[1].seconds / builds[0].seconds, 2)
    for folder, build in zip((whole, by_group), builds, strict=True):
        [report] = bench.medians(Command(f"report of {folder.name}", VLADDB, "report", folder))
        bench.target("the report's time over the build's", report.seconds / build.seconds, 0.5)
        size = sum(path.stat().st_size for path in (folder / "build" / "report").rglob("*.*"))
        bench.target("the report's MB", size / 1e6, 40)


def twenty_million(bench: Bench) -> None:
    extracts = {millions: bench.extract(millions * MILLION, "parquet") for millions in (2, 20)}
    folders = [bench.project(f"all-{millions}m", path, BASELINE_2019 + BUILT_IN) for millions, path in extracts.items()]
    small, large = bench.medians(*(Build(folder, "--memory-limit", "4GB") for folder in folders))
    bench.target("20 million over 2 million", large.seconds / small.seconds, 12)
    bench.target("20 million: resident GB", large.gigabytes, 6)


if __name__ == "__main__":
    main(__doc__, sao_paulo, twenty_million)
