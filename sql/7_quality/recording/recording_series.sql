-- One row per month of each series that is tested for a change in recording. A series counts one thing (`thing_id`) at
-- one hospital (`unit`), such as its stays with `emergency` empty. All have the same columns, so that one test serves
-- them all: the count is `total`, and it is out of `cases`. An empty `unit` stands for all hospitals together, and the
-- `others_` columns are the same counts at the other hospitals. `squares` is the sum of each case's count squared,
-- which gives the variance where one case can add more than 1.
with measured as (
    select
        thing_id,
        coalesce(unit, '') as unit,
        month,
        sum(total) as total,
        sum(coalesce(squares, total)) as squares,
        sum(cases) as cases,
        -- A measure sets this to false where a hospital's count should only add to the total of all hospitals.
        bool_or(is_watched is not false) as is_watched
    from recording_counts
    group by thing_id, month, rollup (recording_counts.unit)
),

-- The stays with the indicator's diagnosis, at each hospital and at all together.
stay_months as (
    select indicator, coalesce(unit, '') as unit, month, sum(stays) as cases
    from monthly_stays
    group by indicator, month, rollup (monthly_stays.unit)
),

-- Series that give no denominator take the hospital's stays, and get a row even in a month whose total is zero.
out_of_stays as (
    select distinct thing_id, unit from measured
    where cases is null and is_watched
),

filled as (
    select thing_id, unit, month, stay_months.cases::double as cases, total::double as total, squares::double as squares
    from out_of_stays
    inner join recorded_things using (thing_id)
    inner join stay_months using (indicator, unit)
    left join measured using (thing_id, unit, month)
    union all
    select thing_id, unit, month, cases::double as cases, total::double as total, squares::double as squares
    from measured
    where cases > 0
)

select
    hash(thing_id, own.unit) as series_id,
    own.* replace (coalesce(own.total, 0) as total, coalesce(own.squares, 0) as squares),
    coalesce(everywhere.total, 0) - coalesce(own.total, 0) as others_total,
    everywhere.cases - own.cases as others_cases
-- Pair each row with that of all hospitals. The difference gives the other hospitals' counts.
from filled as own
inner join filled as everywhere using (thing_id, month)
where everywhere.unit = ''
