-- Periods with too few events, at a unit that is set apart. This cannot be sized.
select
    period_id,
    'not_comparable' as doubt,
    format(
        'It is not comparable: from {} to {} it had {:,} {} where {:,.1f} would be expected from {}. With so few, it '
        || 'either treats other patients or does not record them all',
        compared_units.from_date, compared_units.to_date, compared_units.observed,
        if(compared_units.observed = 1, rtrim(event_name, 's'), event_name), compared_units.expected,
        compared_units.compared_with
    ) as words
from judged_periods
inner join compared_units using (indicator, unit)
where is_own and not comparable and (gap < 0 or period = 'compared')
