-- One finding per indicator with cases that left hospital before the deaths input begins, unless `complete_from` is
-- set.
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
