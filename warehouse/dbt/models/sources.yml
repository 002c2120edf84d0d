version: 2

sources:
  - name: extract
    config:
      meta:
        # All text, so that identifiers keep their leading zeros and vladdb can list the values it cannot read.
        external_location: >-
          read_csv('../synthetic/{name}.csv', all_varchar = true, header = true, delim = ',', quote = '"', skip = 0)
    tables:
      - name: admissions
      - name: hospitals
      - name: deaths
