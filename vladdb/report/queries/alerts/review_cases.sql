-- The cases of each active alert's window, least expected first: for a worse alert the events at the lowest risk,
-- for a better one the cases at the highest risk that had none. Each has the variables that raise its odds most, by a
-- fifth or more. An indicator in $capped has only the first $most, but a unit's own file has every
-- event of a worse alert.
with cases as (
    select
        alert_id,
        indicator,
        unit,
        name,
        case_number,
        episode_id,
        discharged,
        vlad.observed::integer as observed,
        round(vlad.expected::double, 6) as expected,
        row_number() over (
            partition by alert_id
            order by (vlad.expected - vlad.observed) * if(direction = 'worse', 1, -1), case_number
        ) as place
    from alerts
    inner join vlad using (indicator, unit)
    where
        state = 'active'
        and not awaiting_data
        and case_number between from_case and to_case
        and ($units::varchar[] is null or unit in (select unnest($units::varchar[])))
    qualify
        place <= $most
        or indicator not in (select unnest($capped::varchar[]))
        or ($units::varchar[] is not null and direction = 'worse' and vlad.observed::boolean)
),

scored as (
    select cases.*, case_risks.indicator as scored_by, model_id, risk_pattern, diagnosis_group
    from cases
    left join case_risks
        on split_part(cases.indicator, '/', 1) = case_risks.indicator and cases.episode_id = case_risks.episode_id
),

patterns as (
    select distinct scored_by as indicator, model_id, risk_pattern from scored
),

variables as (
    select
        indicator as scored_by,
        model_id,
        risk_pattern,
        arg_min(term, length(term)) as term,
        arg_min(value, length(term)) as value,
        exp(least(sum(centred_estimate * centred_value order by term), 700)) as odds_ratio
    from patterns
    inner join risk_patterns using (indicator, risk_pattern)
    inner join model_terms using (indicator, model_id, term)
    group by indicator, model_id, risk_pattern, variable
),

strongest as (
    select
        scored_by,
        model_id,
        risk_pattern,
        list_slice(list(struct_pack(term, value, odds_ratio) order by odds_ratio desc, term asc), 1, 3) as risk_factors
    from variables
    where odds_ratio >= 1.2
    group by all
)

select scored.* exclude (place, scored_by, model_id, risk_pattern), risk_factors
from scored
left join strongest using (scored_by, model_id, risk_pattern)
order by alert_id, place
