-- Secondary diagnoses per candidate.
select
    indicator,
    unit,
    month,
    'secondary_diagnoses' as column_name,
    'secondary diagnoses' as what,
    count(*) as cases,
    sum(coding_depth) as total,
    sum(coding_depth * coding_depth) as squares
from recorded_candidates
group by indicator, unit, month
