-- One row per indicator, hospital, month, column and `level` (empty, low or high), with the number of stays that have
-- such a value (`total`). The columns are age, the length of stay, and any other number that a rule or a risk term
-- reads. Low and high are beyond the quartiles of all stays. recording_changes tests these counts, to find a number
-- that is no longer filled in, or is measured on a new scale.
with watched as (
    select distinct indicator, column_name from used_columns
    where
        kind in ('number', 'risk') or column_name = 'age'
        -- The column `admitted` stands for the length of stay.
        or (column_name = 'admitted' and used_by in ('cohort.stay_days', 'cohort.min_stay_if_survived'))
),

amounts as not materialized (
    select
        indicator,
        unit,
        month,
        column_name,
        case column_name when 'age' then age when 'admitted' then discharged - admitted else numbers[column_name] end
            as amount
    -- These are the stays with the indicator's diagnosis, before any exclusion.
    from recorded_candidates
    inner join watched using (indicator)
),

quartiles as (
    select indicator, column_name, quantile_disc(amount, [0.25, 0.75]) as ends from amounts
    group by all
),

counted as (
    select
        amounts.* exclude (amount),
        case when amount < ends[1] then 'under' when amount > ends[2] then 'over' when amount is null then 'empty' end
            as level,
        case when amount < ends[1] then ends[1] when amount > ends[2] then ends[2] end as edge,
        count(*) as total
    from amounts
    inner join quartiles using (indicator, column_name)
    group by all
)

select
    * exclude (edge),
    format('{} {}', if(column_name = 'admitted', 'a length in days', column_name), level)
    || coalesce(format(' {:g}', edge), '') as what
from counted
where level is not null
