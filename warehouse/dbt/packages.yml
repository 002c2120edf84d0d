packages:
  - local: vladdb_package
