-- Monthly counts that can reveal a broken link between a hospital's stays and the death register. There are two rows
-- per indicator, hospital (`unit`) and month. In both, `total` is the deaths after discharge. `cases` is what they are
-- measured against: all stays in one row, and deaths in hospital in the other. recording_changes looks for a fall in
-- total / cases. Better care lowers both kinds of death, but a broken link lowers only those after discharge.
-- Empty unless an indicator uses: outcome.death_within.
select
    indicator,
    unit,
    month,
    'patient_id' as column_name,
    unnest(['per case', 'per death in hospital']) as level,
    -- A hundredth of the stays is added, so that a month with no deaths in hospital still has a denominator.
    unnest([count(*), count_if(died is true) + 0.01 * count(*)]) as cases,
    -- `died` means in hospital, and `observed` means within the indicator's follow-up.
    count_if(died is not true and observed is true) as total
-- These are the stays with the indicator's diagnosis and a patient_id, before any exclusion.
from linked_candidates
inner join outcomes using (indicator, case_key)
-- Keep the indicators of death within so many days, and the stays whose follow-up is complete.
where seeks_deaths and follow_up_start <= last_follow_up_start
group by indicator, unit, month
