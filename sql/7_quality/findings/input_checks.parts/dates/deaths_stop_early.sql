-- One finding per indicator of deaths, if the deaths input ends well before follow-up does, or its last months are
-- incomplete. Follow-up then ends early, so that missing deaths are not taken for survival.
-- Empty unless an indicator uses: outcome.death_within.
select
    indicator,
    if(
        deaths_thin,
        format(
            'The death records after {} are still arriving, so patients are followed up only to that day.',
            strftime(deaths_known_to, '%-d %B %Y')
        ),
        format(
            'The death records should run to {}, but stop on {}. Patients are followed up only to that day.',
            strftime(least(deaths_complete_to, admissions_known_to), '%-d %B %Y'),
            strftime(last_died_on, '%-d %B %Y')
        )
    ) as message,
    'Set inputs.deaths.complete_to to a day by which all deaths are registered.' as advice
from follow_up_ends
cross join settings
cross join outcome_descriptions
-- The single row of follow_up_ends has both tests: the death records stop early (`deaths_stop`), or their last months
-- are still filling up (`deaths_thin`).
where (deaths_stop or deaths_thin) and outcome_kind = 'death_within'
