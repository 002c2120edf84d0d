-- Warnings about the models that score cases. One that holds for many models is given once. Among the
-- models of diagnosis groups a level with no cases is ordinary, and is left to models.dropped_terms.
with single_models as (
    select indicator, model_id from models
    where diagnosis_group is null
),

notes as (
    select
        'firth' as kind,
        indicator,
        model_id,
        'A term separates events from non-events, so the fit used Firth''s penalty.' as note
    from models
    where method = 'firth'

    union all

    select
        'sparse_group' as kind,
        indicator,
        model_id,
        'The diagnosis group had no events, or no others, so all its cases get one risk.' as note
    from models
    where method = 'pooled_rate' and cases > 0

    union all

    select 'dropped_term' as kind, indicator, model_id, format('{} is {}, and was left out.', term, status) as note
    from fitted_terms
    semi join single_models using (indicator, model_id)
    where status in ('constant', 'collinear')

    union all

    select
        'absent_reference' as kind,
        indicator,
        model_id,
        format('No case has the reference level {}={}, so {} is the reference.', variable, reference, term) as note
    from fitted_terms
    semi join single_models using (indicator, model_id)
    inner join risk_variables using (indicator)
    where
        status in ('reference', 'constant') and starts_with(term, variable || '=')
        and term <> variable || '=' || reference

    union all

    select
        'large_odds_ratio' as kind,
        indicator,
        model_id,
        format(
            '{} raises the odds more than tenfold. It is probably coded as part of the outcome itself, so allowing '
            || 'for it may hide poor care.',
            term
        ) as note
    from coefficients
    inner join risk_variables using (indicator)
    where term = variable and risk_variables.kind = 'comorbidity' and odds_ratio > 10

    union all

    select
        'few_events' as kind,
        indicator,
        model_id,
        'There are fewer than five events per term, so the risks are imprecise.' as note
    from models
    inner join coefficients using (indicator, model_id)
    where method in ('maximum_likelihood', 'firth')
    group by indicator, model_id, cases, events
    having least(events, cases - events) < 5 * count(*)

    union all

    select
        'model_corrected' as kind,
        indicator,
        model_id,
        'The risk model of an earlier release expected too many events, which made every unit look better. It has been '
        || 'corrected, so charts and alerts may have moved.' as note
    from fits
    where corrected

    union all

    select
        'baseline_changed' as kind,
        indicator,
        model_id,
        'The data that the stored model was fitted on has changed since. The model is kept; --refit replaces it.'
            as note
    from fits
    semi join models using (indicator, model_id)
    where data_changed and method <> 'published'
)

select
    kind,
    indicator,
    null::varchar as unit,
    null::bigint as affected,
    case
        when min(model_id) = 'baseline' then note
        when count(*) = 1 then format('Model {}: {}', min(model_id), note)
        else format('{} models from {} to {}: {}', count(*), min(model_id), max(model_id), note)
    end as message
from notes
group by kind, indicator, note
