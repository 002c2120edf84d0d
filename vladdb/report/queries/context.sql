-- Each alert's measures in the order of an investigation: how episodes were recorded, then who the patients were.
select *
from alert_context
order by
    alert_id,
    list_position(['coding_depth', 'transfers_out', 'short_stays', 'principal_code', 'expected_risk', 'age'], measure)
