-- One row per condition that arose during a finished stay (TPDISEC 2), on any of its bills. Each can count as a
-- complication, but not as a comorbidity. Older files do not record the type, and so have none.
with bills as (
    select
        coalesce(*columns('(?i)^(n_aih|id)$')) as stay,
        cobranca::varchar as closure,
        columns('(?i)^(diag_secun|diagsec[1-9]|tpdisec[1-9])$')
    from admissions
    union all by name
    -- This adds, as empty, any of those columns that no file has.
    select
        unnest(null::struct(
            diagsec1 text, diagsec2 text, diagsec3 text, diagsec4 text, diagsec5 text,
            diagsec6 text, diagsec7 text, diagsec8 text, diagsec9 text,
            tpdisec1 text, tpdisec2 text, tpdisec3 text, tpdisec4 text, tpdisec5 text,
            tpdisec6 text, tpdisec7 text, tpdisec8 text, tpdisec9 text
        ))
    where false
),

codes as (
    select
        stay,
        unnest([diagsec1, diagsec2, diagsec3, diagsec4, diagsec5, diagsec6, diagsec7, diagsec8, diagsec9]) as code,
        unnest([tpdisec1, tpdisec2, tpdisec3, tpdisec4, tpdisec5, tpdisec6, tpdisec7, tpdisec8, tpdisec9]) as code_type
    from bills
    where '2' in (tpdisec1, tpdisec2, tpdisec3, tpdisec4, tpdisec5, tpdisec6, tpdisec7, tpdisec8, tpdisec9)
)

select distinct stay as episode_id, code, false as present_on_admission
from codes
where
    code_type = '2'
    and trim(code) <> ''
    and stay in (
        select stay from bills
        where coalesce(closure, '') not like '2%'
    )
