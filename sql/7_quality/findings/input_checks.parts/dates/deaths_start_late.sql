-- The deaths input begins after some cases left hospital, and has no `complete_from`.
-- Needs: outcome.death_within.
select
    indicator,
    count(*) as affected,
    format(
        'The death records begin in {}, well after the episodes do. The {:,} earlier cases are held back.',
        strftime(deaths_known_from, '%Y-%m'), affected
    ) as message,
    'Supply the earlier deaths, or set inputs.deaths.complete_from to the day from which all are registered.' as advice
from excluded_candidates
inner join cohort_rules using (indicator, rule_order)
cross join follow_up_ends
cross join settings
where rule = 'follow-up begins before the deaths data does' and deaths_complete_from is null
group by indicator, deaths_known_from
