-- Each compared case's level in each breakdown. Ages are banded as in the risk model, or else as in the whole-hospital
-- built-ins. A derived breakdown is left out if the extract lacks its column. Rare values are pooled, as one
-- could point to a patient.
-- Kept as: a view.
-- Needs: monitor.breakdowns.
with derived_from as (
    select case column_name when 'admitted' then 'admission_day' when 'age' then 'age_band' end as dimension
    from input_episode_columns
),

dimensions as (
    select * from breakdown_dimensions
    where dimension not in ('admission_day', 'age_band') or dimension in (select dimension from derived_from)
),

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
            else if(value_episodes < 5, '(rare)', written)
        end,
        'unknown'
    ) as level
from compared_cases
inner join candidates using (case_key, indicator)
inner join dimensions using (indicator)
left join age_bands using (indicator, age)
left join dimension_values using (indicator, dimension, value_set)
