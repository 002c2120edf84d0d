-- Decides which records each baseline's control limits and unit effects are based on. One row per baseline of a charted
-- indicator. The period runs from `design_from` to `design_to`. It is the baseline itself, or the monitored period if
-- the baseline has no cases (`from_baseline` is false), cut to the months that the extract covers.
with first_models as (
    -- The first risk model that each baseline's charts use, and whether it was `reused` from an earlier run.
    select
        baseline_id,
        -- With a model for each diagnosis group, that of `other` identifies the set, because it always exists.
        any_value(model_id) filter (where coalesce(diagnosis_group, 'other') = 'other') as model_id,
        bool_or(fits.reused) as reused,
        bool_or(data_changed) as data_changed,
        sum(fits.cases) as fitted_cases,
        sum(fits.events) as fitted_events
    from fit_windows
    inner join fits using (indicator, model_id)
    inner join baselines
        on fit_windows.indicator = baselines.indicator and applied_from between applies_from and applies_to
    where
        -- Keep the models that give charted cases their risks, and not those that are only refitted for validation.
        purpose = 'score' and (fit_windows.indicator, window_id) in (select (indicator, window_id) from applied_counts)
    group by baseline_id, applied_from
    qualify applied_from = min(applied_from) over (partition by baseline_id)
),

-- The baseline's cases and events that are in the extract now.
present as (
    select baseline_id, sum(cases) as present_cases, sum(events) as present_events
    from baselines
    -- pattern_counts has cases and events by slice of time, and `slice_from` is a slice's first day.
    inner join pattern_counts using (indicator)
    where slice_from between baseline_from and baseline_to
    group by baseline_id
)

select
    baseline_id,
    indicator,
    model_id,
    unit_type,
    reused,
    data_changed,
    fitted_cases,
    fitted_events,
    coalesce(present_cases, 0) as cases,
    coalesce(present_events, 0) as events,
    present_cases is not null as from_baseline,
    -- Units' effects and volumes are normally recalculated in every run, so that corrections reach them. The stored
    -- ones are kept only once the baseline's records have left the extract. That is assumed if the extract has fewer
    -- cases than the model was fitted on, and either begins after the baseline does or has under half of them.
    reused
    and cases < fitted_cases
    and (date_trunc('month', covered_from) > baselines.baseline_from or 2 * cases < fitted_cases) as is_kept,
    greatest(
        if(from_baseline, baselines.baseline_from, greatest(monitor_from, applies_from)),
        date_trunc('month', covered_from)::date
    ) as design_from,
    least(if(from_baseline, baselines.baseline_to, least(monitor_to, applies_to)), last_day(covered_to)) as design_to
from first_models
inner join baselines using (baseline_id)
inner join indicator_dates using (indicator)
inner join unit_definitions using (indicator)
inner join monitor_definitions using (indicator)
left join present using (baseline_id)
cross join extract_span
where monitored
