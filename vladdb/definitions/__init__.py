"""vladdb.toml: its schema, its validation, and its translation into the rows that the SQL joins."""
