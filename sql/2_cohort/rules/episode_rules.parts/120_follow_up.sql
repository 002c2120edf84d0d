-- Candidates whose follow-up runs past the end of the data. Those whose event is already known wait too: counting only
-- them would overstate the latest rate.
-- Source: this project.
-- Empty unless an indicator uses: patient_id.
with unfinished as (
    select indicator, case_key from outcomes
    where follow_up_start > last_follow_up_start
)

select indicator, 'follow-up runs past the end of ' || followed_in as rule, case_key
from outcome_descriptions
left join unfinished using (indicator)
where followed_in is not null
