-- One row per indicator and unit, with its number of cases. Findings use it to judge whether the episodes that were
-- left out of a unit's results are many for its size.
select indicator, unit, sum(cases)::bigint as cases from unit_hospitals
group by all
