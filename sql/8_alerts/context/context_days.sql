-- One row per indicator with an alert, unit, day and principal code, with the totals that alert_context compares.
-- Transfers and short stays count excluded episodes too, because leaving the cohort is how they distort a chart. Units
-- with no alert are pooled under an empty unit. On a day that begins or ends a window, each episode has its own row.
with alerted as (
    select distinct indicator as chart, unit from found_alerts
),

end_days as (
    select distinct indicator as chart, unit, unnest([from_date, to_date]) as discharged, true as is_end_day
    from window_ends
),

measured as (
    select
        indicator,
        candidates.episode_id,
        grouped_codes.diagnosis_group as code_group,
        candidates.unit,
        candidates.discharged,
        -- Among all diagnoses, a single code says little.
        if(grouped_codes.diagnosis_group is null, principal_code, null) as whole_code,
        principal_code,
        candidates.transfer_out::integer as transferred,
        (candidates.discharged - admitted <= 1)::integer as short_stay,
        exact_expected,
        case when exact_expected is not null then coding_depth end as codes,
        case when exact_expected is not null then age end as age,
        case when pattern_scores.diagnosis_group is not null then is_palliative::integer end as palliative,
        case when pattern_scores.diagnosis_group is not null then starts_with(principal_code, 'R')::integer end
            as symptom
    -- Candidates are the stays with the indicator's diagnosis, before any exclusion.
    from candidates
    left join case_patterns using (case_key)
    left join pattern_scores using (indicator, slice_id, pattern_id)
    left join grouped_codes using (indicator, principal_code)
),

on_charts as (
    select
        charts.indicator as chart,
        measured.* replace (if(own_group is null, whole_code, principal_code) as principal_code)
    from measured
    inner join alerted_groups as charts
        on measured.indicator = base_indicator and measured.code_group is not distinct from charts.code_group
)

select
    chart as indicator,
    alerted.unit,
    on_charts.discharged,
    if(is_end_day, episode_id, '') as episode_id,
    principal_code,
    count(exact_expected)::integer as cases,
    sum(codes)::integer as codes,
    sum(codes * codes)::bigint as codes_squared,
    sum(exact_expected) as risk,
    sum((exact_expected::double ^ 2)::decimal(18, 9)) as risk_squared,
    count(age)::integer as with_age,
    sum(age)::integer as years,
    sum(age * age)::bigint as years_squared,
    count(transferred)::integer as with_transfer,
    sum(transferred)::integer as transfers,
    count(short_stay)::integer as with_stay,
    sum(short_stay)::integer as short_stays,
    count(palliative)::integer as in_groups,
    sum(palliative)::integer as palliative,
    sum(symptom)::integer as symptoms
from on_charts
left join alerted using (chart, unit)
left join end_days using (chart, unit, discharged)
group by all
