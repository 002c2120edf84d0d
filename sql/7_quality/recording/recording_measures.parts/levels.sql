-- Monthly counts that can reveal a hospital starting to fill in a column differently, which changes its cohort or its
-- expected deaths with no change in care. There are rows for each indicator, hospital (`unit`), month, column and value
-- (`level`), such as emergency = yes, and `total` is the number of stays. An empty value is counted too.
-- A later step, recording_changes, tests each value's share of the stays for a change.
with watched as (
    -- Only the yes/no and category columns that a cohort rule or a risk term reads are counted.
    select distinct indicator, column_name, kind from used_columns
    where kind in ('flag', 'category') and split_part(used_by, '.', 1) in ('cohort', 'risk')
),

-- A `value_set` numbers one combination of flags and categories, which many stays share.
set_levels as materialized (
    select
        indicator,
        value_set,
        column_name,
        coalesce(if(kind = 'flag', ['no', 'yes'][1 + flags[column_name]::integer], categories[column_name]), 'empty')
            as level,
        format('{} recorded as "{}"', column_name, level) as what
    from watched
    cross join value_sets
)

select indicator, unit, month, column_name, level, what, stays as total
from monthly_stays
inner join set_levels using (indicator, value_set)
