-- The cohort rules that each candidate fails, by their codes in cohort_rules. A rule that the indicator lacks
-- compares with null, or has no row there. A stay is the difference between two calendar dates.
with judged as (
    select
        case_key,
        indicator,
        case
            when
                not (
                    discharged between spans.baseline_from and spans.baseline_to
                    or discharged between if(rolling_months is null, spans.monitor_from, spans.baseline_to)
                    and spans.monitor_to
                )
                then 'period'
            when age is null and (min_age is not null or indicator in (select indicator from age_bands))
                then 'empty age'
            when age not between min_age and max_age then 'age'
            when
                admitted is null
                and (
                    coalesce(min_stay, min_stay_if_survived, first_in_years, look_back_years) is not null
                    or outcome_from = 'admission'
                    or outcome_kind in ('readmission', 'long_stay')
                )
                then 'empty admitted'
            when discharged - admitted not between min_stay and max_stay then 'stay'
            when
                died is null
                and (
                    outcome_kind in ('in_hospital_death', 'readmission', 'long_stay')
                    or (outcome_kind = 'death_within' and died_on is null)
                    or discharged - admitted < min_stay_if_survived
                )
                then 'empty died'
            when not died and discharged - admitted < min_stay_if_survived then 'survivor''s stay'
            when patient_id is null and linked then 'empty patient_id'
            when had_diagnosis then 'first'
            when outcome_kind = 'death_within' and has_death_record and died_on is null then 'empty died_on'
            when
                outcome_kind in ('death_within', 'readmission')
                and died_on < coalesce(admitted, case when died is not true then discharged end)
                then 'dead before'
            when outcome_kind in ('readmission', 'long_stay') and died_in_care then 'not at risk'
            -- Deaths in an open window wait too: counting only them would overstate the latest mortality.
            when followed_from > followed_to then 'follow-up'
        end as code
    from candidates
    inner join definitions using (indicator)
    inner join spans using (indicator)
),

coded as (
    select episode_key from episode_codes
    where is_principal
)

select case_key, indicator, code
from judged
where code is not null

union all

-- A standard flag is null only when the extract lacks the column, and then its rule is skipped.
select case_key, indicator, if(numbers[slot] is null, 'empty flag ', 'flag ') || column_name as code
from candidates
inner join flag_rules using (indicator)
where coalesce(numbers[slot] <> wanted, not optional)

union all

select case_key, indicator, 'empty value ' || column_name as code
from candidates
inner join needed_values using (indicator)
where numbers[number_slot] is null and labels[label_slot] is null

union all

select distinct case_key, indicator, 'empty later stay' as code
from candidates
inner join definitions using (indicator)
inner join doubtful_stays using (patient_id)
where
    observed = 0
    and case outcome_kind when 'death_within' then may_be_death when 'readmission' then may_be_readmission end
    and (ended < discharged or began > followed_from + outcome_days) is not true

union all

select case_key, indicator, 'empty principal_diagnosis' as code
from members
anti join coded using (episode_key)
where
    indicator in (
        select indicator from code_groups
        where role = 'principal'
    )
