select * from {{ source('extract', 'deaths') }}
