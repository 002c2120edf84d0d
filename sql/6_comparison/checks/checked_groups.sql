-- A sensitivity check refits the risk model in another way, to see whether a unit's excess remains. This step applies
-- the refitted risks. One row per check, indicator, comparison (`peer_group`), comparable unit and diagnosis group,
-- with its observed events in the comparison period, and its expected events and their variance under the refitted
-- model.
select
    check_name,
    indicator,
    peer_group,
    unit,
    -- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
    is_own,
    diagnosis_group,
    sum(check_counts.cases)::bigint as cases,
    sum(check_counts.events)::bigint as observed,
    sum((check_counts.cases * refitted_risk)::decimal(38, 12))::double as expected,
    sum((check_counts.cases * refitted_risk * (1 - refitted_risk))::decimal(38, 12))::double as variance
from check_counts
-- A cell is a set of cases to which the refitted model gives one risk.
inner join check_cells using (check_name, indicator, peer_group, diagnosis_group, decade, sex, risk_band)
inner join refitted_cells using (cell_id)
group by all
