-- One row per scored case, the baseline's included: its risk, and the model and the pattern of terms that gave it.
with own_odds as (
    select baseline_id, unit, exp(past_log_odds) as factor
    from unit_baseline_effects
    inner join monitor_definitions using (indicator)
    where compare = 'own_past'
),

-- The funnel recalibrates each band of like risks as a whole, so each case takes its share of its band's.
recalibrated as (
    select
        indicator,
        unit,
        risk_band,
        from_date,
        to_date,
        exp(levelled_by) / (1 - risk + risk * exp(levelled_by)) as recalibration
    from compared_counts
    inner join compared_units using (indicator, unit)
    where is_own
)

select
    indicator,
    episode_id,
    unit,
    period_adjusted_risks.discharged,
    diagnosis_group,
    model_id,
    risk_pattern,
    observed,
    expected,
    case when is_monitored then factor * shared_odds end as own_past_odds_ratio,
    hospital,
    case
        when period_adjusted_risks.discharged between from_date and to_date and recalibration is not null
            then least(expected * recalibration, 1)
    end as compared_expected
from period_adjusted_risks
inner join episodes using (episode_key)
left join own_odds using (baseline_id, unit)
left join recalibrated using (indicator, unit, risk_band)
