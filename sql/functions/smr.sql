-- Each unit's standardised ratio, for a table with unit, observed and expected. Its 95% interval is Byar's
-- approximation to the exact Poisson one.
create or replace macro smr(table_name) as table
    with totals as (
        select
            unit,
            count(*) as cases,
            sum(observed)::bigint as observed,
            sum(expected::decimal(18, 17))::double as expected
        from $checked_cases
        group by unit
    )

    select
        *,
        observed / nullif(expected, 0) as ratio,
        observed * (1 - 1 / (9 * greatest(observed, 1)) - 1.959964 / (3 * sqrt(greatest(observed, 1)))) ^ 3
        / nullif(expected, 0) as ratio_lower,
        (observed + 1) * (1 - 1 / (9 * (observed + 1)) + 1.959964 / (3 * sqrt(observed + 1))) ^ 3
        / nullif(expected, 0) as ratio_upper
    from totals
    order by unit;
