-- One row per indicator of vladdb.toml: what it measures, over which dates, and why it has no results if it has none.
with totals as (
    select
        indicator,
        sum(cases)::bigint as cases,
        sum(events)::bigint as events,
        sum(if(in_baseline, cases, 0))::bigint as baseline_cases,
        sum(if(in_baseline, events, 0))::bigint as baseline_events
    from pattern_counts
    inner join slices using (indicator, slice_id)
    group by indicator
),

emptied as (
    select indicator, arg_min(rule, step) as by_rule
    from cohort_flow
    where remaining = 0
    group by indicator
),

renewed as (
    select indicator, ', renewed from ' || string_agg(applies_from, ' and ' order by applies_from) as since
    from baselines
    where is_renewal
    group by indicator
),

without_models as (
    select indicator, baseline_from, baseline_to from indicator_dates
    anti join scoring_models using (indicator)
),

-- The rule after which the baseline had no episodes left, or no events.
baseline_losses as (
    select
        indicator,
        arg_max(rule, rule_order) as last_rule,
        arg_max(rule, rule_order) filter (where observed) as last_event_rule
    from without_models
    inner join excluded_candidates using (indicator)
    inner join candidates using (case_key, indicator)
    inner join cohort_rules using (indicator, rule_order)
    inner join outcomes using (case_key, indicator)
    where discharged between baseline_from and baseline_to
    group by indicator
)

select
    indicator,
    coalesce(title, indicator) as title,
    outcome_kind,
    description as outcome,
    event_name,
    unit_type,
    monitored,
    baseline_from,
    baseline_to,
    rolling_months,
    monitor_from,
    monitor_to,
    provisional_from,
    reset,
    head_start,
    coalesce(cases, 0) as cases,
    coalesce(events, 0) as events,
    case
        when cases is null then format('The cohort is empty. The rule that emptied it: {}.', by_rule)
        when indicator in (select indicator from scoring_models) then null
        when rolling_months is not null and monitor_from > monitor_to
            then format('The extract has no month with {} months before it to fit a model on.', rolling_months)
        else format(
            'No model could be fitted: the baseline, {} to {}, has {}.',
            baseline_from,
            baseline_to,
            case
                when baseline_cases = 0
                    then coalesce('no cases. The rule that emptied it: ' || last_rule, 'no episodes. Check its dates')
                when baseline_events = 0
                    then
                        format('no {} in its {:,} cases', event_name, baseline_cases)
                        || coalesce('. The rule that excluded the last of them: ' || last_event_rule, '')
                when baseline_events = baseline_cases then 'no case without the outcome'
                else 'no later cases to score'
            end
        )
    end as problem,
    definition,
    compare,
    case
        when compare = 'own_past' then format('its own results of {} to {}', baseline_from, baseline_to)
        when is_supplied then 'the risks supplied with the data'
        when is_published and not recalibrate then 'a published model'
        when rolling_months is not null
            then format('all {}s'' results of the {} months before', replace(unit_type, '_', ' '), rolling_months)
        else format('all {}s'' results of {} to {}', replace(unit_type, '_', ' '), baseline_from, baseline_to)
    end || coalesce(since, '') as expected_from
from indicator_definitions
inner join outcome_descriptions using (indicator)
inner join unit_definitions using (indicator)
inner join monitor_definitions using (indicator)
inner join indicator_dates using (indicator)
inner join risk_definitions using (indicator)
left join totals using (indicator)
left join renewed using (indicator)
left join emptied using (indicator)
left join baseline_losses using (indicator)
