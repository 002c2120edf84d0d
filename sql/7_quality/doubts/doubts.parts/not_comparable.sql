-- One row per result that is checked for data problems (an alert's cases, or a unit's months in the comparison between
-- units) at a unit that has too few events to be compared with the others. It may treat other patients, or not record
-- every event. The row has a sentence that warns readers of this, and no corrected figures can be given. An alert gets
-- the row only if it has fewer events than expected (`gap` < 0).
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
-- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
where is_own and not comparable and (gap < 0 or period = 'compared')
