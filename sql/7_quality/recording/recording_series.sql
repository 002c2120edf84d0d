-- One row per month of each series that is tested for a change in recording. A series counts one thing at one hospital,
-- such as its stays with `emergency` empty. All have the same columns, so that one test serves them all. An empty
-- `unit` stands for all hospitals together, and the `others_` columns are the same counts at the other hospitals.
-- A file of recording_measures gives a `total` for each indicator, unit, month, `column_name` and `level`, and says
-- `what` the total counts. It may also give the `cases` that the total is out of, which are otherwise the hospital's
-- stays with the indicator's diagnosis, and the sum of `squares` where one case can add more than 1. A row that is not
-- `is_watched` counts only towards the other hospitals' total.
with measured as (
    select
        file as measure,
        indicator,
        column_name,
        coalesce(level, '') as level,
        coalesce(unit, '') as unit,
        month,
        min(what) as what,
        sum(total) as total,
        sum(coalesce(squares, total)) as squares,
        sum(cases) as cases,
        bool_or(is_watched is not false) as is_watched
    from recording_measures
    group by file, indicator, column_name, recording_measures.level, month, rollup (recording_measures.unit)
),

candidate_months as (
    select indicator, coalesce(unit, '') as unit, month, count(*) as cases
    from recorded_candidates
    group by indicator, month, rollup (recorded_candidates.unit)
),

-- Series that give no denominator take the hospital's stays, and get a row even in a month whose total is zero.
out_of_candidates as (
    select distinct measure, indicator, column_name, level, unit, what from measured
    where cases is null and is_watched
),

filled as (
    select out_of_candidates.*, month, candidate_months.cases, total, squares
    from out_of_candidates
    inner join candidate_months using (indicator, unit)
    left join measured using (measure, indicator, column_name, level, unit, month)
    union all by name
    select * exclude (is_watched) from measured
    where cases > 0
)

select
    hash(measure, indicator, column_name, level, own.unit) as series_id,
    own.* replace (
        coalesce(own.total, 0)::double as total, coalesce(own.squares, 0)::double as squares, own.cases::double as cases
    ),
    coalesce(everywhere.total, 0)::double - coalesce(own.total, 0) as others_total,
    (everywhere.cases - own.cases)::double as others_cases
from filled as own
inner join filled as everywhere using (measure, indicator, column_name, level, month)
where everywhere.unit = ''
