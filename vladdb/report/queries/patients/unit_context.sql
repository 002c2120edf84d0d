-- How each unit codes, beside all units together.
select
    unit_context.*,
    sum(cases * palliative_share) over all_units / sum(cases) over all_units as palliative_share_in_all,
    sum(cases * symptom_share) over all_units / sum(cases) over all_units as symptom_share_in_all,
    sum(cases * coding_depth) over all_units / sum(cases) over all_units as coding_depth_in_all
from unit_context
window all_units as (partition by indicator)
