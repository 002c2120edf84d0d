-- One row per episode that is a candidate of any indicator, with its number of secondary diagnoses. Depth is compared
-- on these, where hospitals' patients are alike.
select hospital, discharged, coalesce(secondary_codes, 0) as secondary_codes
from episodes
semi join candidates using (episode_key)
left join episode_coding using (episode_key)
