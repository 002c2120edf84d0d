-- One row per multilevel model and unit type. Two patients of one ward also share its hospital, so an inner unit's ICC
-- and MOR count both variances. Each measure is derived per draw, and an estimate under mcmc is the draws' median.
with per_draw as (
    select
        *,
        sum(variance) over (one_draw order by depth) as shared,
        shared / (sum(variance) over one_draw + pi() ^ 2 / 3) as icc,
        exp(0.6744897501960817 * sqrt(2 * shared)) as mor
    from profile_variance_draws
    window one_draw as (partition by indicator, model, draw)
),

summaries as (
    select
        indicator,
        model,
        depth,
        measure,
        coalesce(any_value(value) filter (where draw = 0), median(value)) as estimate,
        -- Where an estimate lies on a boundary, the draws can all fall to one side of it.
        least(estimate, quantile_cont(value, 0.025) filter (where draw > 0)) as low,
        greatest(estimate, quantile_cont(value, 0.975) filter (where draw > 0)) as high
    from (
        select *, unnest(['variance', 'icc', 'mor']) as measure, unnest([variance, icc, mor]) as value from per_draw
    ) as measures
    group by indicator, model, depth, measure
),

-- The two models are fitted apart on the same cases, so their draws give the PCV no valid interval.
changes as (
    select
        indicator,
        later.model,
        depth,
        'pcv' as measure,
        later.estimate / earlier.estimate - 1 as pcv,
        null as low,
        null as high
    from summaries as later
    inner join summaries as earlier using (indicator, depth, measure)
    where later.measure = 'variance' and later.model = 4 and earlier.model = 3 and earlier.estimate > 0
),

figures as (
    select * from summaries
    union all
    select * from changes
),

unit_counts as (
    select indicator, depth, unit_type, count(*) as units
    from profile_units
    group by all
)

select
    indicator,
    model,
    unit_type,
    depth,
    units,
    max(estimate) filter (where measure = 'variance') as variance,
    max(low) filter (where measure = 'variance') as variance_lower,
    max(high) filter (where measure = 'variance') as variance_upper,
    max(estimate) filter (where measure = 'icc') as icc,
    max(low) filter (where measure = 'icc') as icc_lower,
    max(high) filter (where measure = 'icc') as icc_upper,
    max(estimate) filter (where measure = 'mor') as mor,
    max(low) filter (where measure = 'mor') as mor_lower,
    max(high) filter (where measure = 'mor') as mor_upper,
    max(estimate) filter (where measure = 'pcv') as pcv,
    max(low) filter (where measure = 'pcv') as pcv_lower,
    max(high) filter (where measure = 'pcv') as pcv_upper
from profile_fits
inner join unit_counts using (indicator)
left join figures using (indicator, model, depth)
where model >= 3
group by all
order by indicator, model, depth
