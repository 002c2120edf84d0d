select * from {{ source('extract', 'hospitals') }}
