-- One row per series and run of months that may be a change in recording, with the strength of the `evidence` for it.
-- A series is the monthly count (`total`, out of `cases`) of one thing at one hospital, such as its stays with
-- `emergency` empty. `rate` is that share in the run, and `rest_rate` is the share in the months outside it (or at the
-- other hospitals, if the run is the whole series). The evidence is the Poisson log likelihood ratio of those two rates
-- against one, divided by the overdispersion between months. A later step decides whether it is enough.
with tested as (
    select
        *,
        total / cases as rate,
        rest_total / rest_cases as rest_rate,
        (total + rest_total) / (cases + rest_cases) as pooled_rate,
        total * ln(greatest(rate, 1e-12) / pooled_rate) + rest_total * ln(greatest(rest_rate, 1e-12) / pooled_rate)
            as log_likelihood_ratio,
        sign(rate - rest_rate) as direction
    from recording_stretches
    -- A handful of counts that happen to fall together says nothing about what is usual.
    -- `side` is 1 or -1 where only a rise or only a fall is looked for.
    where total + rest_total >= 5 and side in (0, direction) and log_likelihood_ratio > 3
    -- Keep every single month. Of the other runs, keep the clearest, and also the comparison with other hospitals.
    qualify stretch = 'one month' or row_number() over (
        partition by series_id, stretch = 'whole' order by log_likelihood_ratio desc, from_month asc, stretch asc
    ) = 1
),

months as (
    select
        series_id,
        stretch,
        from_month,
        monthly.* exclude (series_id),
        month between from_month and to_month as is_within,
        monthly.cases * if(is_within, rate, rest_rate) as fitted
    from tested
    inner join recording_series as monthly using (series_id)
),

-- The other hospitals' counts in the same months show whether the change is this hospital's own.
summed as (
    select
        series_id,
        stretch,
        from_month,
        count(*) as months,
        sum((total - fitted) ^ 2 / nullif(fitted, 0)) as pearson,
        sum(squares) / nullif(sum(total), 0) as variance_of_a_count,
        sum(others_total) filter (where is_within) as others_total,
        sum(others_cases) filter (where is_within) as others_cases,
        sum(others_total) filter (where not is_within) as rest_others_total,
        sum(others_cases) filter (where not is_within) as rest_others_cases
    from months
    group by all
)

select
    *,
    if(stretch in ('since', 'until'), least(coalesce(pearson, 0) / greatest(months - 2, 1), 4), 1) as overdispersion,
    log_likelihood_ratio / greatest(overdispersion, variance_of_a_count, 1) as evidence
from tested
inner join summed using (series_id, stretch, from_month)
