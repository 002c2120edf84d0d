-- One row per indicator and unit, with its number of cases, against which findings weigh the episodes that it lost.
select indicator, unit, sum(cases)::bigint as cases from unit_hospitals
group by all
