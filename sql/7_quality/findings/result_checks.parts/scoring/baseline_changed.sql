-- One finding per baseline whose records have changed since its stored risk model was fitted, so that the model no
-- longer matches them. It is only a note for the analyst unless the cases or events have changed by 1%.
-- Empty unless an indicator uses: baseline.
with changed as (
    select indicator, fitted_from, fitted_to, sum(fits.cases) as fitted_cases, sum(fits.events) as fitted_events
    from fit_windows
    inner join fits using (indicator, model_id)
    -- Keep the models that give cases their risks, and were fitted here rather than taken from a publication.
    where purpose = 'score' and method <> 'published'
    group by all
    having bool_or(data_changed)
),

-- The cases and events that the extract now has for the same dates. `slice_from` is the first day that a count covers.
compared as (
    select changed.*, coalesce(sum(cases), 0) as cases, coalesce(sum(events), 0) as events
    from changed
    left join pattern_counts
        on changed.indicator = pattern_counts.indicator and slice_from between fitted_from and fitted_to
    group by all
),

messages as (
    select
        compared.indicator,
        fitted_to::varchar as subject,
        -- `is_kept` marks a baseline whose records have left the extract.
        coalesce(is_kept, compared.cases = 0) as have_left,
        not have_left
        and (
            100 * abs(compared.cases - compared.fitted_cases) >= compared.fitted_cases
            or 100 * abs(compared.events - compared.fitted_events) >= compared.fitted_events
        ) as is_large,
        format(
            'The records of {} to {} have changed since they were used to estimate patients'' risks. They now have '
            || '{:,} {} in {:,} cases, and had {:,} in {:,}. The risks have not been estimated again. {}',
            strftime(fitted_from, '%-d %B %Y'), strftime(fitted_to, '%-d %B %Y'),
            compared.events::bigint, event_name, compared.cases::bigint,
            compared.fitted_events::bigint, compared.fitted_cases::bigint,
            if(
                have_left,
                'Some of the records are no longer supplied, so the results for that period are kept as they were.',
                'The results for that period come from the records as they are now.'
            )
        ) as words
    from compared
    inner join outcome_descriptions using (indicator)
    left join baselines on compared.indicator = baselines.indicator and fitted_to = baseline_to
    left join design_periods using (baseline_id)
)

select
    indicator,
    subject,
    case when is_large then words end as message,
    case when not is_large then words end as note,
    case when not have_left then '`vladdb build --refit` fits it again.' end as advice
from messages
