-- One row if any file ends with a total or a count of rows, to say that this line was not read as data.
select
    count(distinct file) as affected,
    format('{} ends with "{}", which is no row of data and was left out.', min(file), arg_min(footer, file))
    || if(affected > 1, format(' In all, {:,} files end with such a line.', affected), '') as note
from input_footers
having count(*) > 0
