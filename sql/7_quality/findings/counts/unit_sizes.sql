-- The cases of each unit.
select indicator, unit, sum(cases)::bigint as cases from unit_hospitals
group by all
