-- One row per indicator and case with a risk, the baseline's included, so that analysts can add up any set of cases.
-- `expected` is its risk under the risk model. `compared_expected` is that risk recalibrated as in the funnel plot,
-- where all comparable units' expected events add up to their observed events in the comparison period.
with own_odds as (
    select baseline_id, unit, exp(baseline_log_odds) as factor
    from unit_baseline_effects
    inner join monitor_definitions using (indicator)
    where compare = 'own_past'
),

-- The funnel recalibrates each band of similar risks as a whole, by adding `added_log_odds` to it. Each case's
-- risk is multiplied by the same factor as its band's, so that cases add up to the funnel's expected events.
recalibrated as (
    select
        indicator,
        unit,
        risk_band,
        from_date,
        to_date,
        exp(added_log_odds) / (1 - risk + risk * exp(added_log_odds)) as recalibration
    from compared_counts
    inner join compared_units using (indicator, unit)
    -- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
    where is_own
)

select
    indicator,
    episode_id,
    unit,
    discharged,
    diagnosis_group,
    model_id,
    risk_pattern,
    observed,
    expected,
    -- A chart against the unit's own baseline (`own_past`) multiplies the odds by this: `factor` for how the unit did
    -- in the baseline, times `shared_odds` for how the other units have changed since.
    case when is_monitored then factor * shared_odds end as own_past_odds_ratio,
    hospital,
    case
        when discharged between from_date and to_date and recalibration is not null
            then least(expected * recalibration, 1)
    end as compared_expected
from period_adjusted_risks
left join own_odds using (baseline_id, unit)
left join recalibrated using (indicator, unit, risk_band)
