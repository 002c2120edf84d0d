-- The last months have under 85% of the median daily volume of the six before, beyond chance.
select
    arg_max(episodes, month)::bigint as affected,
    format(
        'The last month, {}, has {:,} episodes against a usual {:,}. Results from {} on are provisional, and are left '
        || 'out of the comparison of units.',
        strftime(max(month), '%Y-%m'), affected, arg_max(usual, month)::bigint, strftime(min(month), '%Y-%m')
    ) as message,
    strftime(max(month), '%Y-%m') as subject
from late_months
having count(*) > 0
