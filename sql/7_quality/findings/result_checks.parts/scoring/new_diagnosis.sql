-- A diagnosis that the baseline did not have, such as a new disease, brings half the events that a group needs for a
-- model, or ten cases for each event that it needs. A model of other diagnoses scores them.
-- Needs: risk.by_diagnosis.
select
    indicator,
    all_cases as affected,
    format(
        '{:,} cases, with {:,} {}, have the principal diagnosis {}, which the baseline did not have. They are scored '
        || 'as the group {}, so their expected risks may be far out.',
        all_cases, all_events, event_name, new_category, scored_as
    ) as message,
    new_category as subject,
    'Renew the baseline once it has them, or leave them out with cohort.exclude_diagnoses.' as advice
from new_diagnoses
inner join outcome_descriptions using (indicator)
