-- The cases of each design period, by unit and day. A stray date counts on the period's nearest day.
select indicator, unit, least(greatest(discharged, design_from), design_to) as day, count(*) as cases
from scored_cases
inner join design_periods using (indicator)
anti join variations using (indicator)
where in_baseline or not from_baseline
group by all
