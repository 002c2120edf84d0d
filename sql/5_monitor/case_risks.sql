-- One row per scored case, the baseline's included: its risk, and the model and the pattern of terms that gave it.
with own_odds as (
    select baseline_id, unit, exp(past_log_odds) as factor
    from unit_pasts
    inner join monitor_definitions using (indicator)
    where compare = 'own_past'
)

select
    indicator,
    episode_id,
    unit,
    shifted_cases.discharged,
    diagnosis_group,
    model_id,
    risk_pattern,
    observed,
    expected,
    case when is_monitored then factor * shared_odds end as own_past_odds_ratio
from shifted_cases
inner join episodes using (episode_key)
anti join variations using (indicator)
left join own_odds using (baseline_id, unit)
