-- One row per member and code group that it has. Comorbidities never come from the episode's principal code, nor
-- from one that arose in hospital. A code that is the outcome is a comorbidity only if it was present on admission.
select distinct case_key, group_id
from members
inner join episode_codes using (episode_key)
inner join code_matches using (indicator, code)
where
    role <> 'cohort'
    and look_back_years is null
    and is_principal = (role = 'principal')
    and case role
        when 'principal' then true
        when 'outcome' then present_on_admission is not true
        else coalesce(present_on_admission, not is_outcome)
    end

union all

select case_key, group_id
from earlier_groups
