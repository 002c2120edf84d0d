"""Time whole builds beside their baselines. Exits with 1 if a target is missed.

Usage: VLADDB_SHARED=... python benchmarks/scale.py FOLDER [WORK ...] [--rounds N]

FOLDER keeps the synthetic extracts, and needs 15 GB. It needs GNU time, and the comparisons with R need Rscript
with data.table and pROC. The slowest steps are printed; `vladdb query "from run_steps" FOLDER/NAME` lists them all.
"""

import shutil
import sys

import duckdb
from processes import BASELINE_2019, MILLION, MORTALITY, SHARED, THREE_INDICATORS, VLADDB, Bench, Build, Command, main

import vladdb
from vladdb.text import literal

LINKED = """
[baseline]
from = 2020-01-01
to = 2020-12-31
[indicators.death_30_day]
extends = "heart_failure_mortality"
outcome = { kind = "death_within", days = 30 }
risk.look_back_years = 1
[indicators.readmission]
extends = "heart_failure_readmission"
"""


def against_r(bench: Bench) -> None:
    out = bench.folder / "r"
    for millions, targets in ((1, {"csv": 1}), (10, {"csv": 1 / 2.2, "parquet": 1 / 3.3})):
        extracts = {suffix: bench.extract(millions * MILLION, suffix) for suffix in targets}
        folders = {suffix: bench.project(f"{millions}m-{suffix}", path) for suffix, path in extracts.items()}
        pipeline = ("Rscript", SHARED / "peers" / "pipeline.R", extracts["csv"], "2019-01-01", "2019-12-31", out)
        r, *builds = bench.medians(Command(f"R, {millions} million", *pipeline), *map(Build, folders.values()))
        theirs = duckdb.sql(f"select episode_id, odds_ratio from {literal(out / 'signals.csv')}").fetchall()
        for (suffix, share), ours in zip(targets.items(), builds, strict=True):
            bench.target(f"{millions} million, {suffix}: time over R's", ours.seconds / r.seconds, share)
            if (millions, suffix) == (10, "csv"):
                bench.target("10 million, csv: memory over R's", ours.gigabytes / r.gigabytes, 0.5)
            with vladdb.open(folders[suffix]) as results:
                signals = results.sql("select episode_id, odds_ratio from signals").to_pylist()
            differing = {tuple(signal.values()) for signal in signals} ^ set(theirs)
            bench.target(f"signals that differ from R's {len(theirs):,}", len(differing), 0)


def previews(bench: Bench) -> None:
    """The signals after a change to a limit."""
    for millions, suffix, times_as_fast in ((1, "csv", 1.3), (10, "parquet", 4)):
        folder = bench.project(f"{millions}m-{suffix}-preview", bench.extract(millions * MILLION, suffix))
        Build(folder).run()
        extract, limit = bench.extract(millions * MILLION, "csv"), "monitor.limits=[{ odds_ratio = 2, h = 4 }]"
        pipeline = ("Rscript", SHARED / "peers" / "pipeline.R", extract, "2019-01-01", "2019-12-31", bench.folder / "r")
        preview = Command(f"Preview, {suffix}", VLADDB, "preview", "from signals", folder, "--set", limit)
        r, ours = bench.medians(Command(f"R, {millions} million", *pipeline), preview)
        bench.target(
            f"{millions} million, {suffix}: preview's time over R's", ours.seconds / r.seconds, 1 / times_as_fast
        )


