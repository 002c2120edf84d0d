-- The quantile group of each risk score (depth 0), and the tertile of each volume among the units of a depth. Cuts are
-- made over cases, and a value equal to a cut falls in the lower group.
with amounts as (
    select indicator, 0 as depth, risk_groups as wanted, risk as amount, count(*) as cases
    from profile_risk_scores
    inner join profiles using (indicator)
    where risk_groups > 0
    group by all

    union all

    select indicator, depth, 3 as wanted, profile_units.cases as amount, sum(profile_units.cases) as cases
    from profile_units
    group by all
),

cut as (
    select *, wanted * (sum(cases) over (whole order by amount) - cases) // sum(cases) over whole as cuts_below
    from amounts
    window whole as (partition by indicator, depth)
)

select
    indicator,
    depth,
    amount,
    (dense_rank() over (partition by indicator, depth order by cuts_below))::varchar as level
from cut
