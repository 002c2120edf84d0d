-- One row per indicator, hospital and month, with its stays and their secondary diagnoses. A hospital that records
-- fewer makes its patients look healthier, which lowers its expected deaths.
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
