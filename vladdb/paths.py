"""Where the package's own files are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel holds sql/ and warehouse/ inside the package; a checkout holds them beside it.
_ROOT = PACKAGE if (PACKAGE / "sql").is_dir() else PACKAGE.parent
SQL = _ROOT / "sql"
MACROS = SQL / "macros"
WAREHOUSE = _ROOT / "warehouse"
BUILT_INS = PACKAGE / "indicators"
# Each stage's folder in sql/, in the order in which data flows.
STAGES = {path.name.partition("_")[2]: path.name for path in sorted(SQL.glob("[0-9]_*"))}
