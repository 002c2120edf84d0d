-- One row per episode and procedure code, in any coding system: upper case, without dots or hyphens.
-- Empty unless an indicator uses: cohort.procedures.
with listed as (
    select episode_key, procedures from episodes
    union all
    select episode_key, procedures from rejected_episodes
),

written as (
    select episode_key, unnest(regexp_split_to_array(procedures, '[;,|/\s]+')) as code
    from listed
    where procedures is not null
)

select episode_key, regexp_replace(upper(code), '[^0-9A-Z]', '', 'g') as code
from written
