-- Sorts cases into kinds of patient, so that a unit's results can be broken down. One row per case of the comparison
-- period and breakdown (`dimension`), with the `level` that the case falls in, such as weekend for admission_day.
-- Kept as: a view.
-- Empty unless an indicator uses: monitor.breakdowns.
with derived_from as (
    select case column_name when 'admitted' then 'admission_day' when 'age' then 'age_band' end as dimension
    from input_episode_columns
),

-- A breakdown by day or age is left out if the extract lacks the column that it is derived from.
dimensions as (
    select * from breakdown_dimensions
    where dimension not in ('admission_day', 'age_band') or dimension in (select dimension from derived_from)
),

-- The band of each valid age, from 0 to 125. `age_edges` lists the ages at which bands begin.
age_bands as (
    select
        indicator,
        age,
        list_max(list_filter(age_edges, lambda edge: edge <= age)) as youngest,
        list_min(list_filter(age_edges, lambda edge: edge > age)) - 1 as oldest,
        case
            when oldest is null then youngest || ' and over'
            when oldest = coalesce(youngest, 0) then oldest::varchar
            else coalesce(youngest, 0) || ' to ' || oldest
        end as age_band
    from dimensions
    cross join range(126) as ages (age)  -- noqa: AL05
    where dimension = 'age_band'
)

select
    compared_cases.*,
    dimension,
    coalesce(
        case dimension
            when 'admission_day' then case isodow(admitted) > 5 when true then 'weekend' when false then 'weekday' end
            when 'age_band' then age_band
            -- `written` is the column's value. Values that under five episodes have could identify a patient.
            else if(value_episodes < 5, '(rare)', written)
        end,
        'unknown'
    ) as level
from compared_cases
-- Candidates are the stays with the indicator's diagnosis, before any exclusion.
inner join candidates using (case_key, indicator)
inner join dimensions using (indicator)
left join age_bands using (indicator, age)
left join dimension_values using (indicator, dimension, value_set)
