-- One finding per diagnosis that the baseline did not have, such as a new disease, so that a model of other diagnoses
-- scores it. It must have half the events that a group needs for its own model, or ten cases for each of those events.
-- Empty unless an indicator uses: risk.by_diagnosis.
select
    indicator,
    all_cases as affected,
    format(
        '{:,} patients, with {:,} {} among them, have the new principal diagnosis {}. Their risks are estimated from '
        || 'earlier patients with other diagnoses (the group {}), so they may be far too high or too low.',
        all_cases, all_events, if(all_events = 1, rtrim(event_name, 's'), event_name), new_category, scored_as
    ) as message,
    new_category as subject,
    'Renew the baseline once it has them, or leave them out with cohort.exclude_diagnoses.' as advice
-- This earlier step applies the thresholds above. `scored_as` is the diagnosis group whose model gives the risks.
from new_diagnoses
inner join outcome_descriptions using (indicator)
