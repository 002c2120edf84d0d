"""Reads users' files, and hands them on as typed views with fixed columns."""

from vladdb.inputs.reader import reading

__all__ = ["reading"]
