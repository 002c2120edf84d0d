-- This run's knots, and those of the indicators that it does not define.
with defined as (
    select * from spline_knots
    union all
    select * from varied_spline_knots
)

select * from defined
union all
select * from stored_spline_knots
anti join defined using (indicator)
