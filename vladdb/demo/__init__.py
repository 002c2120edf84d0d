"""The demo: a synthetic state's extract, with a few planted changes for the charts to catch."""

from vladdb.demo.planted import PLANTED, WINTER, caught
from vladdb.demo.project import record_review, write_project

__all__ = ["PLANTED", "WINTER", "caught", "record_review", "write_project"]
