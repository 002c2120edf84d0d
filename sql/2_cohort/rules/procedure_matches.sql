-- Each procedure code of the extract in each range that a cohort lists: as it is, or after the `zeros` that it may have
-- lost. A code or range matches by prefix, in any coding system.
-- Empty unless an indicator uses: cohort.procedures.
with codes as (
    select distinct code from episode_procedures
),

prefixes as (
    select unnest(['', '0']) as zeros
)

select
    indicator,
    first_code,
    last_code,
    code,
    zeros,
    zeros || code in (select known.code from codes as known) as is_in_extract
from codes
cross join prefixes
inner join procedure_ranges on zeros || code >= first_code and left(zeros || code, length(last_code)) <= last_code
