-- Five or more different dates centuries ahead. A placeholder for "not yet" is always the same, so these are real dates
-- with wrong years, whatever max_rejected allows.
select
    format(
        '{} has {:,} different dates far in the future, from {} to {}, in {}. So many are no placeholder. If their '
        || 'years are of another calendar, convert them: the Buddhist year is 543 higher.',
        column_name, count(distinct value), min(value), max(value), min(file)
    ) as problem
from rejected_rows
where starts_with(reason, 'says still') or starts_with(reason, 'is centuries ahead')
group by input, column_name
having count(distinct value) >= 5
