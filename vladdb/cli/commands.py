"""The commands and their options."""

import sys
from datetime import datetime
from pathlib import Path

import click

import vladdb
from vladdb.cli import listing, options
from vladdb.cli.options import DAY, PATH, formatted, one_indicator, one_unit, project
from vladdb.text import printable, typed


@click.group(cls=options.Commands)
@click.version_option(vladdb.__version__, message="vladdb %(version)s")
def app() -> None:
    """Hospital outcome monitoring: VLAD charts with risk-adjusted CUSUM limits, and multilevel profiles.

    DIR is the folder with vladdb.toml, by default the current one.

    Exit 0: done. 1: a problem in the data or definitions. 2: wrong usage. 3: `--exit-code` found some.
    """


@app.command()
@click.argument("folder", metavar="[DIR]", type=PATH, default="vladdb-demo")
def demo(folder: Path) -> None:
    """Make a synthetic extract, build it and write the report."""
    from vladdb.cli import summary
    from vladdb.demo import PLANTED, WINTER, caught, record_review, write_project
    from vladdb.engine import progress

    with progress.shown():
        with progress.tracking("making a synthetic state's extract"):
            write_project(folder)
        vladdb.build(folder).close()
        record_review(folder)
        results = vladdb.open(folder)
        with progress.tracking("drawing the planted changes and writing the report"):
            from vladdb.charts.files import save
            from vladdb.report import write_site
            from vladdb.store import written

            page = write_site(results, folder / "build" / "report")
            stems = [f"{change.indicator.replace('/', '-')}-{change.unit}" for change in PLANTED]
            pictures = [folder / "build" / "charts" / f"{stem}.png" for stem in stems]
            written.set_aside(folder, pictures)
            for change, picture in zip(PLANTED, pictures, strict=True):
                save(results.chart(change.indicator, change.unit), picture)
            written.record(folder, pictures)
    summary.of_build(results)
    print("\nChanges planted in this synthetic data:")
    summary.item(WINTER.describe())
    for line, picture in zip(caught(results), pictures, strict=True):
        summary.item(line)
        print(f"    {picture}")
    print(f"\nOpen the report: {page}")


@app.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--layout", help="Start from the mapping for hes, mimic or sih.")
def init(folder: Path, layout: str | None) -> None:
    """Write a starter project."""
    from vladdb.commands.init import write_starter

    write_starter(folder, layout)
    settings = folder / "vladdb.toml"
    print(f"Wrote a starter project. Edit {settings} for your extract, then run: vladdb check {typed(folder)}")


@app.command()
@project
def check(folder: Path) -> None:
    """Check the definitions and inputs, and publish nothing."""
    from contextlib import ExitStack

    from vladdb.cli import summary
    from vladdb.commands.check import checked
    from vladdb.engine import progress

    with ExitStack() as stack:
        with progress.shown():
            results = stack.enter_context(checked(folder))
        summary.of_check(results)


@app.command()
@project
@click.option("--refit", is_flag=True, help="Replace the stored risk models.")
@click.option("--memory-limit", metavar="SIZE", help="Spill to disk past this, such as 4GB.")
@click.option("--threads", type=click.IntRange(min=1), metavar="N", help="Default: one for each core.")
def build(folder: Path, refit: bool, memory_limit: str | None, threads: int | None) -> None:
    """Build the charts, signals and alerts, and publish them."""
    from vladdb.cli import summary
    from vladdb.engine import progress

    with progress.shown():
        results = vladdb.build(folder, refit=refit, memory_limit=memory_limit, threads=threads)
    summary.of_build(results)
    print(
        "\nNext:",
        *(f"vladdb {name} {typed(folder)}" for name in ("priorities", "changes", "report")),
        sep="\n  ",
    )


@app.command()
@project
@one_indicator
@one_unit
@formatted
def signals(folder: Path, indicator: str | None, unit: str | None, form: listing.Format) -> None:
    """List the signals: each crossing of one limit."""
    listing.signals(folder, indicator, unit, form)


@app.command()
@project
@click.option("--new", is_flag=True, help="Only those that appeared, returned, rose or reopened in the last build.")
@click.option("--all", "everything", is_flag=True, help="Withdrawn and merged alerts too.")
@click.option("--overdue", is_flag=True, help="Only those past their due date and not closed.")
@click.option("--exit-code", is_flag=True, help="Exit 3 if any are listed.")
@one_indicator
@one_unit
@formatted
def alerts(
    folder: Path,
    new: bool,
    everything: bool,
    overdue: bool,
    exit_code: bool,
    indicator: str | None,
    unit: str | None,
    form: listing.Format,
) -> None:
    """List the alerts: what a person reviews."""
    if listing.alerts(folder, new, everything, overdue, indicator, unit, form) and exit_code:
        sys.exit(3)


