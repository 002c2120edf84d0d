-- One row per chart and case, numbered in order of discharge, with the running totals of observed and expected events
-- from which the VLAD (expected minus observed events so far) is drawn.
select
    monitored_cases.* exclude (tie_break),
    -- A unit starts a new chart when the baseline is renewed. `cases_before` counts the cases on its earlier charts.
    (cases_before + row_number() over so_far)::integer as case_number,
    (sum(observed::double) over so_far)::integer as observed_so_far, -- This is exact, and quicker than integers.
    -- The sum is decimal, so that later cases cannot change an earlier total's last digits.
    sum(expected::decimal(18, 17)) over so_far as expected_so_far
from monitored_cases
inner join charts using (chart_id)
window so_far as (partition by chart_id order by discharged, tie_break rows unbounded preceding)
