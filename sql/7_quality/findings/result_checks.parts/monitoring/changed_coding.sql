-- From some month, a code's share of a unit's principal diagnoses is five times what it was or a fifth, beyond chance
-- and beyond how it moved elsewhere. Its cases have ten events, and a twentieth of the unit's. Half that move will do
-- if its share of the unit's events has moved by a quarter. An epidemic's code is left out.
-- Needs: risk.by_diagnosis.
select
    indicator,
    unit,
    category as subject,
    greatest(cases_before, cases_after) as affected,
    format(
        'From {}, the cases with {} as principal diagnosis number {:,} ({:.1f}%), against {:,} ({:.1f}%) before: far '
        || 'beyond how it moved elsewhere. The {} have {:,} {}. Its coding has changed, or its patients have.',
        strftime(changed_from, '%Y-%m'), category, cases_after, 100 * share_after, cases_before, 100 * share_before,
        if(share_after > share_before, 'later ones', 'earlier ones'), events, event_name
    ) as message,
    'Ask it what changed then.' as advice
from changed_codes
inner join outcome_descriptions using (indicator)
