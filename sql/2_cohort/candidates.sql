-- One row per indicator and episode that has its principal diagnosis and its procedure: what the other rules judge.
-- `case_key` names the pair from here on. The four maps hold the columns that definitions name, as in flags['acute'].
with numbered as (
    select indicator, unit_type, row_number() over (order by indicator) as number, count(*) over () as indicators
    from unit_definitions
)

select
    episode_key * indicators + number as case_key,
    indicator,
    episode_key,
    episode_id,
    patient_id,
    hospital,
    (units::map (varchar, varchar))[unit_type] as unit,
    admitted,
    discharged,
    floor(age)::integer as age,
    died,
    transfer_out,
    principal_code,
    coalesce(secondary_codes, 0) as secondary_codes,
    is_palliative is true as is_palliative,
    flags::map (varchar, boolean) as flags,
    numbers::map (varchar, double) as numbers,
    categories::map (varchar, varchar) as categories,
    units::map (varchar, varchar) as units
from procedures_rule
inner join episodes using (episode_key)
inner join numbered using (indicator)
left join episode_coding using (episode_key)
anti join rejections using (indicator, episode_key)
