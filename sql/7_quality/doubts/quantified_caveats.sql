-- Decides whether a possible data problem explains a result. A result is an alert (`period` is 'alert'), or a unit's
-- comparison with other units. There is one row per result and problem (`doubt`), with the observed and expected events
-- after correcting for the problem, and a sentence for readers.
-- A problem flags the result (`check_data_first`) if it has no corrected figures, or if it removes a third of observed
-- minus expected (`gap`) and leaves the rest within chance. The unit is asked about any problem that removes a fifth.
with outside_funnel as (
    select indicator, unit from funnel_bands
    where band <> 'as_expected'
),

tested as (
    select
        *,
        (corrected_observed - corrected_expected) / sqrt(nullif(corrected_variance, 0)) as z,
        -- The result remains if an alert's corrected CUSUM still reaches a limit, or a comparison's z is still 3.
        if(period = 'alert', reaches_limit, sign(gap) * z >= 3) is true as remains,
        -- A comparison that is inside the funnel's limits with a z under 3 has no difference to explain.
        period = 'alert' or doubt = 'few_deaths' or abs(gap) >= 3 * sqrt(greatest(variance, 1e-9))
        or (indicator, unit) in (select (indicator, unit) from outside_funnel) as has_difference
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
    has_difference and (share_of_gap is null or (share_of_gap >= 1 / 3 and not remains)) as check_data_first,
    -- The `cause` of a correction, such as a low rate of transfers, is given only if the correction matters.
    concat_ws(' ', case when share_of_gap >= 1 / 5 then cause end, words) || if(
        share_of_gap is null,
        '.',
        format(', {:,.1f} {} would be expected, and it had {:,}.', corrected_expected, event_name, corrected_observed)
    ) || if(
        share_of_gap is not null and (check_data_first or (period = 'compared' and has_difference and not remains)),
        ' Any difference that remains could be chance.',
        ''
    ) as message,
    case
        when has_difference and coalesce(share_of_gap >= 1 / 5, true) then coalesce(tested.question, usual_question)
    end as question
from tested
left join caveat_questions using (doubt)
