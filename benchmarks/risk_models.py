"""Times validation beside R's rms, and measures the memory of large fits. Exits with 1 if a target is missed.

Usage: VLADDB_SHARED=... python benchmarks/risk_models.py FOLDER [WORK ...] [--rounds N]

It needs GNU time, and `validation` Rscript with data.table and rms.
"""

import shutil
import statistics
import subprocess

import duckdb
from processes import MILLION, SHARED, Bench, Build, main, sao_paulo_episodes

import vladdb

RMS = """
suppressMessages({library(data.table); library(rms)})
d <- fread(commandArgs(TRUE)[1], colClasses = list(character = "procedures"))
d <- d[grepl("^04060109[2-5]", procedures) & age >= 30 & age <= 89]
coded <- function(codes, start) grepl(paste0("(^|;)", start), codes)
model <- lrm(
  died ~ rcs(age, c(48, 60, 67, 77)) + sex * admission + a + b + c + e + f, x = TRUE, y = TRUE,
  data = d[, .(
    died, age, sex, admission, a = coded(secondary_diagnoses, "I1[0-5]"), b = coded(secondary_diagnoses, "E1[0-4]"),
    c = coded(secondary_diagnoses, "I2[0-5]"), e = coded(principal_diagnosis, "I2[12]"),
    f = coded(principal_diagnosis, "I200")
  )]
)
cat(system.time(validate(model, B = 500))[["elapsed"]])
"""


def validation(bench: Bench) -> None:
    """Only the resampling is timed, on both sides."""
    folder = bench.folder / "sao_paulo_all"
    shutil.copytree(SHARED / "data" / "sao_paulo_all", folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    theirs, ours = [], []
    for _ in range(bench.rounds):
        theirs.append(float(subprocess.check_output(["Rscript", "-e", RMS, sao_paulo_episodes(bench)])))
        Build(folder / "surgery").run()
        with vladdb.open(folder / "surgery") as results:
            ours.append(results.sql("select seconds from run_steps where step = 'model_validation'")[0][0].as_py())
    print(f"  rms::validate: {statistics.median(theirs):.2f} s. model_validation: {statistics.median(ours):.2f} s")
    bench.target("500 resamples, over rms", statistics.median(ours) / statistics.median(theirs), 0.5)


def memory(bench: Bench) -> None:
    """Synthetic cases with a continuous term, so that each is a pattern of its own, and about five comorbidities."""
    for terms in (50, 500):
        path, codes = bench.folder / f"terms-{terms}.parquet", terms - 2
        duckdb.sql(f"""
            select
                id as episode_id, id % 50 as hospital, date '2019-01-01' + (hash(id) % 730)::integer as discharged,
                hash(id, 'score') / 2 ^ 64 as score, hash(id, 'died') / 2 ^ 64 < 0.02 + 0.1 * score as died,
                ['K' || (100 + hash(id * 5 + place) % {codes}) for place in range(5)] as secondary_diagnoses
            from range({MILLION}) as cases (id)
        """).to_parquet(str(path))
        listed = ", ".join(f'k{code} = ["K{code}"]' for code in range(100, 100 + codes))
        model = f'outcome.kind = "in_hospital_death"\nrisk.numeric = ["score"]\nrisk.comorbidities = {{ {listed} }}'
        folder = bench.project(path.stem, path, f"[indicators.wide]\n{model}")
        [cost] = bench.medians(Build(folder, "--memory-limit", "2GB"))
        bench.target(f"a million cases with {terms} terms under 2 GB: resident GB", cost.gigabytes, 3)


if __name__ == "__main__":
    main(__doc__, validation, memory)
