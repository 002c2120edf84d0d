-- Each file in this folder counts one thing by indicator, hospital (`unit`) and month, so that a change in how it is
-- recorded can be found. A file gives the column that it watches (`column_name`) and the count (`total`).
-- This file has no rows. It declares the columns that the others may leave out.
select
    null::varchar as level, -- The value that is counted, such as "empty".
    null::varchar as what, -- A description of what is counted, for messages.
    null::decimal(38, 9) as cases, -- What the total is out of. By default, the stays with the indicator's diagnosis.
    null::bigint as squares, -- The sum of squares, where one case can add more than 1 to the total.
    null::boolean as is_watched -- If false, the row counts only towards the other hospitals' total.
where false
