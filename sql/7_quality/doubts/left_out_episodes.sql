-- A hospital's results can look better or worse through which stays are left out. This step lists those stays, so that
-- left_out.sql can put them back. There is one row per indicator and stay that would be a case but for one kind of
-- reason (`doubt`). `observed` says whether the stay had the event, and is empty where that is not known.
with kinds as materialized (
    select
        indicator,
        rule,
        -- Each cohort rule comes from a numbered file, whose name says what the rule tests.
        ltrim(rule_file, '0123456789_') as rule_name,
        column_name = 'day_case' as is_day_case,
        case
            -- Stays that fail a rule with no `doubt` are never put back.
            when rule_name = 'empty_patient_id' then null -- See doubtful_links.
            when is_empty_value then 'lost_episodes'
            when column_name in ('transfer_in', 'transfer_out') then 'transfers'
            when rule_name in ('stay_days', 'min_stay_if_survived') then 'length_of_stay'
            when rule_name = 'exclude_diagnoses' or list_contains(cohort['exclude'], column_name) then 'exclusions'
            -- The rule reads a column whose recording has changed.
            when (indicator, column_name) in (select (indicator, column_name) from recording_changes)
                then 'changed_cohort'
        end as doubt
    from cohort_rules
    inner join cohort_definitions using (indicator)
),

excluded as (
    select case_key, min(doubt) as doubt, bool_or(is_day_case) as is_day_case
    -- `failures` has a row per stay and cohort rule that it fails.
    from failures
    inner join kinds using (indicator, rule)
    where case_key is not null
    group by case_key
    -- Every rule that the stay fails must be of one kind.
    having count(doubt) = count(*) and min(doubt) = max(doubt)
),

-- The principal diagnoses that each indicator takes, to find the indicators that a rejected row would have joined.
taken as (
    select * rename (indicator as taken_by) from principal_diagnosis_rule
),

-- Rows that could not be read: those rejected outright, and those with a bad value that only some indicators read.
rejected as (
    select episode_key, principal_diagnosis, units, admitted, discharged, died from rejected_episodes
    union all
    select episode_key, principal_diagnosis, units, admitted, discharged, died from episodes
    semi join rejections using (episode_key)
)

select
    indicator,
    unit,
    diagnosis_group,
    doubt,
    discharged,
    -- An unknown outcome counts as no event, unless the stay was left out for an empty value.
    if(doubt = 'lost_episodes', observed, observed is true) as observed
from excluded
-- Candidates are the stays with the indicator's diagnosis, before any exclusion.
inner join candidates using (case_key)
inner join outcomes using (case_key, indicator)
left join grouped_codes using (indicator, principal_code)
-- Day cases have next to no risk, so only one with an event could change a result.
where is_day_case is not true or observed

union all

select
    indicator,
    (units::map (varchar, varchar))[unit_type] as unit,
    diagnosis_group,
    'rejected' as doubt,
    coalesce(discharged, admitted) as discharged,
    case when outcome_kind = 'in_hospital_death' then died end as observed
from rejections
inner join rejected using (episode_key)
inner join unit_definitions using (indicator)
inner join outcome_descriptions using (indicator)
inner join cohort_definitions using (indicator)
inner join taken on indicator = taken_by and rejected.principal_diagnosis is not distinct from taken.principal_diagnosis
left join grouped_codes using (indicator, principal_code)
-- If the indicator also selects by procedure, the stay must have had one of its procedures.
where cohort.procedures is null or (indicator, episode_key) in (select (indicator, episode_key) from procedures_rule)
