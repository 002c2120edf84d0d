-- Picks the runs of months in which a hospital's recording most clearly differed, and scores the `evidence` for each.
-- recording_changes then decides whether that is enough. There is one row per series and chosen run (`stretch`).
-- A series is the monthly count (`total`, out of `cases`) of one thing at one hospital, such as its stays with
-- `emergency` empty. A run is `since` or `until` some month, `one month`, or the `whole` series. The `rest_` columns
-- are what the run is compared with: the series' other months or, for a whole series, the other hospitals.
with tested as (
    select
        *,
        total / cases as rate,
        rest_total / rest_cases as rest_rate,
        (total + rest_total) / (cases + rest_cases) as pooled_rate,
        -- The Poisson log likelihood ratio of two separate rates against one pooled rate.
        total * ln(greatest(rate, 1e-12) / pooled_rate) + rest_total * ln(greatest(rest_rate, 1e-12) / pooled_rate)
            as log_likelihood_ratio,
        sign(rate - rest_rate) as direction
    from recording_stretches
    -- A total under five says nothing about what is usual, and a log likelihood ratio of 3 or less could never pass the
    -- later test. `side` is 1 or -1 where only a rise or only a fall is looked for, and otherwise 0.
    where total + rest_total >= 5 and side in (0, direction) and log_likelihood_ratio > 3
    -- Keep every single month. Of the other runs, keep the clearest, and also the comparison with other hospitals.
    qualify stretch = 'one month' or row_number() over (
        partition by series_id, stretch = 'whole' order by log_likelihood_ratio desc, from_month asc, stretch asc
    ) = 1
),

-- Each month of the series, with the count that the two rates predict for it (`fitted`).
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

-- Measure how much the counts vary. Also sum the other hospitals' counts, to show if the change is this one's own.
summed as (
    select
        series_id,
        stretch,
        from_month,
        count(*) as months,
        sum((total - fitted) ^ 2 / nullif(fitted, 0)) as pearson,
        -- Variance over mean, which exceeds 1 where a stay can add several to the count, as with diagnoses.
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
    -- Counts that vary more than Poisson counts give weaker evidence. The overdispersion is Pearson's chi-squared over
    -- its degrees of freedom, and is capped at 4 because a gradual change inflates it too.
    if(stretch in ('since', 'until'), least(coalesce(pearson, 0) / greatest(months - 2, 1), 4), 1) as overdispersion,
    log_likelihood_ratio / greatest(overdispersion, variance_of_a_count, 1) as evidence
from tested
inner join summed using (series_id, stretch, from_month)
