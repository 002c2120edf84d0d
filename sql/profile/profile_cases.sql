-- One row per case of a profile, with its risk score and its units from the outer to the inner.
with scored as (
    select
        case_key,
        cases.indicator,
        patient_id,
        hospital,
        age,
        cases.observed,
        labels,
        labels[outer_slot] as outer_unit,
        labels[inner_slot] as inner_label,
        pattern_id,
        round(risk, 12) as risk
    from cases
    inner join profiles using (indicator)
    inner join case_patterns using (case_key, indicator)
    inner join pattern_risks using (indicator, pattern_id)
    where model_id = 'profile'
),

-- Team 1 of one hospital is not team 1 of another, so labels that recur are spelled outer/inner, as wards are.
recurring as (
    select indicator
    from scored
    where inner_label is not null
    group by indicator, inner_label
    having count(distinct outer_unit) > 1
)

select
    * exclude (inner_label),
    if(indicator in (select indicator from recurring), outer_unit || '/' || inner_label, inner_label) as inner_unit
from scored
