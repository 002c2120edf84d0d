-- Adds up each check on a unit's excess over the indicators that rank it, such as stroke and heart failure mortality. A
-- check is another way of working out the expected events, and an excess must survive all of them to be called high.
-- There is one row per comparable unit, kind of event and check, with observed minus expected (`gap`) and its z-score.
-- An indicator to which a check does not apply adds its published figures.
with unit_check_names as (
    select distinct event_name, unit_type, unit, check_name
    from ranked_parts
    inner join checks_of_units using (indicator, unit)
),

indicator_checks as (
    select
        event_name,
        unit_type,
        unit,
        check_name,
        indicator,
        description,
        question,
        -- Some data problems have no corrected figures, and so could explain any excess.
        explains and checks.observed is null as is_unquantified,
        -- An episode can be a case of two indicators, but counts once. The `counted_` columns are this indicator's
        -- figures without such repeats, and the check's figures are reduced in the same proportion.
        coalesce(checks.observed * coalesce(counted_observed / nullif(ranked.observed, 0), 1), counted_observed)
            as checked_observed,
        coalesce(checks.expected * counted_share, counted_expected) as checked_expected,
        coalesce(checks.variance, information) * counted_share as checked_variance,
        -- How far the check moves this indicator's observed minus expected events.
        abs(if(
            is_unquantified, counted_excess, checked_observed - checked_expected - counted_observed + counted_expected
        )) as moved_by,
        count(*) over (partition by event_name, unit_type, unit, check_name) as indicators
    from ranked_parts as ranked
    inner join unit_check_names using (event_name, unit_type, unit)
    left join checks_of_units as checks using (indicator, unit, check_name)
)

select
    event_name,
    unit_type,
    unit,
    check_name,
    sum(checked_observed - checked_expected order by indicator) as gap,
    gap / sqrt(nullif(sum(checked_variance order by indicator), 0)) as z,
    bool_or(is_unquantified) is true as is_unquantified,
    -- The description and question come from the indicator that the check changes most.
    arg_max(
        if(indicators > 1, title || ': ' || description, description), (moved_by, indicator)
    ) as description,
    arg_max(question, (moved_by, indicator)) as question
from indicator_checks
inner join indicator_definitions using (indicator)
group by event_name, unit_type, unit, check_name
