-- One row per episode and code: its principal code, and each other one once. A repeat of the principal code is no
-- comorbidity. A further code beside the principal one, as in a dagger and asterisk pair, is a secondary one.
select
    episode_key,
    code,
    bool_or(is_principal and is_leading) as is_principal,
    bool_or(present_on_admission) as present_on_admission
from written_codes
inner join code_dictionary using (written)
group by all
