-- One finding if the extract's last months are incomplete: they have few records for the season, or equally recent
-- months in earlier extracts went on to grow.
select
    arg_max(records, month)::bigint as affected,
    format(
        'The last month, {}, {}. Results from {} onwards are provisional, and are not used to compare hospitals.',
        strftime(max(month), '%B %Y'),
        arg_max(
            -- Describe the last month. `is_thin` means that it has too few records. `usual_share` is how complete
            -- equally recent months proved to be in earlier extracts. Otherwise it has too few deaths.
            case
                when is_thin then format('has {:,} stays, when about {:,} would be usual', records, usual::bigint)
                when usual_share < 0.95
                    then format('probably has only {:.0f}% of its records or deaths so far', 100 * usual_share)
                else format('has {:,} deaths, when about {:,} would be usual', events, usual_events::bigint)
            end,
            month
        ),
        strftime(min(month), '%B %Y')
    ) as message,
    strftime(max(month), '%Y-%m') as subject
-- This earlier step makes the tests, and has a row for each incomplete month at the end of an input.
from late_months
where input = 'episodes'
having count(*) > 0
