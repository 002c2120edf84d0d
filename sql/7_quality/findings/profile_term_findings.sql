-- Warnings about the terms of each fitted profile: those left out, rebased or without a finite estimate.
with categories as (
    select *
    from profile_categories
    semi join profile_fits using (indicator)
    where from_model > 1
),

collinear as (
    select indicator, string_agg(term, ', ' order by position) as terms
    from profile_terms
    semi join profile_fits using (indicator)
    anti join profile_coefficients using (indicator, term)
    group by indicator
),

separated as (
    select indicator, any_value(method) as method, string_agg(distinct term, ', ' order by term) as terms
    from profile_coefficients
    inner join profiles using (indicator)
    where separated
    group by indicator
),

left_out as (
    select
        indicator,
        variable,
        case
            when levels = 1 then format('every case has the level "{}"', reference)
            when not usable
                then format('its {:,} levels are past the limit of {}. Merge some of them', levels, max_levels)
            else 'it is already a term of the risk score'
        end as reason
    from categories
    anti join profile_terms using (indicator, from_model, variable)
)

select 'profile_dropped_term' as kind, indicator, format('The profile leaves out {}: {}.', variable, reason) as message
from left_out

union all

select
    'profile_dropped_term' as kind,
    indicator,
    format('The profile leaves out {}: collinear with the terms before.', terms) as message
from collinear

union all

select
    'profile_reference' as kind,
    indicator,
    format(
        'No case has {} = "{}", the profile''s reference, so it uses the commonest level, "{}". Check the spelling.',
        variable, asked_reference, reference
    ) as message
from categories
semi join profile_terms using (indicator, from_model, variable)
where reference <> asked_reference

union all

select
    'profile_context' as kind,
    indicator,
    format('The context term {} varies within units, so it has no POOR. Is it a patient term?', variable) as message
from categories
semi join profile_terms using (indicator, from_model, variable)
where from_model = 4 and depth is null

union all

select
    'profile_separation' as kind,
    indicator,
    format(
        'The profile has no finite estimate of {}, since some level has no events or only events. {} '
        || 'Merge rare levels, or lower risk_groups.',
        terms,
        if(method = 'mcmc', 'Every term was given a Normal(0, 5²) prior.', 'Those odds ratios are left empty.')
    ) as message
from separated
