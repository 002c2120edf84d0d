-- One row per episode and code: its principal code, and each other one once. A repeat of the principal code is no
-- comorbidity.
select
    episode_key,
    code,
    bool_or(is_principal) as is_principal,
    bool_or(present_on_admission) as present_on_admission
from written_codes
inner join code_dictionary using (written)
where place = 1 or not written_codes.is_principal
group by all
