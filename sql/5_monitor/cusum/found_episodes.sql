-- One row per alert found in this run and case in its review window: the cases that a reviewer should look at.
with windows as (
    select found_id, chart_id, unnest(range(from_case, to_case + 1))::integer as case_number
    from signal_groups
)

select found_id, episode_id, discharged, observed, expected::decimal(18, 17) as exact_expected
from windows
inner join chart_cases using (chart_id, case_number)
