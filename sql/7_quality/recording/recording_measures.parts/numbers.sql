-- Monthly counts that can reveal a number that is no longer filled in, or is measured on a new scale. There is one row
-- per indicator, hospital, month, numeric column and `level`, with the number of stays (`total`). The level says
-- whether the value is `empty`, `under` the lower quartile of all stays, or `over` the upper quartile. A later step,
-- recording_changes, tests these counts for a change.
with watched as (
    select distinct indicator, column_name from used_columns
    where
        -- Watch the numbers that the indicator reads, including age and any risk that is supplied with the data.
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
