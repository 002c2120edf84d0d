-- A stored model that this run would replace, though most of its records have left the extract. It could never be
-- fitted again.
-- Empty unless an indicator uses: baseline.
with stored as (
    select indicator, fitted_from, fitted_to, sum(cases) as stored_cases from stored_fits
    where closed
    group by all
),

refitted as (
    select indicator, fitted_from, fitted_to, sum(cases) as cases
    from fit_windows
    inner join fits using (indicator, model_id)
    anti join variations using (indicator)
    where purpose = 'score' and not is_supplied and (recalibrate or not is_published)
    group by all
    having not bool_or(reused)
)

select
    format(
        '{}: its stored model was fitted on {} to {}, but the extract begins on {}, so it cannot be fitted again. '
        || 'Restore those records, move the baseline, or build without --refit and with the definition as it was.',
        indicator, min(fitted_from), arg_min(fitted_to, fitted_from), covered_from
    ) as problem
from stored
inner join refitted using (indicator, fitted_from, fitted_to)
cross join extract_span
where covered_from > fitted_from + 31 and 2 * cases < stored_cases
group by indicator, covered_from
