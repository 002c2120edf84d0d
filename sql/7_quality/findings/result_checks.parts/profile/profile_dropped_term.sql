-- One note per term that a multilevel profile leaves out: it has one level or too many, is already in the risk score,
-- or is collinear.
-- Empty unless an indicator uses: profile.
with collinear as (
    -- A profile is a series of multilevel logistic models. A term that got no coefficient in them was collinear.
    select indicator, string_agg(term, ', ' order by position) as terms
    from profile_terms
    semi join profile_fits using (indicator)
    anti join profile_coefficients using (indicator, term)
    group by indicator
),

-- The category variables that never became terms, with the reason.
left_out as (
    select
        indicator,
        variable,
        case
            when levels = 1 then format('every case has the level "{}"', reference)
            when not usable
                then format('its {:,} levels are over the limit of {}. Merge some of them', levels, max_levels)
            else 'it is already a term of the risk score'
        end as reason
    from profile_categories
    semi join profile_fits using (indicator)
    anti join profile_terms using (indicator, from_model, variable)
    -- Model 1 has only the risk score. The variables that the analyst chose enter from model 2 onwards.
    where from_model > 1
)

select indicator, format('The profile leaves out {}: {}.', variable, reason) as note
from left_out

union all by name

select indicator, format('The profile leaves out {}: collinear with the terms before.', terms) as note
from collinear
