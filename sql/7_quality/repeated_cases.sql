-- Cases that look like a second copy of another, sent again under a new episode_id: the same patient, hospital and
-- dates.
select case_key, indicator, hospital, episode_id
from cases
where patient_id is not null and admitted is not null
qualify row_number() over (
    partition by indicator, patient_id, hospital, admitted, discharged, age, observed order by episode_id
) > 1
