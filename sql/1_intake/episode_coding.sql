-- One row per episode with any code: its principal code, how many secondary ones it has, and whether any is for
-- palliative care.
select
    episode_key,
    any_value(case when is_principal then code end) as principal_code,
    sum((not is_principal)::integer)::integer as secondary_codes,
    bool_or(starts_with(code, 'Z515')) as is_palliative
from episode_codes
group by episode_key
