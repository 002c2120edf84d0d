-- Each alert's measures in the order of an investigation: how episodes were recorded, then who the patients were.
-- A code gets back its dot.
select * replace (regexp_replace(label, '^(Cases coded [A-Z][0-9][0-9A-Z])([0-9A-Z]+)$', '\1.\2') as label)
from alert_context
order by
    alert_id,
    list_position(
        [
            'coding_depth', 'transfers_out', 'short_stays', 'principal_code', 'palliative_codes', 'symptom_codes',
            'expected_risk', 'age'
        ],
        measure
    )
