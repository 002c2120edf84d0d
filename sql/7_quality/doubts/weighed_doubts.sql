-- One row per judged period and doubt about its data. A doubt marks the period if it closes a third or more of the gap
-- between observed and expected, or if it cannot be sized. A unit's whole time is marked for a sized doubt only where
-- its gap is beyond chance, at two standard deviations: any doubt would close a gap that is next to nothing.
select
    period,
    found_id,
    chart as indicator,
    unit,
    doubt,
    observed_without::bigint as observed,
    expected_without as expected,
    1 - (observed_without - expected_without) / gap as share_of_gap,
    coalesce(share_of_gap >= 1 / 3, true)
    and (
        period = 'alert' or doubt in ('few_deaths', 'not_comparable') or abs(gap) >= 2 * sqrt(judged_periods.expected)
    ) as check_data_first,
    words || if(
        share_of_gap is null,
        '.',
        format(
            ': {:,} {} against {:,.1f}.',
            observed_without::bigint, if(observed_without = 1, rtrim(event_name, 's'), event_name), expected_without
        )
    ) as message
from doubts
inner join judged_periods using (period_id)
