-- Two rows per indicator, hospital and month, with its deaths after discharge per case and per death in hospital. They
-- find a broken link to the death register: better care lowers both kinds of death, but a broken link lowers only those
-- after discharge. The cases have a small weight in the second row, for hospitals with no deaths.
-- Needs: outcome.death_within.
select
    indicator,
    unit,
    month,
    'patient_id' as column_name,
    unnest(['per case', 'per death in hospital']) as level,
    unnest([count(*), count_if(died is true) + 0.01 * count(*)]) as cases,
    count_if(died is not true and observed is true) as total
from linked_candidates
inner join outcomes using (indicator, case_key)
where seeks_deaths and follow_up_start <= last_follow_up_start
group by indicator, unit, month
