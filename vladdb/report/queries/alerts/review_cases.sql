-- The cases of each active alert of one $kind, least expected first: for a worse alert the events at lowest risk, and
-- for a better one the cases at the highest risk that had none. A signal has the cases of its window, and an excess has
-- the events of its period. Each case has the variables that raise its odds most, by a fifth or more.
-- An indicator in $capped has only the events of a worse alert, and the first $most cases of a chart's better alerts.
with chosen as (
    select * from alerts
    where
        state = 'active' and not awaiting_data and kind = $kind
        and ($units::varchar[] is null or unit in (select unnest($units::varchar[])))
),

listed as (
    select
        alert_id,
        lead_alert_id,
        indicator,
        chosen.base_indicator as scored_by,
        unit,
        name,
        direction,
        case_number,
        episode_id,
        discharged,
        vlad.observed,
        vlad.expected
    from chosen
    inner join vlad using (indicator, unit)
    where case_number between from_case and to_case

    union all

    select
        alert_id,
        lead_alert_id,
        ranked.indicator,
        ranked.indicator as scored_by,
        chosen.unit,
        name,
        direction,
        null as case_number,
        episode_id,
        discharged,
        case_risks.observed,
        case_risks.expected
    from chosen
    inner join indicators as leading_indicator using (indicator)
    inner join indicators as ranked
        on
            (leading_indicator.event_name, leading_indicator.unit_type) = (ranked.event_name, ranked.unit_type)
            and (ranked.event_name = chosen.event_name or leading_indicator.outcome = ranked.outcome)
    inner join unit_effects as effects on ranked.indicator = effects.indicator and chosen.unit = effects.unit
    inner join case_risks on ranked.indicator = case_risks.indicator and chosen.unit = case_risks.unit
    where kind = 'excess' and is_ranked and comparable and discharged between effects.from_date and effects.to_date
    -- As in the ranking, an episode counts under the narrowest indicator.
    qualify
        row_number() over (partition by alert_id, episode_id order by ranked.cases, ranked.indicator) = 1
        and case_risks.observed = 1
),

cases as (
    select
        * exclude (direction, lead_alert_id)
        replace (observed::integer as observed, round(expected::double, 6) as expected),
        row_number() over (
            partition by lead_alert_id, indicator, unit, case_number is null
            order by (listed.expected - listed.observed) * if(direction = 'worse', 1, -1), case_number, episode_id
        ) as place
    from listed
    qualify
        indicator not in (select unnest($capped::varchar[]))
        or if(direction = 'worse', listed.observed::boolean, place <= $most)
),

scored as (
    select cases.*, model_id, risk_pattern, diagnosis_group
    from cases
    left join case_risks
        on cases.scored_by = case_risks.indicator and cases.episode_id = case_risks.episode_id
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
