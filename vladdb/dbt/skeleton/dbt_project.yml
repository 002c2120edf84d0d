# Written by `vladdb dbt`, which replaces these files. Change vladdb.toml and run it again.
name: vladdb
config-version: 2

models:
  vladdb:
    # Some steps use rowid, which a view lacks.
    +materialized: table
    +schema: vladdb_work
    host:
      +materialized: view
    results:
      +schema: vladdb
      +persist_docs: { relation: true, columns: true }

seeds:
  vladdb:
    +schema: vladdb_work
    +quote_columns: true
    +full_refresh: true
    # The fast loader guesses at quotes and line ends.
    +fast: false

data_tests:
  vladdb:
    audits:
      +store_failures: true
      +schema: vladdb_work
