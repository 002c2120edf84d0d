-- Ranks the units, such as hospitals, and says how each compares with the others, whatever its alerts say. There is one
-- row per unit and kind of event, such as deaths, with a sentence for readers.
-- A difference from the expected events `survives` if its z-score is 3 or more under every check, each of which works
-- out the expected events in another way. An excess that does not survive is `check_data`, and never "as expected",
-- because a unit whose patients really are healthier also loses its excess under a check.
with challenged as (
    select
        event_name,
        unit_type,
        unit,
        bool_and(coalesce(sign(units.z) * checks.z >= 3, false) and not is_unquantified) as survives,
        count(*) - 1 as checks, -- One row is the published comparison itself.
        -- The check that leaves the least difference, or one that has no corrected figures (`is_unquantified`).
        arg_min(description, (not is_unquantified, sign(units.z) * checks.z, check_name))
        filter (where check_name <> 'as_published') as weakest_check,
        arg_min(checks.question, (not is_unquantified, sign(units.z) * checks.z, check_name)) as question,
        -- Even if the difference survives, the unit is asked about a check that removes a fifth of it.
        arg_min(checks.question, (sign(units.z) * gap, check_name)) as partial_question
    from unit_excesses as units
    inner join ranked_checks as checks using (event_name, unit_type, unit)
    where is_beyond_chance
    group by all
),

-- Units with so few events that they probably do not record them all, or treat another kind of patient.
not_comparable as (
    select indicator, unit, message, question as asked from quantified_caveats
    where period = 'compared' and doubt = 'not_comparable'
),

judged as (
    select
        *,
        case
            when not comparable then 'not_comparable'
            when is_beyond_chance and z > 0 then if(survives, 'high', 'check_data')
            when survives then 'low'
            when has_too_few_cases then 'too_few_cases'
            else 'as_expected'
        end as comparison,
        split_part(event_name, ' (', 1) as events, -- A name may end with a detail in brackets.
        format(
            'From {} to {} it had {:,} {}, against {:,.1f} expected.',
            strftime(from_date, '%B %Y'), strftime(to_date, '%B %Y'), observed,
            if(observed = 1, rtrim(events, 's'), events), expected
        ) as figures,
        not comparable or survives is false as check_data_first
    from unit_excesses
    left join challenged using (event_name, unit_type, unit)
    left join not_comparable using (indicator, unit)
)

select
    event_name,
    unit,
    unit_type,
    name,
    -- `robust_excess` is what remains of the excess after the checks. No unit is ranked if none differs from the rest.
    case
        when excess is not null and bool_or(round(excess, 9) <> 0) over ranking
            then rank() over (
                ranking order by round(robust_excess, 9) desc, round(excess, 9) desc, round(observed - expected, 9) desc
            )
    end::integer as rank,
    excess,
    excess_lower,
    excess_upper,
    indicator,
    check_data_first,
    case when check_data_first then coalesce(message, weakest_check) end as doubt,
    observed,
    expected,
    from_date,
    to_date,
    comparable,
    compared_with,
    cases,
    robust_excess,
    comparison,
    case
        when cases = 0 then 'It had no cases in the months that are compared.'
        when comparison = 'not_comparable'
            then figures || ' With so few, it must treat a different kind of patient, or not record them all.'
        when comparison = 'too_few_cases'
            then figures || ' It has so few patients that even a large rise would not show.'
        when survives and checks = 0 then figures || ' The difference is too large to be chance.'
        when survives
            then figures || ' The difference is too large to be chance, and none of our checks accounts for all of it.'
        when not survives then concat_ws(' ', figures, weakest_check)
        else figures || ' The difference is within normal variation.'
    end as comparison_reason,
    if(check_data_first, coalesce(asked, question), partial_question) as comparison_question
from judged
window ranking as (partition by event_name, unit_type)
