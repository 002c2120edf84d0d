-- One row per unit, ranked by its shrunken residual under model 3.
select
    indicator,
    unit_type,
    unit,
    depth,
    cases,
    events,
    residual,
    residual_lower,
    residual_upper,
    (rank() over (partition by indicator, unit_type order by round(residual, 12)))::integer as rank,
    case when residual_lower > 0 then 'higher' when residual_upper < 0 then 'lower' else 'as_expected' end as band
from profile_residuals
inner join profile_units using (indicator, depth, unit_type, unit)
where model = 3
