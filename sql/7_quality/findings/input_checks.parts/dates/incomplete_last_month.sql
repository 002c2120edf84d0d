-- The last months are still filling up: they are thin for their season, or months of their age have gone on to grow.
select
    arg_max(records, month)::bigint as affected,
    format(
        'The last month, {}, {}. Results from {} on are provisional, and are left out of the comparison of units.',
        strftime(max(month), '%Y-%m'),
        arg_max(
            case
                when is_thin then format('has {:,} episodes against a usual {:,}', records, usual::bigint)
                when usual_share < 0.95
                    then format('probably has only {:.0f}% of its records or deaths so far', 100 * usual_share)
                else format('has {:,} deaths against a usual {:,}', events, usual_events::bigint)
            end,
            month
        ),
        strftime(min(month), '%Y-%m')
    ) as message,
    strftime(max(month), '%Y-%m') as subject
from late_months
where input = 'episodes'
having count(*) > 0
