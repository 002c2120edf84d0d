-- Counts of stays by indicator, hospital, month and value of each flag or category that a cohort rule or a risk term
-- reads. An empty value is counted too. A hospital that starts to fill in such a column differently changes its cohort
-- or its expected deaths.
with watched as (
    select distinct indicator, column_name, kind from used_columns
    where kind in ('flag', 'category') and split_part(used_by, '.', 1) in ('cohort', 'risk')
),

counted as (
    select indicator, unit, month, value_set, count(*) as total from recorded_candidates
    group by all
)

select
    indicator,
    unit,
    month,
    column_name,
    coalesce(if(kind = 'flag', ['no', 'yes'][1 + flags[column_name]::integer], categories[column_name]), 'empty')
        as level,
    format('{} recorded as "{}"', column_name, level) as what,
    total
from counted
inner join watched using (indicator)
inner join value_sets using (value_set)
