"""Hospital outcome monitoring in SQL on DuckDB."""
