-- Each unit's mean expected risk, beside that of the other comparable units that it is compared with. Its `case_mix` is
-- sicker or healthier only if the two differ by a tenth or more, and by three standard errors. It is unknown
-- where few secondary diagnoses are recorded.
with squares as (
    select indicator, unit, sum(compared_expected ^ 2) as squares from case_risks
    group by all
),

thinly_coded as (
    select unit from data_quality
    where kind in ('low_coding', 'coding_fell')
),

totals as (
    select
        indicator,
        peer_group,
        grouping(peer_group) = 1 as is_all,
        sum(cases) as cases,
        sum(expected) as expected,
        sum(squares) / sum(cases) - (sum(expected) / sum(cases)) ^ 2 as variance
    from funnel
    inner join squares using (indicator, unit)
    where comparable
    group by indicator, rollup (peer_group)
)

select
    funnel.indicator,
    funnel.unit,
    totals.cases - if(comparable, funnel.cases, 0) as cases_elsewhere,
    funnel.expected / funnel.cases as expected_rate,
    (totals.expected - if(comparable, funnel.expected, 0)) / cases_elsewhere as expected_rate_elsewhere,
    case
        when funnel.unit in (select unit from thinly_coded) then 'unknown'
        when
            abs(expected_rate - expected_rate_elsewhere) > greatest(
                0.1 * expected_rate_elsewhere,
                3 * sqrt(greatest(variance, 0) * (1 / funnel.cases + 1 / cases_elsewhere))
            )
            then if(expected_rate > expected_rate_elsewhere, 'sicker', 'healthier')
    end as case_mix
from funnel
inner join totals on funnel.indicator = totals.indicator
where if(funnel.peer_group is null, is_all, funnel.peer_group = totals.peer_group) and cases_elsewhere > 0
