-- One row per alert ever raised for an excess of events over the comparison period, with what this run did to it as
-- `change`. Its figures come from the ranking. An alert that this run does not continue is withdrawn, and keeps its
-- last figures.
with first_raised as (
    select alert_id, signalled_on from stored_alerts
),

continued as (
    select
        alert_id,
        'excess' as kind,
        surviving_excesses.indicator,
        event_name,
        unit,
        name,
        unit_type,
        'worse' as direction,
        'active' as state,
        2 as level,
        0 as signals,
        from_date,
        to_date,
        coalesce(signalled_on, to_date) as signalled_on,
        cases::integer as cases,
        observed::integer as observed,
        expected,
        compared_with || ' in the same months' as expected_from,
        false as provisional,
        false as check_data_first,
        false as awaiting_data,
        response,
        first_run_id,
        first_unit,
        case when old_state is null then 'appeared' when old_state <> 'active' then 'returned' end as change,
        'An alert was raised for more ' || split_part(event_name, ' (', 1) || ' than expected. ' || comparison_reason
            as detail
    from surviving_excesses
    left join first_raised using (alert_id)
    -- An excess over a whole period calls for the quality committee.
    inner join responses on responses.direction = 'worse' and responses.level = 2
),

ended as (
    select
        earlier.* exclude (base_indicator) replace (
            'withdrawn' as state,
            case
                when earlier.state <> 'active' then earlier.reason
                when comparison = 'high' then 'The alert was withdrawn, because another alert now covers it.'
                when comparison is null then 'The alert was withdrawn, because these results are no longer monitored.'
                else 'The alert was withdrawn, as the results are no longer clearly worse. ' || comparison_reason
            end as reason
        ),
        case when earlier.state = 'active' then 'withdrawn' end as change
    from relocated_alerts as earlier
    anti join continued using (alert_id)
    left join ranked_units using (event_name, unit)
    where kind = 'excess'
)

select * replace (coalesce(change in ('appeared', 'returned'), false) as is_new, coalesce(detail, reason) as detail)
from (
    select * from continued
    union all by name
    select * from ended
) as listed
