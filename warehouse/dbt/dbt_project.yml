# A dbt project that supplies vladdb's inputs. From this folder:
#   vladdb dbt .. --out vladdb_package && dbt deps && dbt build
name: hospital_warehouse
profile: hospital_warehouse
config-version: 2

flags:
  send_anonymous_usage_stats: false

# Tables, so that `vladdb build` can read them without the files behind them.
models:
  hospital_warehouse:
    +materialized: table

# The model that supplies each input. Only those under [inputs] in vladdb.toml are read.
vars:
  vladdb_episodes: episodes
  vladdb_hospitals: hospitals
  vladdb_deaths: deaths
