"""Writes a dbt package that runs the same graph of steps."""

from vladdb.dbt.package import write_package

__all__ = ["write_package"]
