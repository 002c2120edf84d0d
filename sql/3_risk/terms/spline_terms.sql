-- The curved terms of each natural cubic spline, at each value that a case has: two fewer than its knots, beside the
-- straight one. They are scaled and named as in Harrell's rms, with the knots added: age'(48 60 67 77), age''(...).
-- Empty unless an indicator uses: risk.splines.
with curves as (
    select
        indicator,
        variable_order,
        variable,
        spline_knots.knots,
        spline_knots.knots[-2] as last_but_one,
        spline_knots.knots[-1] as last_knot,
        unnest(range(1, length(spline_knots.knots) - 1)) as number
    from spline_knots
    inner join risk_variables using (indicator, variable)
),

named as (
    select
        *,
        knots[number] as knot,
        variable || repeat('''', number)
        || format('({})', array_to_string(list_transform(knots, lambda knot: printf('%.15g', knot)), ' ')) as term
    from curves
),

seen as (
    select distinct indicator, variable_order, value from pattern_values
    semi join curves using (indicator, variable_order)
)

select
    indicator,
    variable_order,
    value,
    term,
    (
        greatest(value - knot, 0) ^ 3
        - greatest(value - last_but_one, 0) ^ 3 * (last_knot - knot) / (last_knot - last_but_one)
        + greatest(value - last_knot, 0) ^ 3 * (last_but_one - knot) / (last_knot - last_but_one)
    ) / (last_knot - knots[1]) ^ 2 as term_value
from seen
inner join named using (indicator, variable_order)
