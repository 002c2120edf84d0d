-- One row per episode and way in which it contradicts its patient's recorded death. A day's difference between two
-- records is let pass, as a death near midnight gives one.
with stays as (
    select episode_key, episode_id, hospital, admitted, discharged, died, patient_deaths.*
    from episodes
    inner join patient_deaths using (patient_id)
),

contradictions as (
    select
        *,
        case
            when admitted > died_on then 'admitted_after_death'
            when admitted = died_on and discharged > died_on and deaths_in_hospital > 0 and not died
                then 'admitted_after_death'
            when discharged > died_on and not died then 'alive_after_death'
        end as kind
    from stays

    union all

    select *, 'several_deaths' as kind
    from stays
    where last_recorded_on > died_on + 1 or deaths_in_hospital > 1
)

select
    episode_key,
    episode_id,
    hospital,
    kind,
    case kind
        when 'admitted_after_death' then 'began after the patient''s recorded death'
        when 'alive_after_death' then 'ended with the patient alive, after their recorded death'
        else 'belonged to a patient whose death is recorded twice or on different dates'
    end as fault
from contradictions
where kind is not null
