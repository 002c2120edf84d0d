-- One finding per indicator that leaves stays out because they ended before the deaths input begins, so that a death
-- could have been missed. It is not given if `complete_from` says when that input begins.
-- Empty unless an indicator uses: outcome.death_within.
select
    indicator,
    count(*) as affected,
    format(
        'The death records begin in {}, well after the hospital records. Earlier stays are left out ({:,} in all).',
        strftime(deaths_known_from, '%B %Y'), affected
    ) as message,
    'Supply the earlier deaths, or set inputs.deaths.complete_from to the day from which all are registered.' as advice
from excluded_candidates
inner join cohort_rules using (indicator, rule_order)
cross join follow_up_ends
cross join settings
where rule = 'follow-up begins before the deaths data does' and deaths_complete_from is null
group by indicator, deaths_known_from
