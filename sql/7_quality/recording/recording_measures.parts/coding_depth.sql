-- One row per indicator, hospital and month, with its stays (`cases`) and the number of their secondary diagnoses
-- (`total`). A hospital that records fewer makes its patients look healthier, which lowers its expected deaths.
-- recording_changes tests these monthly counts for a change.
select
    indicator,
    unit,
    month,
    'secondary_diagnoses' as column_name,
    'secondary diagnoses' as what,
    count(*) as cases,
    sum(coding_depth) as total,
    -- One stay can add more than 1 to the total, so the test needs the sum of squares for its variance.
    sum(coding_depth * coding_depth) as squares
-- These are the stays with the indicator's diagnosis, before any exclusion.
from recorded_candidates
group by indicator, unit, month
