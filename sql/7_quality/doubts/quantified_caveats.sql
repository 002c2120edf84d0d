-- One row per judged period and possible data problem or sensitivity check. It explains the result
-- (`check_data_first`) only if it closes a third of the gap between observed and expected, and what remains is within
-- chance. For an alert, the corrected cases must reach no limit. For the comparison with other units, z must be under
-- 3.
-- A problem that cannot be quantified always flags the result. Otherwise the result stands, and the unit is also asked
-- about any problem that closes a fifth of the gap. A comparison with z under 3, inside the funnel, needs no
-- explaining.
with outside_funnel as (
    select indicator, unit from funnel_bands
    where band <> 'as_expected'
),

weighed as (
    select
        *,
        (corrected_observed - corrected_expected) / sqrt(nullif(corrected_variance, 0)) as z,
        if(period = 'alert', reaches_limit, sign(gap) * z >= 3) is true as remains,
        period = 'alert' or doubt = 'few_deaths' or abs(gap) >= 3 * sqrt(greatest(variance, 1e-9))
        or (indicator, unit) in (select (indicator, unit) from outside_funnel) as has_gap
    from corrected_periods
    inner join judged_periods using (period_id)
    left join corrected_cusums using (period_id, doubt)
)

select
    period,
    found_id,
    chart as indicator,
    unit,
    doubt,
    corrected_observed as observed,
    corrected_expected as expected,
    corrected_variance as variance,
    z,
    share_of_gap,
    has_gap and (share_of_gap is null or (share_of_gap >= 1 / 3 and not remains)) as check_data_first,
    words || if(
        share_of_gap is null,
        '.',
        format(
            ', it had {:,} {} against {:,.1f} expected.',
            corrected_observed, if(corrected_observed = 1, rtrim(event_name, 's'), event_name), corrected_expected
        )
    ) as message,
    case
        when has_gap and coalesce(share_of_gap >= 1 / 5, true) then coalesce(weighed.question, usual_question)
    end as question
from weighed
left join caveat_questions using (doubt)
