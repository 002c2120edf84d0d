-- Warns readers about a unit that has too few events to be compared with the others, as judged by an earlier step. It
-- may treat a different kind of patient, or not record every event. There is one row per result of such a unit (an
-- alert, or its comparison with other units), with a sentence for readers and no corrected figures.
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
-- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison. An alert
-- is included only if observed minus expected events (`gap`) is negative.
where is_own and not comparable and (gap < 0 or period = 'compared')
