-- Gathers what is needed to choose each chart's signalling threshold h: its volume, its case mix, and the uncertainty
-- in its expected risks. These come from the baseline, so that later months do not move h. One row per chart that has
-- its own control limits. Each baseline also has a row with no chart, for a typical unit: one of median volume with the
-- indicator's case mix.
with medians as (
    -- The figures of each baseline over all its units.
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

designed_charts as (
    -- A `pattern` chart is unpublished. It runs the cases of chart `cases_of` against the unit's own baseline.
    select chart_id, cases_of, baseline_id, unit, chart_kind = 'pattern' as is_pattern, compare, head_start
    from charts
    -- `limits_of` is the id of the chart whose limits a chart uses, so this leaves out those that borrow another's.
    where chart_id = limits_of

    union all by name

    -- The row for a typical unit.
    select baseline_id, false as is_pattern, compare, head_start
    from monitor_definitions
    inner join baselines using (indicator)
),

described as (
    select
        designed_charts.*,
        medians.* exclude (baseline_id),
        volumes.unit is not null as has_volume,
        volumes.cases_per_month as unit_volume,
        group_sizes.chart_id is not null as is_group,
        group_sizes.cases is not null as in_baseline,
        -- Take the diagnosis group's figures if it is a group's chart, or else the unit's, or else the typical unit's.
        coalesce(group_sizes.cases_per_month, volumes.cases_per_month, median_volume) as designed_per_month,
        coalesce(group_sizes.mean_risk, volumes.mean_risk, usual_risk) as modelled_risk,
        coalesce(group_sizes.mean_variance, volumes.mean_variance, usual_variance) as modelled_variance,
        coalesce(odds_factor, 1) as odds_factor,
        coalesce(baseline_error, median_error, 0) as lasting_error
    from designed_charts
    inner join medians using (baseline_id)
    inner join case_mixes using (baseline_id)
    left join chart_baseline_effects using (chart_id)
    left join group_sizes on cases_of = group_sizes.chart_id
    left join volumes on designed_charts.baseline_id = volumes.baseline_id and designed_charts.unit = volumes.unit
)

select
    described.* exclude (median_volume, median_error, all_volume, is_adjusted, unit_volume, lasting_error),
    -- Cases that all had this risk would give events with the same mean and variance as the real case mix.
    greatest(1 - modelled_variance / nullif(modelled_risk, 0), 1e-12) as single_risk,
    -- `odds_factor` is the unit's baseline effect as an odds ratio, or 1 on a chart against all units.
    single_risk * odds_factor / (1 + single_risk * (odds_factor - 1)) as design_risk,
    modelled_risk / single_risk * design_risk as design_mean_risk,
    -- The variance of a month's events: the sum of risk × (1 - risk) over its cases.
    designed_per_month * design_mean_risk * (1 - design_risk) as design_information,
    -- A chart against the unit's own baseline (`own_past`) has more sources of error. The first is the variance of the
    -- lasting error in its log odds. The next two are the overdispersion: variation between quarters beyond chance.
    if(compare = 'own_past', lasting_error, 0) as baseline_error,
    if(compare = 'own_past', additive, 0) as additive_variance,
    if(compare = 'own_past', coalesce(multiplicative, 1), 1) as variance_factor,
    -- Period effects are estimated from the other units, which adds noise: this unit's volume over theirs, up to 1.
    if(compare = 'own_past' and is_adjusted, unit_volume / greatest(all_volume - unit_volume, unit_volume), 0)
        as adjustment_noise
from described
