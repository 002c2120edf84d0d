-- One row per indicator and episode that has its principal diagnosis and its procedure: what the other rules judge.
-- `case_key` names the pair from here on. The map `numbers` holds the numbers that definitions name.
with numbered as (
    select
        indicator,
        cohort.procedures is not null as lists_procedures,
        row_number() over (order by indicator) as number,
        count(*) over () as indicators
    from cohort_definitions
),

taken as (
    select * exclude (episodes) from principal_diagnosis_rule
    inner join numbered using (indicator)
),

episode_coding as (
    select episode_key, count(*)::integer as coding_depth, bool_or(starts_with(code, 'Z515')) as is_palliative
    from secondary_codes
    group by episode_key
),

with_diagnosis as (
    select episodes.*, taken.* exclude (principal_diagnosis), value_set
    from episodes
    inner join taken on episodes.principal_diagnosis is not distinct from taken.principal_diagnosis
    inner join value_sets
        on
            episodes.flags is not distinct from flags_as_read
            and episodes.categories is not distinct from categories_as_read
            and episodes.units is not distinct from units_as_read
)

select
    episode_key * indicators + number as case_key,
    indicator,
    episode_key,
    episode_id,
    patient_id,
    hospital,
    unit,
    unit_id,
    admitted,
    discharged,
    floor(age)::integer as age,
    died,
    transfer_out,
    principal_code,
    coalesce(coding_depth, 0) as coding_depth,
    (is_palliative or starts_with(principal_code, 'Z515')) is true as is_palliative,
    value_set,
    numbers::map (varchar, double) as numbers
from with_diagnosis
inner join unit_ids using (indicator, value_set)
left join episode_coding using (episode_key)
left join procedures_rule using (indicator, episode_key)
anti join rejections using (indicator, episode_key)
where not lists_procedures or procedures_rule.episode_key is not null
