"""Writes one run's result tables to a schema of a database, in one transaction."""

from vladdb.export.exporting import export

__all__ = ["export"]
