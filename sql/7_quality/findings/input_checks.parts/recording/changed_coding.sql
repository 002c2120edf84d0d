-- Since some month, a code's share of a hospital's principal diagnoses is four times what it was, or a quarter, beyond
-- how it moved elsewhere. Its cases have ten events, and a twentieth of the hospital's. An epidemic's code is left out.
-- Needs: risk.by_diagnosis.
select
    indicator,
    unit,
    level as subject,
    greatest(total, rest_total) as affected,
    format(
        '{} has been the principal diagnosis of {:.1f}% of its stays {}, against {:.1f}% before. Other hospitals show '
        || 'no such change. Either its coding has changed, or its patients have.',
        level, 100 * rate, period_words, 100 * rest_rate
    ) as message,
    'Ask it what changed then.' as advice
from recording_changes
where measure = 'principal_codes' and unit is not null
