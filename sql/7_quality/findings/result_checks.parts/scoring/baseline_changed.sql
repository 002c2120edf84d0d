-- The data that a stored model was fitted on has changed. It is a note unless its cases or events have moved by 1%.
-- Needs: baseline.
with changed as (
    select indicator, fitted_from, fitted_to, sum(fits.cases) as fitted_cases, sum(fits.events) as fitted_events
    from fit_windows
    inner join fits using (indicator, model_id)
    where purpose = 'score' and method <> 'published'
    group by all
    having bool_or(data_changed)
),

compared as (
    select changed.*, coalesce(sum(cases), 0) as cases, coalesce(sum(events), 0) as events
    from changed
    left join pattern_counts
        on changed.indicator = pattern_counts.indicator and slice_from between fitted_from and fitted_to
    group by all
),

worded as (
    select
        compared.indicator,
        fitted_to::varchar as subject,
        coalesce(is_kept, compared.cases = 0) as have_left,
        not have_left
        and (
            100 * abs(compared.cases - compared.fitted_cases) >= compared.fitted_cases
            or 100 * abs(compared.events - compared.fitted_events) >= compared.fitted_events
        ) as is_large,
        format(
            'The records of {} to {} have changed since the model was fitted on them: {:,} events in {:,} cases, where '
            || 'there were {:,} in {:,}. The model is kept. {}',
            fitted_from, fitted_to, compared.events::bigint, compared.cases::bigint,
            compared.fitted_events::bigint, compared.fitted_cases::bigint,
            if(
                have_left,
                'So is each unit''s past, as some have left the extract.',
                'Each unit''s past is worked out from the records as they are now.'
            )
        ) as words
    from compared
    left join baselines on compared.indicator = baselines.indicator and fitted_to = baseline_to
    left join design_periods using (baseline_id)
)

select
    indicator,
    subject,
    case when is_large then words end as message,
    case when not is_large then words end as note,
    case when not have_left then '`vladdb build --refit` fits it again.' end as advice
from worded
