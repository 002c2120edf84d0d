-- For readmissions: each patient's stays, chained into spells of continuous care. A stay goes on with the spell
-- if it overlaps it, starts on its last day, or starts the next day as a transfer.
with stays as (
    select * replace (coalesce(admitted, discharged) as admitted)
    from episodes
    where
        exists (
            select 1 from definitions
            where outcome_kind = 'readmission'
        )
        and patient_id in (
            select own.patient_id
            from members
            inner join definitions using (indicator)
            inner join episodes as own using (episode_key)
            where outcome_kind = 'readmission'
        )
),

placed as (
    select
        episode_key,
        patient_id,
        admitted,
        discharged,
        died,
        emergency,
        transfer_in,
        row_number() over earlier as place,
        coalesce(
            admitted > max(discharged) over earlier
            and admitted > coalesce(max(case when transfer_out then discharged + 1 end) over earlier, admitted - 1)
            and not (transfer_in is true and admitted = max(discharged) over earlier + 1),
            true
        ) as opens_spell
    from stays
    window earlier as (
        partition by patient_id order by admitted, discharged, episode_id
        rows between unbounded preceding and 1 preceding
    )
)

select
    * exclude (place),
    sum(opens_spell::integer) over (partition by patient_id order by place rows unbounded preceding)::integer as spell
from placed
