-- One row per case of a profile that has a risk score, with that score.
with grouped_patterns as (
    select distinct indicator, pattern_id, diagnosis_group from pattern_counts
)

select
    case_key,
    indicator,
    patient_id,
    age,
    case_patterns.observed,
    categories,
    outer_unit,
    inner_unit,
    pattern_id,
    round(risk, 12) as risk
from profile_memberships
inner join candidates using (case_key, indicator)
inner join value_sets using (value_set)
inner join case_patterns using (case_key)
inner join grouped_patterns using (indicator, pattern_id)
inner join pattern_risks using (indicator, pattern_id)
where model_id = concat_ws('/', 'profile', diagnosis_group)
