"""Where the package's own files are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel holds sql/ and warehouse/ inside the package; a checkout holds them beside it.
_ROOT = PACKAGE if (PACKAGE / "sql").is_dir() else PACKAGE.parent
SQL = _ROOT / "sql"
MACROS = SQL / "macros"
WAREHOUSE = _ROOT / "warehouse"
BUILT_INS = PACKAGE / "indicators"
