-- A value of a numeric risk term that seems to be a code for "not known", such as 99, 999.9, 888 or -9. Fitting it
-- would bend every risk, and leaving its cases out unasked could hide a rise in deaths, so the build stops.
-- Such a value is written like a code, and lies far from the bulk of the other values: their 5th to 95th percentiles.
-- It is no part of a long tail, as it has at least as many cases as all the other values that lie half as far out.
-- A negative one need only outnumber the other negative values, but -1 is real on a scale that has a 0.
-- Empty unless an indicator uses: risk.numeric or risk.splines.
with amounts as (
    select
        indicator,
        variable,
        numbers[variable] as amount,
        count(*) as cases,
        regexp_full_match(printf('%.15g', amount), '-1|-[789]|-?(9+[6-9]|8{2,}|7{2,})(\.9+)?') as is_like_code
    from risk_variables
    inner join cases using (indicator)
    where kind = 'number'
    group by indicator, variable, amount
),

ordinary as (
    select
        indicator,
        variable,
        amount as other_amount,
        cases as other_cases,
        sum(cases) over (term order by amount) / sum(cases) over term as percentile
    from amounts
    where not is_like_code
    window term as (partition by indicator, variable)
),

bulks as (
    select
        indicator,
        variable,
        min(other_amount) filter (where percentile >= 0.05) as lowest,
        min(other_amount) filter (where percentile >= 0.95) as highest,
        coalesce(sum(other_cases) filter (where other_amount < 0), 0) as negative_cases,
        bool_or(other_amount = 0) as has_zero
    from ordinary
    group by indicator, variable
),

outlying as (
    select
        *,
        least(greatest(amount, lowest), highest) as edge,
        -- A value that only a few cases have must lie further out.
        abs(amount - edge) >= greatest((highest - lowest) * if(cases >= 5, 0.5, 1.5), abs(edge) / 5) as is_far
    from amounts
    inner join bulks using (indicator, variable)
    where is_like_code and amount <> edge and not (amount = -1 and has_zero)
),

codes as (
    select variable, amount, cases, lowest, highest
    from outlying
    inner join ordinary using (indicator, variable)
    group by indicator, variable, amount, cases, lowest, highest, is_far, negative_cases
    having
        (is_far and cases >= sum(if((other_amount - edge) / (amount - edge) >= 0.5, other_cases, 0)))
        or (amount < 0 and lowest >= 0 and cases > negative_cases)
)

select
    format(
        '{0} is {1} in {2:,} of the cases, while most values lie from {3:g} to {4:g}, so {1} seems to be a code for '
        || '"not known". If it is, empty those cells, or write this in mapping SQL: nullif({0}::double, {1}) as {0}. '
        || 'Cases with an empty value are left out, and reported. If it is a real value, write it as {5}.',
        variable, printf('%.15g', amount), cases, lowest, highest, printf('%.15g', amount + 0.001)
    ) as problem
from codes
qualify row_number() over (partition by variable, amount order by cases desc, lowest asc, highest asc) = 1
order by variable, amount
