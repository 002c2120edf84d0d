"""The demo: a synthetic state's extract, with a few planted changes for the charts to catch."""

from vladdb.demo.planted import PLANTED, caught
from vladdb.demo.project import write_project

__all__ = ["PLANTED", "caught", "write_project"]
