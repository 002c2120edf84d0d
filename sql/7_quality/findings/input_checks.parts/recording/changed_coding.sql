-- One finding per indicator, hospital and principal code whose share of the hospital's stays has become four times what
-- it was, or a quarter, beyond how it moved elsewhere. A new choice of code changes the expected deaths. The code's
-- cases must have ten events, and a twentieth of the hospital's. An epidemic's code is left out.
-- Empty unless an indicator uses: risk.by_diagnosis.
select
    indicator,
    unit,
    level as subject,
    greatest(total, rest_total) as affected,
    -- `level` is the code. `rate` is its share of the stays since the change, and `rest_rate` is its share before.
    format(
        'On average, {} was the principal diagnosis of {:.1f}% of its stays {}, against {:.1f}% before. Other '
        || 'hospitals show no such change. Either its coding changed, or its patients did.',
        level, 100 * rate, period_words, 100 * rest_rate
    ) as message,
    strftime(from_date, 'Ask the hospital what changed in %B %Y.') as advice
-- Earlier steps apply the thresholds above: see recording_rules and principal_codes. An empty unit means all hospitals.
from recording_changes
where measure = 'principal_codes' and unit is not null
