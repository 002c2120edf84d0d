-- Each file in this folder counts one thing by indicator, hospital (`unit`) and month, so that a change in how it is
-- recorded can be found. This file has no rows. It declares the columns that the others may leave out, which
-- recording_series explains: the value that is counted (`level`), its description (`what`), the denominator (`cases`),
-- a sum of `squares`, and whether the count is tested (`is_watched`).
select
    null::varchar as level,
    null::varchar as what,
    null::decimal(38, 9) as cases,
    null::bigint as squares,
    null::boolean as is_watched
where false
