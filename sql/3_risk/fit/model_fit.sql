-- One row per period, under the models that score it and under a model refitted on it.
with curves as (
    select distinct indicator, period, refitted, curve from risk_counts
),

year_effects as (
    select indicator, split_part(term, '=', 2) as period, odds_ratio, odds_ratio_lower, odds_ratio_upper
    from odds_ratios
    where model_id = 'years' and term like ':period=%'
)

select
    indicator,
    period,
    refitted,
    period_from,
    period_to,
    cases,
    events,
    expected,
    areas.* exclude (indicator, curve),
    hl_statistic,
    hl_df,
    hl_p,
    calibration_intercept,
    calibration_slope,
    year_effects.* exclude (indicator, period)
from hosmer_lemeshow
inner join periods using (indicator, period)
inner join curves using (indicator, period, refitted)
inner join calibration_tests using (indicator, period, refitted)
left join areas using (indicator, curve)
left join year_effects using (indicator, period)
order by indicator, period not like 'baseline', period not like 'year%', period_from, period, refitted
