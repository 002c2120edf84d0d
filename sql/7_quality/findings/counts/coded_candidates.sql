-- The secondary diagnoses of the episodes that are candidates of any indicator, by hospital and month. Depth is
-- compared on these, where hospitals' patients are alike. The largest indicator may take the whole extract, so repeats
-- are sought only among the episodes of the others.
with largest as (
    select indicator from defined_indicators
    order by cases desc, indicator asc
    limit 1
),

others as (
    select distinct episode_key, hospital, discharged, coding_depth
    from candidates
    anti join largest using (indicator)
),

coded as (
    select * from others

    union all

    select episode_key, hospital, discharged, coding_depth
    from candidates
    semi join largest using (indicator)
    anti join others using (episode_key)
)

select
    hospital,
    date_trunc('month', discharged)::date as month,
    count(*) as episodes,
    sum(coding_depth) as codes,
    sum(coding_depth * coding_depth) as squares
from coded
group by all
