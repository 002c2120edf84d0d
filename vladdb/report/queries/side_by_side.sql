-- Each unit's results in each indicator, worse before better.
with ranks as (
    select indicator, unit_type, unit, rank, band, count(*) over (partition by indicator, unit_type) as ranked
    from league_table
    semi join profile_models on league_table.indicator = profile_models.indicator and model = 3 and converged
)

select
    indicator,
    unit,
    funnel.cases,
    funnel.observed,
    funnel.expected,
    funnel.ratio,
    funnel.band as funnel_band,
    funnel.from_date,
    funnel.to_date,
    funnel.compared_with,
    funnel.comparable,
    ranks.rank as league_rank,
    ranks.ranked,
    ranks.band as league_band
from units
left join unit_status using (indicator, unit)
left join unit_effects using (indicator, unit)
left join funnel using (indicator, unit)
left join ranks using (indicator, unit_type, unit)
where coalesce(status, funnel.band, ranks.band) is not null and units.chart_group is null
order by
    parent_unit is not null asc,
    case status when 'worse' then 1 when 'better' then 3 else 2 end asc,
    excess desc,
    funnel.observed - funnel.expected desc,
    ranks.rank desc,
    indicator asc,
    unit asc
