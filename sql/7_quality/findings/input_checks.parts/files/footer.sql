-- A file's last row is a total or a count of rows.
select
    count(distinct file) as affected,
    format('{} ends with "{}", which is no row of data and was left out.', min(file), arg_min(footer, file))
    || if(affected > 1, format(' It is so in {:,} files.', affected), '') as note
from input_footers
having count(*) > 0
