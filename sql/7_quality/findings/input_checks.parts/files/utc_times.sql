-- Times are in UTC, and there is no `time_zone`.
with remarks as (
    select count(distinct file) as files, first(input_remarks order by file, column_name) as example
    from input_remarks
    where kind = 'utc_times'
)

select
    files as affected,
    format(
        '{}: {} has times in UTC, such as {}, so some dates may be a day out.',
        example.file, example.column_name, example.value
    )
    || if(files > 1, format(' It is so in {:,} files.', files), '') as message,
    example.column_name as subject,
    'At the top of vladdb.toml, name the hospitals'' zone, such as time_zone = "Europe/London".' as advice
from remarks
where files > 0
