-- One row per change in how a hospital records something, or lasting difference from other hospitals. Such a change can
-- raise or hide an alert with no change in care, so findings name it and alerts are checked against it.
-- An earlier step found the runs of months (`stretch`) in which each monthly count, such as the stays with `emergency`
-- empty, differs most. This step keeps the runs that are both significant and large. `rate` is the count (`total`) over
-- its denominator (`cases`) in the run. `rest_rate` is the same in the other months or, if the run is the `whole`
-- series, at the other hospitals. `unit` is the hospital, and is empty for a change at all of them.
with counted as (
    select unit, count(distinct series_id) as series_of_unit from recording_series
    group by unit
),

found as (
    select
        *,
        -- The log of rate / rest_rate, made positive by `direction` (1 for a rise, -1 for a fall). A count of zero is
        -- taken as a half. `others_change` is the same for the other hospitals, if they have a count of ten or more.
        direction * ln(greatest(total, 0.5) / cases / greatest(rest_total, 0.5) * rest_cases) as own_change,
        case
            when stretch <> 'whole' and others_total + rest_others_total >= 10 and others_cases * rest_others_cases > 0
                then direction * ln((others_total + 0.5) / others_cases / (rest_others_total + 0.5) * rest_others_cases)
        end as others_change,
        case when stretch = 'one month' then from_month end as single_month,
        -- How far the count is from what the usual rate would give.
        abs(total - cases * rest_rate) as moved
    from clearest_stretches
    inner join recorded_things using (thing_id)
    inner join counted using (unit)
    where
        -- `evidence` is a log likelihood ratio. Requiring ln(number of tests / 0.02) keeps the probability of any false
        -- finding for a hospital near 2%.
        evidence >= ln(series_of_unit * if(stretch = 'one month', months, 1) / 0.02)
        -- The change must be large, beyond any at the other hospitals. recording_rules sets these two minimum sizes.
        and own_change - greatest(others_change, 0) >= ln(least_ratio)
        and abs(rate - rest_rate) >= least_gap
)

select
    measure,
    indicator,
    column_name,
    level,
    nullif(unit, '') as unit,
    what,
    stretch,
    from_month as from_date,
    last_day(to_month) as to_date,
    -- A rate is an average over the months named. It may have changed again within them.
    case
        when from_month = to_month then strftime(from_month, 'in %B %Y')
        else strftime(from_month, 'from %B %Y to ') || strftime(to_month, '%B %Y')
    end as period_words,
    format(
        if(
            measure = 'coding_depth',
            '{0}, {1} stays had an average of {3:.2f} {2} each, against {4:.2f} before',
            '{0}, an average of {5:.0f}% of {1} stays had {2}, against {6:.0f}% before'
        ),
        upper(period_words[1]) || period_words[2:], if(found.unit = '', 'all hospitals''', 'its'), what,
        rate, rest_rate, 100 * rate, 100 * rest_rate
    ) as change_words,
    direction,
    total::bigint as total,
    cases,
    rate,
    rest_total::bigint as rest_total,
    rest_rate,
    cases * rest_rate as usual,
    evidence
from found
window same_change as (partition by measure, indicator, column_name, level, direction, single_month)
-- Report a change at all hospitals (unit '') only if the hospitals with their own rows make up under half of it.
qualify found.unit <> '' or sum(if(found.unit = '', 0, moved)) over same_change < moved / 2
