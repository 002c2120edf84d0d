-- One row per episode with any code: its principal code, and how many secondary ones it has.
select
    episode_key,
    any_value(case when is_principal then code end) as principal_code,
    sum((not is_principal)::integer)::integer as secondary_codes
from episode_codes
group by episode_key
