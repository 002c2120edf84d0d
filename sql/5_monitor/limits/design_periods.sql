-- One row per charted indicator: the discharges whose case mix and volumes its limits are designed for. Those are
-- the baseline's, or the monitored period's if no case of the baseline is scored.
with first_models as (
    select indicator, model_id, fits.reused, corrected is true as corrected, from_format_1 is true as from_format_1
    from fit_windows
    inner join fits using (indicator, model_id)
    left join reusable_fits using (indicator, model_id)
    semi join applied_counts using (indicator, window_id)
    -- Of the models of diagnosis groups, the one that is always there stands for all.
    where purpose = 'score' and fits.method is not null and coalesce(diagnosis_group, 'other') = 'other'
    qualify applied_from = min(applied_from) over (partition by indicator)
),

scored as (
    select indicator, bool_or(in_baseline) as has_baseline_cases
    from unit_months
    group by indicator
),

chosen as (
    select
        indicator,
        model_id,
        reused,
        corrected,
        from_format_1,
        unit_type,
        coalesce(has_baseline_cases, false) as from_baseline,
        greatest(
            if(from_baseline, baseline_from, monitor_from), date_trunc('month', covered_from)::date
        ) as design_from,
        least(if(from_baseline, baseline_to, monitor_to), last_day(covered_to)) as design_to
    from first_models
    inner join indicator_dates using (indicator)
    inner join unit_definitions using (indicator)
    inner join monitor_definitions using (indicator)
    left join scored using (indicator)
    cross join extract_span
    where monitored
)

select * from chosen
