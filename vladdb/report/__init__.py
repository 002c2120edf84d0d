"""The report: a static site over all units, and one self-contained file for a single unit."""

from vladdb.report.site import write_site
from vladdb.report.unit_file import write_unit_file

__all__ = ["write_site", "write_unit_file"]
