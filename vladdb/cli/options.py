"""The arguments and options that several commands share, and how their values are read."""

from pathlib import Path
from typing import Any, get_args

import click

from vladdb.cli import listing
from vladdb.connections import urls


class _Local(click.Path):
    """A later message about the path would repeat a URL's password."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if urls.scheme(str(value)):
            self.fail("give a path on this computer, not a URL.", param, ctx)
        return super().convert(value, param, ctx)


class Commands(click.Group):
    """Click quotes an argument that it did not expect."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            masked = urls.masked(said := error.format_message())
            if masked == said:
                raise
            raise click.UsageError(masked, error.ctx) from None


PATH = _Local(path_type=Path)
DAY = click.DateTime(["%Y-%m-%d"])
project = click.argument("folder", metavar="[DIR]", type=PATH, default=".")
formatted = click.option(
    "--format", "form", type=click.Choice(get_args(listing.Format)), default="table", help="How to print the rows."
)
one_indicator = click.option("--indicator", help="Only this indicator.")
one_unit = click.option("--unit", help="Only this unit.")


def numbers(text: str) -> list[int]:
    try:
        return list(dict.fromkeys(map(int, text.split(","))))
    except ValueError:
        raise click.BadParameter(f'"{text}" is not an alert\'s number, or several such as 3,7,12.') from None


def setting(text: str) -> tuple[str, object]:
    import tomllib

    key, _, value = text.partition("=")
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        raise click.BadParameter(
            "give a key and a TOML value, such as monitor.head_start=0.5. Text needs quotes that your shell passes on."
        ) from None
