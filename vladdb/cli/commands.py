"""The commands and their options."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import vladdb
from vladdb.cli import listing

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Folder = Annotated[Path, typer.Argument(metavar="[DIR]", help="The folder with vladdb.toml.")]
Format = Annotated[listing.Format, typer.Option("--format", help="How to print the rows.")]
Indicator = Annotated[str | None, typer.Option(help="Only this indicator.")]
Unit = Annotated[str | None, typer.Option(help="Only this unit.")]
HERE = Path()


def _version(asked: bool) -> None:
    if asked:
        print(f"vladdb {vladdb.__version__}")
        raise typer.Exit


@app.callback()
def about(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    """Hospital outcome monitoring: VLAD charts with risk-adjusted CUSUM limits, and multilevel profiles.

    Exit 0: done. 1: a problem in the data or definitions. 2: wrong usage. 3: `alerts --exit-code` found some.
    """


@app.command()
def demo(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("vladdb-demo")) -> None:
    """Make a synthetic extract, build it and write the report."""
    from vladdb.cli import summary
    from vladdb.demo import PLANTED, caught, write_project
    from vladdb.engine import progress

    with progress.shown():
        with progress.tracking("making a synthetic state's extract"):
            write_project(folder)
        results = vladdb.build(folder)
        with progress.tracking("drawing the planted changes and writing the report"):
            from vladdb.charts.files import save
            from vladdb.report import write_site

            page = write_site(results, folder / "build" / "report")
            pictures = [folder / "build" / "charts" / f"{change.indicator}-{change.unit}.png" for change in PLANTED]
            pictures[0].parent.mkdir()
            for change, picture in zip(PLANTED, pictures, strict=True):
                save(results.chart(change.indicator, change.unit), picture)
    summary.of_build(results)
    print("\nChanges planted in this synthetic data:")
    for line, picture in zip(caught(results), pictures, strict=True):
        summary.item(line)
        print(f"    {picture}")
    print(f"\nOpen the report: {page}")


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    layout: Annotated[str | None, typer.Option(help="Start from the mapping for hes, mimic or sih.")] = None,
) -> None:
    """Write a starter project."""
    from vladdb.starter import write_starter

    write_starter(folder, layout)
    print(f"Wrote a starter project. Edit {folder / 'vladdb.toml'} for your extract, then run: vladdb check {folder}")


@app.command()
def check(folder: Folder = HERE) -> None:
    """Check the definitions and inputs, and publish nothing."""
    from contextlib import ExitStack

    from vladdb import job
    from vladdb.cli import summary
    from vladdb.engine import progress

    with ExitStack() as stack:
        with progress.shown():
            results = stack.enter_context(job.check(folder))
        summary.of_check(results)


@app.command()
def build(
    folder: Folder = HERE,
    refit: Annotated[bool, typer.Option("--refit", help="Replace the stored risk models.")] = False,
    memory_limit: Annotated[
        str | None, typer.Option(metavar="SIZE", help="Spill to disk past this, such as 4GB.")
    ] = None,
    threads: Annotated[int | None, typer.Option(min=1, metavar="N", help="Default: one for each core.")] = None,
) -> None:
    """Build the charts, signals and alerts, and publish them."""
    from vladdb.cli import summary
    from vladdb.engine import progress

    with progress.shown():
        results = vladdb.build(folder, refit=refit, memory_limit=memory_limit, threads=threads)
    summary.of_build(results)
    print(f"\nNext: vladdb alerts {folder}, or vladdb report {folder}")


@app.command()
def signals(folder: Folder = HERE, indicator: Indicator = None, unit: Unit = None, form: Format = "table") -> None:
    """List the signals: each crossing of one limit."""
    listing.signals(folder, indicator, unit, form)


@app.command()
def alerts(
    folder: Folder = HERE,
    new: Annotated[
        bool, typer.Option("--new", help="Only those that appeared, returned or rose in the last build.")
    ] = False,
    everything: Annotated[bool, typer.Option("--all", help="Withdrawn and merged alerts too.")] = False,
    exit_code: Annotated[bool, typer.Option("--exit-code", help="Exit 3 if any are listed.")] = False,
    indicator: Indicator = None,
    unit: Unit = None,
    form: Format = "table",
) -> None:
    """List the alerts: what a person reviews."""
    if listing.alerts(folder, new, everything, indicator, unit, form) and exit_code:
        raise typer.Exit(3)


@app.command()
def query(sql: Annotated[str, typer.Argument(metavar="SQL")], folder: Folder = HERE, form: Format = "table") -> None:
    """Run SQL on the result tables."""
    listing.query(folder, sql, form)


@app.command()
def chart(
    indicator: Annotated[str, typer.Option(help="The indicator's key in vladdb.toml.")],
    unit: Annotated[str, typer.Option(help="The unit's identifier.")],
    out: Annotated[Path, typer.Option(help="A .png, .svg, .pdf, .html or .json file.")],
    folder: Folder = HERE,
    style: Annotated[Literal["limits", "signals"], typer.Option(help="Limit lines, or a shape per signal.")] = "limits",
    x: Annotated[Literal["case", "date"], typer.Option("--x", help="The horizontal axis.")] = "case",
) -> None:
    """Draw one unit's VLAD."""
    from vladdb.charts.files import save

    save(vladdb.open(folder).chart(indicator, unit, style, x), out)
    print(f"Wrote {out}")


@app.command()
def report(
    folder: Folder = HERE,
    unit: Annotated[str | None, typer.Option(help="Write one file for this unit and its wards alone.")] = None,
) -> None:
    """Write the report, which opens from disk."""
    from vladdb.report import write_site, write_unit_file

    results = vladdb.open(folder)
    if unit is None:
        print(f"Open the report: {write_site(results, folder / 'build' / 'report')}")
    else:
        print(f"Wrote {write_unit_file(results, unit, folder / 'build' / 'unit-reports')}")


@app.command()
def review(
    alert_id: Annotated[int, typer.Argument(metavar="ALERT_ID")],
    status: Annotated[Literal["open", "investigating", "closed"], typer.Option(help="Where the review stands.")],
    folder: Folder = HERE,
    finding: Annotated[
        Literal["data", "case_mix", "resources", "process", "staff"] | None,
        typer.Option(help="The step of the pyramid of investigation that explains it."),
    ] = None,
    note: Annotated[str | None, typer.Option(help="What was found.")] = None,
    by: Annotated[str | None, typer.Option(help="Who wrote it. Default: your login name.")] = None,
) -> None:
    """Record a review of an alert, and republish."""
    import getpass

    from vladdb import reviewing

    had_report = (folder / "build" / "report").exists()
    print(
        f"Recorded {status} for {reviewing.review(folder, alert_id, status, finding, note, by or getpass.getuser())}."
    )
    if had_report:
        report(folder)


@app.command()
def dbt(out: Annotated[Path, typer.Option(help="The package's folder.")], folder: Folder = HERE) -> None:
    """Write a dbt package that runs the same steps."""
    from vladdb.dbt import write_package

    write_package(folder, out)
    print(f"Wrote the dbt package to {out}")
