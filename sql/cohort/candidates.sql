-- One row per member, with its outcome and what the cohort rules ask about it.
with marks as (
    select case_key, bool_or(role = 'earlier') as had_diagnosis, bool_or(role = 'outcome') as had_complication
    from member_groups
    inner join code_groups using (group_id)
    where role in ('earlier', 'outcome')
    group by case_key
),

stay_spells as (
    select episode_key, spell, ended, died_in_spell, next_readmission, next_overnight_readmission
    from spell_stays
    inner join spells using (patient_id, spell)
),

linked_members as (
    select
        *,
        patient_deaths.patient_id is not null as has_death_record,
        case
            when outcome_kind = 'readmission' then ended
            when outcome_from = 'admission' then admitted
            else discharged
        end as followed_from
    from members
    inner join episodes using (episode_key)
    inner join definitions using (indicator)
    left join marks using (case_key)
    left join patient_deaths using (patient_id)
    left join stay_spells using (episode_key)
)

select
    case_key,
    indicator,
    episode_key,
    episode_id,
    patient_id,
    hospital,
    labels[unit_slot] as unit,
    admitted,
    discharged,
    floor(age)::integer as age,
    died,
    transfer_out,
    numbers,
    labels,
    had_diagnosis,
    has_death_record,
    died_on,
    followed_from,
    case when outcome_kind = 'readmission' then spell end as spell,
    case
        when outcome_kind = 'readmission' then died_in_spell or died_on <= ended
        else died
    end as died_in_care,
    coalesce(
        case outcome_kind
            when 'in_hospital_death' then died
            when 'death_within' then died_on <= followed_from + outcome_days
            when 'readmission'
                then if(overnight_only, next_overnight_readmission, next_readmission) <= followed_from + outcome_days
            when 'long_stay' then discharged - admitted > outcome_days
            when 'diagnosis' then had_complication
            when 'column' then numbers[outcome_slot] = 1
        end,
        false -- An outcome that is unknown, not merely absent, fails a rule in failures.sql.
    )::integer as observed
from linked_members
