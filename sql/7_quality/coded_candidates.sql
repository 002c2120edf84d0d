-- The secondary diagnoses of the episodes that are candidates of any indicator, by hospital and month. Depth is
-- compared on these, where hospitals' patients are alike.
select
    hospital,
    date_trunc('month', discharged)::date as month,
    count(*) as episodes,
    sum(secondary_codes) as codes,
    sum(secondary_codes * secondary_codes) as squares
from candidates
where case_key in (
    select min(case_key) from candidates
    group by episode_key
)
group by all
