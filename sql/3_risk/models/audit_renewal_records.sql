-- A renewed baseline that is to be fitted now, though the extract lacks some of its months. A model of the rest would
-- be stored, and described as one of the whole. A month is lacking if it lies outside the extract, or has under a
-- twentieth of the episodes of a median month of 20 or more. Months that exclude_dates leaves out on purpose do not
-- count.
-- Empty unless an indicator uses: baseline.renew.
with usual as (
    select median(episodes) as usual_episodes from extract_months
    where episodes > 0
),

months as (
    select
        baselines.indicator,
        applies_from,
        baseline_from,
        baseline_to,
        unnest(generate_series(date_trunc('month', baseline_from), baseline_to, interval 1 month))::date as month
    from baselines
    anti join variations using (indicator)
    anti join reusable_fits on baselines.indicator = reusable_fits.indicator and baseline_to = fitted_to
    where is_renewal
)

select
    format(
        'vladdb.toml: baseline.renew = {}: {} would be fitted on {} to {}, but the extract lacks {} of those months, '
        || 'from {}. Restore their records, choose a later date, or leave them out with cohort.exclude_dates.',
        applies_from, months.indicator, baseline_from, baseline_to, count(*), strftime(min(month), '%Y-%m')
    ) as problem
from months
left join extract_months using (month)
anti join excluded_dates on months.indicator = excluded_dates.indicator and month + 14 between lowest and highest
cross join usual
where episodes is null or (usual_episodes >= 20 and 20 * episodes < usual_episodes)
group by applies_from, months.indicator, baseline_from, baseline_to
