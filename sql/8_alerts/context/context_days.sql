-- Adds up the daily totals from which alert_context compares an alert's cases with earlier cases and with other units.
-- There is one row per indicator with an alert, unit, day of discharge and principal diagnosis code. Units with no
-- alert are pooled under an empty unit. An alert can begin or end within a day, so such days have a row per episode.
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
        grouped_codes.diagnosis_group as code_group, -- The group that the episode's principal code belongs to.
        candidates.unit,
        candidates.discharged,
        -- An indicator that is divided into diagnosis groups has too many codes for one to say much. So the code that
        -- its whole chart uses is left empty.
        if(grouped_codes.diagnosis_group is null, principal_code, null) as whole_code,
        principal_code,
        -- Transfers and short stays count excluded episodes too, because being excluded is how they distort a chart.
        candidates.transfer_out::integer as transferred,
        (candidates.discharged - admitted <= 1)::integer as short_stay,
        -- This modelled risk is empty for an excluded episode. `coding_depth` is the number of secondary diagnoses.
        exact_expected,
        case when exact_expected is not null then coding_depth end as codes,
        case when exact_expected is not null then age end as age,
        -- These two apply only to indicators with diagnosis groups. ICD-10 codes that begin with R are symptoms.
        case when pattern_scores.diagnosis_group is not null then is_palliative::integer end as palliative,
        case when pattern_scores.diagnosis_group is not null then starts_with(principal_code, 'R')::integer end
            as symptom
    -- Candidates are the stays with the indicator's diagnosis, before any exclusion.
    from candidates
    left join case_patterns using (case_key)
    left join pattern_scores using (indicator, slice_id, pattern_id)
    left join grouped_codes using (indicator, principal_code)
),

-- Give each episode to every alerted chart that includes it: its indicator's, and its diagnosis group's. The table
-- alerted_groups has a row for each alerted chart and diagnosis group that it covers (`code_group`). `own_group` is
-- empty for the chart of a whole indicator, which covers every group.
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
