-- One row per indicator and sensitivity check that can change its expected events. Each check answers an objection that
-- a hospital may raise to being compared with the others.
with with_groups as (
    select indicator from risk_definitions
    -- `min_group_events` is set only for indicators with diagnosis groups.
    where min_group_events is not null
),

objections as (
    -- "Your model is old, and we code this diagnosis differently now."
    select indicator, 'current_rates' as check_name from with_groups

    union all

    -- "We are a specialist centre."
    select indicator, 'similar_hospitals' as check_name from with_groups

    union all

    -- "We record emergencies, transfers or comorbidities differently."
    select distinct indicator, 'basic_model' as check_name from risk_variables
    where kind in ('comorbidity', 'index', 'flag', 'category') and variable <> 'sex'

    union all

    -- "Others transfer their sickest patients", who then count as survivors although they may die elsewhere.
    select indicator, 'without_transfers' as check_name
    from cohort_definitions
    inner join outcome_definitions using (indicator)
    where
        -- This matters only if the outcome ends with the stay, and the cohort does not already exclude transfers.
        (outcome.kind = 'in_hospital_death' or outcome.last_stay_only)
        and not list_has_any(cohort['exclude'], ['transfer_in', 'transfer_out'])
)

select * from objections
-- Leave out the copies of an indicator that change one rule for a sensitivity analysis.
anti join variations using (indicator)
