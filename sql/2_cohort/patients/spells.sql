-- One row per spell, with the day on which the patient's next readmission began. A readmission is a spell that opens
-- as an emergency and not as a transfer.
-- Empty unless an indicator uses: outcome.readmission.
with summed as (
    select
        same_day_return,
        patient_id,
        spell,
        count(*) as stays,
        min(admitted) as began,
        max(discharged) as ended,
        bool_or(died) as died_in_spell,
        bool_or(opens_spell and transfer_in is true) as is_transfer,
        -- A planned day case does not hide an emergency admission later that day.
        coalesce(min(admitted) filter (where emergency is not false and transfer_in is not true) = min(admitted), false)
            as is_emergency
    from spell_stays
    group by all
),

judged as (
    select
        *,
        is_emergency and not is_transfer as is_readmission,
        -- A patient who comes back and dies that day was no day case.
        began = ended and died_in_spell is not true as is_same_day
    from summed
)

select
    *,
    min(case when is_readmission then began end) over later as next_readmission,
    min(case when is_readmission and not is_same_day then began end) over later as next_overnight_readmission
from judged
window later as (
    partition by same_day_return, patient_id order by spell desc rows between unbounded preceding and 1 preceding
)
