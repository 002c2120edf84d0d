-- A data caveat: one row per judged period of a unit that has too few events to be comparable with the others. It
-- applies to the comparison period, and to alerts for fewer events than expected. It cannot be quantified.
select
    period_id,
    'not_comparable' as doubt,
    format(
        'It is not comparable with the others. From {} to {} it had {:,} {}, against {:,.1f} expected. With so few, '
        || 'it may treat a different kind of patient, or may not record all its {}',
        strftime(compared_units.from_date, '%B %Y'), strftime(compared_units.to_date, '%B %Y'), compared_units.observed,
        if(compared_units.observed = 1, rtrim(event_name, 's'), event_name), compared_units.expected, event_name
    ) as words
from judged_periods
inner join compared_units using (indicator, unit)
where is_own and not comparable and (gap < 0 or period = 'compared')
