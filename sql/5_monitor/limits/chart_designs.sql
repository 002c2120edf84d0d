-- One row per chart that has its own control limits, with the volume, case mix and uncertainty that they are designed
-- for. All come from the baseline, so later months never move the threshold h. A row with no chart describes a unit of
-- median volume with the indicator's case mix, and a unit with no baseline cases takes those too.
-- `design_information` is a month's sum of E(1 - E), where E is a case's expected risk. The last four columns apply
-- where a unit is compared with its own baseline: the variance of the lasting error in its log odds, the additive and
-- multiplicative overdispersion, and the relative variance that estimating period effects from other units adds.
with medians as (
    select
        baseline_id,
        volumes.indicator as base_indicator,
        median(cases_per_month) as median_volume,
        median(baseline_error + adjustment_error) as median_error,
        sum(cases_per_month order by unit) filter (where has_usable_baseline) as all_volume,
        -- Period effects, the changes that all units share, need five units with a usable baseline.
        count_if(has_usable_baseline) >= 5 as is_adjusted,
        any_value(multiplicative) as multiplicative,
        any_value(additive) as additive,
        any_value(mean) as mean,
        any_value(variance) as variance
    from volumes
    left join unit_baseline_effects using (baseline_id, unit)
    group by all
),

case_mixes as (
    select
        baseline_id,
        sum(cases * risk order by risk) / sum(cases) as usual_risk,
        sum(cases * risk * (1 - risk) order by risk) / sum(cases) as usual_variance
    from case_mix
    group by baseline_id
),

listed as (
    -- A `pattern` chart is unpublished. It runs the cases of chart `cases_of` against the unit's own baseline.
    select chart_id, cases_of, baseline_id, unit, chart_kind = 'pattern' as is_pattern, compare, head_start
    from charts
    -- The other charts borrow the limits of the chart `limits_of`.
    where chart_id = limits_of

    union all by name

    select baseline_id, false as is_pattern, compare, head_start
    from monitor_definitions
    inner join baselines using (indicator)
),

described as (
    select
        listed.*,
        medians.* exclude (baseline_id),
        volumes.unit is not null as has_volume,
        volumes.cases_per_month as unit_volume,
        group_sizes.chart_id is not null as is_group,
        group_sizes.cases is not null as in_baseline,
        coalesce(group_sizes.cases_per_month, volumes.cases_per_month, median_volume) as designed_per_month,
        coalesce(group_sizes.mean_risk, volumes.mean_risk, usual_risk) as modelled_risk,
        coalesce(group_sizes.mean_variance, volumes.mean_variance, usual_variance) as modelled_variance,
        coalesce(odds_factor, 1) as odds_factor,
        coalesce(baseline_error, median_error, 0) as lasting_error
    from listed
    inner join medians using (baseline_id)
    inner join case_mixes using (baseline_id)
    left join chart_baseline_effects using (chart_id)
    left join group_sizes on cases_of = group_sizes.chart_id
    left join volumes on listed.baseline_id = volumes.baseline_id and listed.unit = volumes.unit
)

select
    described.* exclude (median_volume, median_error, all_volume, is_adjusted, unit_volume, lasting_error),
    -- Cases that all had this risk would give events with the same mean and variance as the real case mix.
    greatest(1 - modelled_variance / nullif(modelled_risk, 0), 1e-12) as single_risk,
    -- `odds_factor` is the unit's baseline effect as an odds ratio, or 1 on a chart against all units.
    single_risk * odds_factor / (1 + single_risk * (odds_factor - 1)) as design_risk,
    modelled_risk / single_risk * design_risk as design_mean_risk,
    designed_per_month * design_mean_risk * (1 - design_risk) as design_information,
    if(compare = 'own_past', lasting_error, 0) as baseline_error,
    if(compare = 'own_past', additive, 0) as additive_variance,
    if(compare = 'own_past', coalesce(multiplicative, 1), 1) as variance_factor,
    if(compare = 'own_past' and is_adjusted, unit_volume / greatest(all_volume - unit_volume, unit_volume), 0)
        as adjustment_noise
from described
