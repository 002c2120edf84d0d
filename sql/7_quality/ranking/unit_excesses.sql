-- Works out the figures that rank each unit, such as a hospital, in the months that are compared. There is one row per
-- unit and kind of event, such as deaths, summed over the indicators that are ranked. A charted unit with no cases in
-- those months has a row too, because it needs a verdict.
-- `excess` is observed minus expected events, shrunk towards zero by a random-effects model. `robust_excess` is the
-- part of it that remains under the least favourable check, which is another way of working out the expected events.
with totals as (
    select
        event_name,
        unit_type,
        unit,
        comparable,
        -- An episode can be a case of two indicators. The `counted_` columns count it under only one.
        sum(counted_cases)::bigint as cases,
        sum(counted_observed)::bigint as observed,
        sum(counted_expected order by indicator) as expected,
        sum(information * counted_share order by indicator) as variance,
        min(from_date) as from_date,
        max(to_date) as to_date,
        string_agg(distinct compared_with, ', or ' order by compared_with) as compared_with,
        bool_and(is_recalibrated) as is_recalibrated,
        sum(counted_excess order by indicator) as total,
        -- The two arms of the excess's interval. The indicators' errors are taken as independent.
        sqrt(sum(counted_share * (predicted - predicted_lower) ^ 2 order by indicator)) as below,
        sqrt(sum(counted_share * (predicted_upper - predicted) ^ 2 order by indicator)) as above,
        first(indicator order by counted_excess desc, indicator asc) as top_indicator
    from ranked_parts
    group by event_name, unit_type, unit, comparable
),

charted_units as (
    select
        event_kind as event_name,
        event_kinds.unit_type,
        unit,
        min(name) as name,
        min(indicator) as any_indicator,
        min(from_date) as period_from,
        max(to_date) as period_to
    from units
    inner join event_kinds using (indicator)
    inner join compared_periods using (indicator)
    where units.unit_type = event_kinds.unit_type
    group by all
),

-- The smallest share of observed minus expected events (`gap`) that any check leaves.
surviving_shares as (
    select
        event_name,
        unit_type,
        unit,
        any_value(gap) filter (where check_name = 'as_published') as published_gap,
        any_value(z) filter (where check_name = 'as_published') as z,
        greatest(if(published_gap > 0, min(gap), max(gap)) / nullif(published_gap, 0), 0) as share_surviving
    from ranked_checks
    group by event_name, unit_type, unit
)

select
    event_name,
    unit,
    unit_type,
    name,
    coalesce(top_indicator, any_indicator) as indicator,
    comparable is not false as comparable,
    coalesce(cases, 0) as cases,
    coalesce(totals.observed, 0) as observed,
    coalesce(totals.expected, 0) as expected,
    coalesce(variance, 0) as variance,
    z,
    -- The events expected if the odds tripled, taking all cases to have one risk that gives the same mean and variance.
    3 * totals.expected / (3 - 2 * totals.variance / nullif(totals.expected, 0)) as tripled,
    ((tripled - totals.expected) / sqrt(nullif(totals.variance, 0)) >= 3) is not true as has_too_few_cases,
    -- With few cases z is too large, so an excess also needs three events and a Poisson z of 3 (Byar's approximation).
    3 * sqrt(totals.observed) * (1 - 1 / (9 * totals.observed) - cbrt(totals.expected / totals.observed)) as poisson_z,
    (abs(z) >= 3 and (not has_too_few_cases or (totals.observed >= 3 and poisson_z >= 3))) is true as is_beyond_chance,
    coalesce(from_date, period_from) as from_date,
    coalesce(to_date, period_to) as to_date,
    coalesce(compared_with, format('all comparable {}s', replace(unit_type, '_', ' '))) as compared_with,
    is_recalibrated,
    -- The sum is held between zero and observed minus expected, as differences of opposite sign can shrink unequally.
    case
        when totals.comparable
            then least(
                greatest(total, least(totals.observed - totals.expected, 0)),
                greatest(totals.observed - totals.expected, 0)
            )
    end as excess,
    excess - below as excess_lower,
    excess + above as excess_upper,
    excess * coalesce(share_surviving, 0) + 0 as robust_excess -- Adding zero turns -0 into 0.
from charted_units
left join totals using (event_name, unit_type, unit)
left join surviving_shares using (event_name, unit_type, unit)
-- If a hospital and another type of unit have the same identifier, keep the hospital.
qualify row_number() over (partition by event_name, unit order by unit_type <> 'hospital', unit_type) = 1
