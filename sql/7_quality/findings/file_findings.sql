-- Warnings about how the files were read: times in UTC with no time_zone set, and footers that were left out.
with examples as (
    select kind, count(distinct file) as files, first(input_remarks order by file, column_name) as example
    from input_remarks
    group by kind
)

select
    kind,
    null::varchar as indicator,
    null::varchar as unit,
    files as affected,
    case kind
        when 'utc_times'
            then format(
                '{}: {} has times in UTC, such as {}, so some dates may be a day out.',
                example.file, example.column_name, example.value
            )
        when 'footer'
            then format('{} ends with "{}", which is no row of data and was left out.', example.file, example.value)
    end || if(files > 1, format(' It is so in {:,} files.', files), '') as message
from examples
