-- A file's last row is a total or a count of rows.
with remarks as (
    select count(distinct file) as files, first(input_remarks order by file, column_name) as example
    from input_remarks
    where kind = 'footer'
)

select
    files as affected,
    format('{} ends with "{}", which is no row of data and was left out.', example.file, example.value)
    || if(files > 1, format(' It is so in {:,} files.', files), '') as note
from remarks
where files > 0
