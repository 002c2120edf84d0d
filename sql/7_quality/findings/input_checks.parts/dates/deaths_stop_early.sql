-- The deaths input ends well before follow-up does, or its last months are still filling up.
-- Needs: outcome.death_within.
select
    indicator,
    if(
        deaths_thin,
        format('The death records after {} are still arriving. Follow-up ends there.', deaths_known_to),
        format(
            'The death records stop on {}, well before {}. Follow-up ends there.',
            last_died_on,
            least(deaths_complete_to, admissions_known_to)
        )
    ) as message,
    'Set inputs.deaths.complete_to to a day by which all deaths are registered.' as advice
from follow_up_ends
cross join settings
cross join outcome_descriptions
where (deaths_stop or deaths_thin) and outcome_kind = 'death_within'
