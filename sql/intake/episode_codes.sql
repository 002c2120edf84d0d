-- One row per episode and code: its principal code, and each secondary one once.
select
    episode_key,
    code,
    is_principal,
    bool_or(present_on_admission) as present_on_admission
from written_codes
inner join code_dictionary using (written)
where place = 1 or not is_principal
group by all
