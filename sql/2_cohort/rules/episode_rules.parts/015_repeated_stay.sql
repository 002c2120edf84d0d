-- All but the last record of a stay that was sent more than once, as a copy or as interim bills. They have one patient,
-- hospital, age and day of admission. A stay that ended on that day is another stay, unless it is an exact copy.
-- Source: this project.
select indicator, 'another record of the same stay is counted' as rule, case_key
from repeated_admissions
anti join shared_patient_ids using (patient_id)
qualify row_number() over (
    partition by indicator, patient_id, hospital, admitted, age, case when discharged = admitted then died is true end
    order by discharged desc, died is true desc, episode_id asc
) > 1
