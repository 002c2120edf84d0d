-- One row per indicator, hospital, month and kind of secondary diagnosis (`level`), with the number of stays that have
-- it (`total`). The kinds are each comorbidity, the diagnoses that exclude a stay, and text that is no ICD-10 code. A
-- change in how often they are coded moves the expected deaths or the cohort. recording_changes tests these monthly
-- counts for a change.
with indicators_with_codes as (
    select distinct indicator from code_lists
),

unreadable as (
    select distinct indicator, code, 'that is no ICD-10 code' as level
    from code_dictionary
    cross join indicators_with_codes
    where not is_icd10
),

-- The codes in each indicator's lists. A comorbidity's list has a `name`, and the list of exclusions has none.
watched_codes as (
    select indicator, code, coalesce('of ' || replace(name, '_', ' '), 'that leaves them out') as level
    from code_matches
    inner join code_lists using (list_id, indicator, used_by)
    where used_by = 'cohort.exclude_diagnoses' or (starts_with(used_by, 'risk.') and name is not null)
    union all
    select * from unreadable
)

select
    indicator,
    unit,
    month,
    'secondary_diagnoses' as column_name,
    level,
    'a secondary diagnosis ' || level as what,
    count(distinct episode_key) as total
from secondary_codes
inner join watched_codes using (code)
-- These are the stays with the indicator's diagnosis, before any exclusion.
inner join recorded_candidates using (indicator, episode_key)
group by indicator, unit, month, level
