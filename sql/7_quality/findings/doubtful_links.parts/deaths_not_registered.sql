-- Many of the deaths in a hospital, or in some months, are not in the deaths input, although four in five are
-- otherwise. Deaths after discharge will be missing as often, so each unmatched survivor may be one.
-- Needs: outcome.death_within.
select
    indicator,
    case_key,
    format(
        'may hide a death: {}, only {:,} of {:,} deaths in {} match a registered one, against {:.0f}% otherwise',
        period_words, (cases - total)::bigint, cases::bigint, place, 100 - 100 * rest_rate
    ) as fault,
    advice,
    is_everywhere
from changed_links
where measure = 'unregistered_deaths' and rest_rate <= 0.2 and is_within and not has_link
qualify row_number() over (partition by case_key order by evidence desc, place asc, stretch asc) = 1