@app.command()
@project
@formatted
def priorities(folder: Path, form: listing.Format) -> None:
    """List the units to look at first, by their excess events."""
    listing.priorities(folder, form)


@app.command()
@project
@click.option("--acknowledge", is_flag=True, help="List them for the last time.")
@click.option("--exit-code", is_flag=True, help="Exit 3 if any are listed.")
@formatted
def changes(folder: Path, acknowledge: bool, exit_code: bool, form: listing.Format) -> None:
    """List all that has happened since the last --acknowledge."""
    from vladdb.cli import changes

    if changes.show(folder, acknowledge, form) and exit_code:
        sys.exit(3)


@app.command()
@project
@click.option("--unit", required=True, help="The unit's identifier.")
@one_indicator
@formatted
def history(folder: Path, unit: str, indicator: str | None, form: listing.Format) -> None:
    """List a unit's published figures run by run, and why each moved."""
    from vladdb.cli import history

    history.show(folder, unit, indicator, form)


@app.command()
@click.argument("episode_id")
@project
@formatted
def explain(episode_id: str, folder: Path, form: listing.Format) -> None:
    """Say why an episode is or is not a case, and how its risk adds up."""
    from vladdb.cli import explaining

    explaining.explain(folder, episode_id.strip(), form)


@app.command(context_settings={"ignore_unknown_options": True})  # A query may start with a -- comment.
@click.argument("sql")
@project
@formatted
def query(sql: str, folder: Path, form: listing.Format) -> None:
    """Run SQL on the result tables."""
    listing.query(folder, sql, form)


@app.command(context_settings={"ignore_unknown_options": True})
@click.argument("sql")
@project
@click.option(
    "--set", "settings", multiple=True, type=options.setting, metavar="KEY=VALUE", help="Override a key of vladdb.toml."
)
@formatted
def preview(sql: str, folder: Path, settings: tuple[tuple[str, object], ...], form: listing.Format) -> None:
    """Run SQL on what a build would publish now, and change nothing."""
    from contextlib import ExitStack

    from vladdb.commands.preview import previewed
    from vladdb.engine import progress

    with ExitStack() as stack:
        with progress.shown():
            connection = stack.enter_context(previewed(sql, folder, dict(settings)))
        listing.show(*listing.answer(connection, sql), form)


@app.command()
def functions() -> None:
    """Print the SQL functions, to load into any DuckDB."""
    from vladdb.functions import functions

    print(functions())


# Each function of vladdb.charts, with the option that it requires and those that it may take.
_CHART_KINDS: dict[str, tuple[str | None, list[str]]] = {
    "vlad": ("unit", ["style", "x"]),
    "trend": ("unit", []),
    "funnel": (None, ["unit"]),
    "league_table": (None, ["unit_type"]),
    "spline": ("variable", []),
    **{kind: (None, []) for kind in ("cohort_flow", "odds_ratios", "roc", "calibration", "profile_roc")},
}


@app.command()
@project
@click.option("--indicator", required=True, help="The indicator's key in vladdb.toml.")
@click.option("--unit", help="The hospital, ward or surgeon of a vlad or trend, or the one to name in a funnel.")
@click.option("--out", required=True, type=PATH, help="A .png, .svg, .pdf, .html or .json file.")
@click.option("--kind", type=click.Choice(list(_CHART_KINDS)), default="vlad", help="Which chart to draw.")
@click.option(
    "--style", type=click.Choice(["limits", "signals"]), default="limits", help="Limit lines, or a shape per signal."
)
@click.option("--x", type=click.Choice(["case", "date"]), default="case", help="The horizontal axis.")
@click.option("--variable", help="The column of a spline.")
@click.option("--unit-type", help="The level of a league table, such as ward.")
@click.option("--names/--no-names", default=True, help="Whether to name hospitals.")
@click.option("--caption/--no-caption", default=True, help="Whether to say how to read the chart.")
def chart(folder: Path, indicator: str, out: Path, kind: str, names: bool, caption: bool, **given: str | None) -> None:
    """Draw one chart."""
    from vladdb import charts
    from vladdb.charts.files import save

    required, optional = _CHART_KINDS[kind]
    if required and given[required] is None:
        raise click.UsageError(f"--kind {kind} needs --{required}.")
    chosen = {name: given[name] for name in (required, *optional) if name}
    for name in ("unit", "variable", "unit_type"):
        if given[name] is not None and name not in chosen:
            raise click.UsageError(f"--kind {kind} takes no --{name.replace('_', '-')}.")
    save(getattr(charts, kind)(vladdb.open(folder), indicator, **chosen, names=names, caption=caption), out)
    print(f"Wrote {out}")


