-- One row per episode and code: its principal code, and each other one once.
-- Kept as: a view.
select episode_key, principal_code as code, true as is_principal, null::boolean as present_on_admission
from episodes
inner join principal_codes using (principal_diagnosis)
where principal_code is not null

union all

select episode_key, code, false as is_principal, present_on_admission from secondary_codes
