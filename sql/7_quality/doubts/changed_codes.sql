-- Each three-character code that a unit has taken up or dropped as a principal diagnosis. From some month on, its share
-- of the unit's cases is five times its earlier share or a fifth of it, after allowing for how it moved at the other
-- units, and by six standard errors. Its cases must hold ten events, and a twentieth of the unit's. Half of each figure
-- will do if its share of the unit's events has moved by a quarter, as when only the dying are given the code.
-- A code whose share at all units has moved tenfold that way, and that five units would be named for, is an epidemic:
-- it reaches each in its own time.
-- Needs: risk.by_diagnosis.
with counts as (
    select
        indicator,
        unit,
        principal_code,
        date_trunc('month', discharged)::date as month,
        count(*) as cases,
        sum(observed) as events
    from cases
    semi join code_classes using (indicator)
    group by all
),

coded as (
    select indicator, unit, category, month, sum(cases) as cases, sum(events) as events
    from counts
    inner join grouped_codes using (indicator, principal_code)
    anti join variations using (indicator)
    group by all
),

of_units as (
    select indicator, unit, month, sum(cases) as unit_cases, sum(events) as unit_events from coded
    group by all
),

of_codes as (
    select indicator, category, month, sum(cases) as code_cases from coded
    group by all
),

of_months as (
    select indicator, month, sum(unit_cases) as all_cases from of_units
    group by all
),

categories as (
    select distinct indicator, category from of_codes
),

-- From the first month to the highest, and from the highest to the last.
swings as (
    select
        indicator,
        category,
        max(coalesce(code_cases, 0) / all_cases) as highest,
        highest >= 10 * arg_min((coalesce(code_cases, 0) + 1) / all_cases, month) as has_risen,
        highest >= 10 * arg_max((coalesce(code_cases, 0) + 1) / all_cases, month) as has_fallen
    from categories
    inner join of_months using (indicator)
    left join of_codes using (indicator, category, month)
    group by indicator, category
),

deadly as (
    select indicator, unit, category from coded
    group by all
    having sum(events) >= 10
),

-- `usual` is the cases that the unit would have with the code at the other units' share.
months as (
    select
        indicator,
        unit,
        category,
        month,
        unit_cases,
        unit_events,
        coalesce(cases, 0) as cases,
        coalesce(events, 0) as events,
        (unit_cases * (coalesce(code_cases, 0) - coalesce(cases, 0) + 0.5) / (all_cases - unit_cases + 0.5))
        ::decimal(38, 9) as usual
    from deadly
    inner join of_units using (indicator, unit)
    inner join of_months using (indicator, month)
    left join of_codes using (indicator, category, month)
    left join coded using (indicator, unit, category, month)
),

steps as (
    select
        indicator,
        unit,
        category,
        month,
        sum(cases) over earlier as cases_before,
        sum(cases) over later as cases_after,
        sum(unit_cases) over earlier as all_before,
        sum(unit_cases) over later as all_after,
        ln((cases_after + 0.5) / all_after) - ln((cases_before + 0.5) / all_before) as own_move,
        ln((cases_after + 0.5) / sum(usual) over later)
        - ln((cases_before + 0.5) / sum(usual) over earlier) as own_part,
        greatest(least(sign(own_move) * own_part, abs(own_move)), 0) as move,
        move / sqrt(1 / (cases_before + 0.5) + 1 / (cases_after + 0.5)) as z,
        if(own_move > 0, sum(events) over later, sum(events) over earlier) as events_with_code,
        if(own_move > 0, sum(unit_events) over later, sum(unit_events) over earlier) as events_in_all,
        sign(own_move) * (
            sum(events) over later / nullif(sum(unit_events) over later, 0)
            - sum(events) over earlier / nullif(sum(unit_events) over earlier, 0)
        ) as events_moved,
        -- The month that divides the cases best, by likelihood.
        cases_before * ln((cases_before + 0.5) / all_before) + cases_after * ln((cases_after + 0.5) / all_after) as fit
    from months
    window
        earlier as (
            partition by indicator, unit, category order by month rows between unbounded preceding and 1 preceding
        ),
        later as (
            partition by indicator, unit, category order by month rows between current row and unbounded following
        )
),

clearest as (
    select * from steps
    where all_before is not null
    qualify row_number() over (partition by indicator, unit, category order by fit desc, month asc) = 1
)

select
    indicator,
    unit,
    category,
    month as changed_from,
    cases_before::bigint as cases_before,
    cases_after::bigint as cases_after,
    cases_before / all_before as share_before,
    cases_after / all_after as share_after,
    events_with_code::bigint as events
from clearest
inner join swings using (indicator, category)
where
    ((move >= ln(5) and z >= 6) or (move >= ln(2.5) and z >= 3 and events_moved >= 0.25))
    and events_with_code >= greatest(10, events_in_all / 20)
qualify not (if(own_move > 0, has_risen, has_fallen) and count(*) over (partition by indicator, category) >= 5)