@app.command()
@project
@click.option("--unit", "units", multiple=True, help="Write a letter and workbook for this hospital. May repeat.")
@click.option("--alerted-units", is_flag=True, help="Write them for each hospital with an open worse alert.")
@click.option("--with-better", is_flag=True, help="With --alerted-units: also for those with only better alerts.")
@click.option("--board", is_flag=True, help="Write a dated paper for a committee.")
@click.option("--with-notes", is_flag=True, help="With --board: quote the closing reviews' notes, in full.")
@click.option("--out", type=PATH, metavar="FOLDER", help="Write here, where no build deletes it.")
def report(
    folder: Path,
    units: tuple[str, ...],
    alerted_units: bool,
    with_better: bool,
    board: bool,
    with_notes: bool,
    out: Path | None,
) -> None:
    """Write the report, which opens from disk."""
    from vladdb.cli import reporting

    if with_better and not alerted_units:
        raise click.UsageError("--with-better goes with --alerted-units.")
    if with_notes and not board:
        raise click.UsageError("--with-notes goes with --board.")
    reporting.report(folder, units, alerted_units, with_better, board, with_notes, out)


@app.command()
@click.argument("alert_ids", metavar="ALERT[,ALERT...]", type=options.numbers)
@project
@click.option("--status", type=click.Choice(["open", "investigating", "closed"]), help="Where it stands.")
@click.option(
    "--finding",
    type=click.Choice(["data", "case_mix", "resources", "process", "staff", "none"]),
    help="The step of the pyramid of investigation that explains it, or none.",
)
@click.option("--note", help="What was found.")
@click.option("--by", help="Who wrote it. Default: your login name.")
@click.option("--owner", help='Who sees that it is answered. "" for no one.')
@click.option("--notified", type=DAY, metavar="DATE", help="When the hospital was told, as 2025-03-31.")
@click.option("--due", type=DAY, metavar="DATE", help="When its answer is due. Default: due_days after --notified.")
@click.option("--retract", type=int, metavar="REVIEW", help="Take back a mistaken review. Its record stays.")
def review(
    alert_ids: list[int],
    folder: Path,
    status: str | None,
    finding: str | None,
    note: str | None,
    by: str | None,
    owner: str | None,
    notified: datetime | None,
    due: datetime | None,
    retract: int | None,
) -> None:
    """Record a review, owner or dates for one alert or several, and republish."""
    import getpass

    from vladdb.cli import reporting
    from vladdb.commands.review import described, review

    said = {"status": status, "finding": finding, "owner": owner and owner.strip()}
    dates = {"notified_on": notified and notified.date(), "due_on": due and due.date()}
    says_any = any(value is not None for value in (said | dates).values())
    if retract is not None and says_any:
        raise click.UsageError("--retract takes only --note and --by. Record what is right with a second command.")
    if not (says_any or note or retract is not None):
        raise click.UsageError("Give --status, --finding, --note, --owner, --notified, --due or --retract.")
    entry = {**said, **dates, "note": note, "reviewed_by": by or getpass.getuser(), "retracts": retract}
    for review_id, alert in review(folder, alert_ids, entry):
        print(printable(f"Recorded {f'{status} ' if status else ''}for {described(alert)}, as review {review_id}."))
        shown = {"Now": "review_status"} if retract else {}
        for words, column in (shown | {"Owner": "owner", "Notified": "notified_on", "Due": "due_on"}).items():
            if alert[column]:
                print(printable(f"  {words}: {alert[column]}"))
    reporting.renew(folder)


@app.command()
@click.argument("path", type=PATH)
@project
def import_reviews(path: Path, folder: Path) -> None:
    """Record a returned workbook, or a folder of them."""
    from vladdb.cli import reporting
    from vladdb.responses import importing

    outcome = importing.import_reviews(path, folder)
    for line in outcome.told:
        print(printable(line))
    for line in outcome.faults:
        print(printable(line), file=sys.stderr)
    if outcome.recorded:
        reporting.renew(folder)
    if outcome.faults:
        sys.exit(1)


@app.command()
@click.argument("url")
@project
@click.option("--schema", required=True, help="Where the tables go. It is made if need be.")
@click.option("--tables", metavar="A,B", help="Only these. `dashboard` names the set for BI tools.")
@click.option("--dbt-sources", type=PATH, metavar="FILE", help="Also describe the tables to dbt, in this .yml file.")
def export(url: str, folder: Path, schema: str, tables: str | None, dbt_sources: Path | None) -> None:
    """Write the result tables to PostgreSQL or DuckDB."""
    from vladdb.cli import export

    export.run(folder, url, schema, tables, dbt_sources)


@app.command()
@project
@click.option("--out", required=True, type=PATH, help="The package's folder.")
def dbt(folder: Path, out: Path) -> None:
    """Write a dbt package that runs the same steps."""
    from vladdb.dbt import write_package

    write_package(folder, out)
    print(f"Wrote the dbt package to {out}")