def review(bench: Bench) -> None:
    folder = bench.folder / "sao_paulo_all"
    shutil.copytree(SHARED / "data" / "sao_paulo_all", folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    (build,) = bench.medians(Build(folder))
    print(f"  Its report: {Command('report', VLADDB, 'report', folder).run()}")
    (reviewed,) = bench.medians(Command("A review", VLADDB, "review", "1", folder, "--note", "Timed"))
    bench.target("a review over the build", reviewed.seconds / build.seconds, 0.15)


def floors(bench: Bench) -> None:
    """What any build must pay."""
    programs = {"Importing the libraries": "import duckdb, pyarrow, statsmodels.genmod.generalized_linear_model"}
    wanted = "principal_diagnosis similar to 'I(2[12]|6[1-4]|50).*'"
    for suffix in ("csv", "parquet"):
        scan = f"create table kept as from {literal(bench.extract(10 * MILLION, suffix))} where {wanted}"
        programs[f"Bare scan and filter, {suffix}"] = f"import duckdb; duckdb.sql({scan!r})"
    bench.medians(*(Command(name, sys.executable, "-c", program) for name, program in programs.items()))


def hundred_million(bench: Bench) -> None:
    folders = (bench.project(f"{n}m-4gb", bench.extract(n * MILLION, "parquet")) for n in (10, 100))
    small, large = bench.medians(*(Build(folder, "--memory-limit", "4GB") for folder in folders))
    bench.target("100 million over 10 million", large.seconds / small.seconds, 12)
    bench.target("100 million: resident GB", large.gigabytes, 6)


def one_unit(bench: Bench) -> None:
    builds = []
    for cases in (100_000, MILLION):
        path = bench.folder / f"one-unit-{cases}.parquet"
        duckdb.sql(f"""
            select * replace ('H' as hospital) from {literal(bench.extract(MILLION, "parquet"))} limit {cases}
        """).to_parquet(str(path))
        every_case = '[indicators.all]\noutcome = { kind = "in_hospital_death" }\nrisk.age_bands = [0, 50, 70, 80]'
        builds.append(Build(bench.project(path.stem, path, every_case)))
    small, large = bench.medians(*builds)
    bench.target("1 million cases in one unit over 100,000", large.seconds / small.seconds, 12)


def thirty_indicators(bench: Bench) -> None:
    extract = bench.extract(10 * MILLION, "csv")
    thirty = "".join(
        f'[indicators.{name}_{copy}]\nextends = "{name}_mortality"\ncohort.age = [{30 + copy}, 89]\n'
        for name in MORTALITY
        for copy in range(10)
    )
    few = Build(bench.project("3-indicators", extract))
    many = Build(bench.project("30-indicators", extract, BASELINE_2019 + thirty))
    scans = [cost.bytes_read / extract.stat().st_size for cost in bench.medians(few, many)]
    print(f"  All bytes read, over the extract's size: {scans[0]:.2f} and {scans[1]:.2f}")
    bench.target("further scans for 30 indicators", scans[1] - scans[0], 0.1)


def all_diagnoses(bench: Bench) -> None:
    """Indicators that each take every diagnosis, and match comorbidities."""
    path = bench.extract(20_000, "parquet")
    one = 'extends = "pneumonia_mortality"\ncohort.principal_diagnosis = ["A00-Z99"]\nmonitor.enabled = false\n'
    projects = {count: "".join(f"[indicators.copy_{copy}]\n{one}" for copy in range(count)) for count in (10, 100)}
    few, many = bench.medians(*(Build(bench.project(f"all-{n}", path, text)) for n, text in projects.items()))
    bench.target("100 indicators of all diagnoses over 10", many.seconds / few.seconds, 10)


def linked(bench: Bench) -> None:
    builds = []
    for millions, of_one_patient in ((2, 0), (2, 5000), (20, 5000)):
        extract = bench.extract(millions * MILLION, "parquet")
        path = bench.folder / f"linked-{millions}m-{of_one_patient}.parquet"
        duckdb.sql(f"""
            select * exclude (frequent) replace (
                if(frequent, 'frequent', patient_id) as patient_id,
                if(frequent, 'I500', principal_diagnosis) as principal_diagnosis,
                if(frequent, discharged - 1, admitted) as admitted,
                -- The extract draws these for each episode, and no one patient could have them all.
                if(frequent, 50, 18 + hash(patient_id) % 75)::integer + year(discharged) - 2019 as age,
                if(frequent or hash(patient_id) % 2 = 0, 'male', 'female') as sex,
                died and not frequent and discharged = max(discharged) over (partition by patient_id) as died
            )
            from (select *, episode_id < 'E{of_one_patient:010}' as frequent from {literal(extract)})
        """).to_parquet(str(path))
        deaths = path.with_stem(f"deaths-{path.stem}")
        duckdb.sql(f"""
            select patient_id, max(discharged) + (hash(patient_id) % 90)::integer as died_on from {literal(path)}
            where patient_id != 'frequent' group by patient_id having hash(patient_id) % 7 = 0
        """).to_parquet(str(deaths))
        settings = f"deaths = {{ path = '{deaths}', complete_to = 2024-03-31 }}\n{LINKED}"
        builds.append(Build(bench.project(path.stem, path, settings), "--memory-limit", "4GB"))
    without, small, large = bench.medians(*builds)
    # Were that patient's cost quadratic, it would fall on both sizes, and flatter their ratio.
    bench.target("one patient with 5,000 episodes, over none", small.seconds / without.seconds, 1.5)
    bench.target("linked indicators: 20 million over 2 million", large.seconds / small.seconds, 12)
    bench.target("linked indicators at 20 million: resident GB", large.gigabytes, 6)


def limits(bench: Bench) -> None:
    default, own = bench.folder / "sao_paulo", bench.folder / "sao_paulo-own-limits"
    for folder in (default, own):
        shutil.copytree(SHARED / "data" / "sao_paulo", folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    each = (f"{{ odds_ratio = {ratio}, false_alarm.probability = 0.01 }}" for ratio in (1.3, 1.5, 1.75, 0.7, 0.5, 0.25))
    with (own / "vladdb.toml").open("a") as settings:
        settings.write(f"\n[monitor]\nlimits = [{', '.join(each)}]\n")
    plain, designed = (cost.seconds for cost in bench.medians(Build(default), Build(own)))
    with vladdb.open(default) as results:
        steps = "select sum(seconds) from run_steps where regexp_matches(step, 'run_length|unit_limit|limit_')"
        spent = results.sql(steps)[0][0].as_py()
    bench.target("run lengths over the rest of a Sao Paulo build", spent / (plain - spent), 0.25)
    bench.target("an h for each unit, over the default limits", designed / plain, 2)


def rolling(bench: Bench) -> None:
    extract = bench.extract(MILLION, "csv")
    monthly = bench.project("rolling", extract, f"[baseline]\nrolling_months = 12\n{THREE_INDICATORS}")
    fixed, refitted = bench.medians(Build(bench.project("fixed", extract)), Build(monthly))
    bench.target("48 monthly refits over one fit", refitted.seconds / fixed.seconds, 2)


def small(bench: Bench) -> None:
    folder = bench.folder / "cardiac_surgery"
    shutil.copytree(SHARED / "data" / "cardiac_surgery", folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    bench.target("5,595 operations: seconds", bench.medians(Build(folder))[0].seconds, 2)


def start_up(bench: Bench) -> None:
    folder = bench.project("start-up", bench.extract(MILLION, "parquet"))
    Build(folder).run()
    commands = Command("vladdb --help", VLADDB, "--help"), Command("vladdb signals", VLADDB, "signals", folder)
    importing = Command("import duckdb", sys.executable, "-c", "import duckdb")
    bare, *costs = Bench(bench.folder, rounds=11).medians(importing, *commands)
    for command, cost in zip(commands, costs, strict=True):
        bench.target(f"{command.name} over import duckdb", cost.seconds / bare.seconds, 3)


if __name__ == "__main__":
    growth = hundred_million, one_unit, thirty_indicators, all_diagnoses, linked, limits, rolling
    main(__doc__, against_r, previews, review, floors, *growth, small, start_up)
