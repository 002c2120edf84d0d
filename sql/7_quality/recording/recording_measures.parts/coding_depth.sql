-- One row per indicator, hospital and month, with its stays (`cases`) and the number of their secondary diagnoses
-- (`total`). A hospital that records fewer makes its patients look healthier, which lowers its expected deaths.
-- recording_changes tests these monthly counts for a change.
select
    indicator,
    unit,
    month,
    'secondary_diagnoses' as column_name,
    'secondary diagnoses' as what,
    sum(stays) as cases,
    sum(secondary_diagnoses) as total,
    -- One stay can add more than 1 to the total, so the test needs the sum of squares for its variance.
    sum(secondary_diagnoses_squared)::bigint as squares
from monthly_stays
group by indicator, unit, month
