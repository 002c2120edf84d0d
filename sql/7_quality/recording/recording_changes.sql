-- One row per change in how a hospital records something, or lasting difference from other hospitals. Such a change can
-- raise or hide an alert with no change in care, so findings name it and alerts are checked against it.
-- A series is the monthly count of one thing at one hospital (see recording_series), and its row gives the stretch of
-- months that differs most clearly from the rest. `unit` is the hospital, and is empty for a change at all of them.
-- `evidence` is the Poisson log likelihood ratio of two rates against one, divided by the overdispersion between months
-- (from 1 to 4). It must reach ln(tests / 0.02), which keeps the probability of any false finding for a hospital near
-- 2%. The change must also be large enough, both in itself and beside the other hospitals' change in the same months.
with tested as (
    select
        *,
        -- `total` is the count and `cases` its denominator. `rest_` marks the months that the stretch is compared with.
        total / cases as rate,
        rest_total / rest_cases as rest_rate,
        (total + rest_total) / (cases + rest_cases) as pooled_rate,
        total * ln(greatest(rate, 1e-12) / pooled_rate) + rest_total * ln(greatest(rest_rate, 1e-12) / pooled_rate)
            as log_likelihood_ratio,
        coalesce(spread / nullif(rate, 0), 0) + coalesce(rest_spread / nullif(rest_rate, 0), 0) - total - rest_total
            as pearson,
        if(stretch in ('since', 'until'), least(pearson / greatest(months - 2, 1), 4), 1) as overdispersion,
        log_likelihood_ratio / greatest(overdispersion, variance_of_a_count, 1) as evidence,
        sign(rate - rest_rate) as direction
    from recording_stretches
    -- A handful of counts that happen to fall together says nothing about what is usual.
    where total + rest_total >= 5 and side in (0, direction) and log_likelihood_ratio > 3
    -- Keep every single month. Of the other stretches, keep the clearest, and also the comparison with other hospitals.
    qualify stretch = 'one month' or row_number() over (
        partition by series_id, stretch = 'whole' order by log_likelihood_ratio desc, from_month asc, stretch asc
    ) = 1
),

named as (
    select distinct series_id, measure, indicator, column_name, level, unit, what from recording_series
),

counted as (
    select *, count(*) over (partition by unit) as series_of_unit from named
),

found as (
    select
        *,
        -- A count of zero is taken as a half.
        direction * ln(greatest(total, 0.5) / cases / greatest(rest_total, 0.5) * rest_cases) as own_change,
        case
            when stretch <> 'whole' and others_total + rest_others_total >= 10 and others_cases * rest_others_cases > 0
                then direction * ln((others_total + 0.5) / others_cases / (rest_others_total + 0.5) * rest_others_cases)
        end as others_change,
        case when stretch = 'one month' then from_month end as single_month,
        abs(total - cases * rest_rate) as moved
    from tested
    inner join counted using (series_id)
    where
        evidence >= ln(series_of_unit * if(stretch = 'one month', months, 1) / 0.02)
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
-- A change in all hospitals together is named only if the hospitals that are named do not make up half of it.
qualify found.unit <> '' or sum(if(found.unit = '', 0, moved)) over same_change < moved / 2
