hospital_warehouse:
  target: local
  outputs:
    local:
      type: duckdb
      path: warehouse.duckdb
      threads: 2
      config_options:
        autoinstall_known_extensions: false
