-- One row per episode with secondary codes: how many, and whether any is for palliative care.
select episode_key, count(*)::integer as coding_depth, bool_or(starts_with(code, 'Z515')) as is_palliative
from secondary_codes
group by episode_key
