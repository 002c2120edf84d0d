-- Each alert's measures in the order of an investigation: how episodes were recorded, then who the patients were.
-- A code gets back its dot. A caveat about transfers has its own rate, of cases and not of episodes, which is shown.
select * replace (regexp_replace(label, '^(Cases coded [A-Z][0-9][0-9A-Z])([0-9A-Z]+)$', '\1.\2') as label)
from alert_context
where
    measure <> 'transfers_out'
    or alert_id not in (
        select alert_id from alert_doubts
        where doubt like '%transfer%'
    )
order by
    alert_id,
    list_position(
        [
            'coding_depth', 'transfers_out', 'short_stays', 'principal_code', 'palliative_codes', 'symptom_codes',
            'expected_risk', 'age'
        ],
        measure
    )
