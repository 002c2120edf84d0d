-- Could a broken link to the death records explain a good result? There is one row per alert (`period_id`) for fewer
-- deaths than expected, in which too few of the deaths came after discharge. Better care would lower deaths in hospital
-- too. That share must be two standard errors below the baseline's, in the alert's cases or in all cases since it
-- began. `observed_without` is the deaths that there would be with the usual share after discharge.
-- Empty unless an indicator uses: outcome.death_within.
with deaths as (
    select indicator, unit, discharged, diagnosis_group, died is true as in_hospital
    from cases
    semi join outcome_definitions on cases.indicator = outcome_definitions.indicator and outcome.kind = 'death_within'
    left join grouped_codes using (indicator, principal_code)
    where observed = 1
),

period_deaths as (
    select
        period_id,
        deaths.unit = judged_periods.unit and discharged between from_date and to_date as is_within,
        deaths.unit = judged_periods.unit and discharged >= from_date as is_since,
        -- The usual share is that of the unit's own baseline if it is `compared_with` that, and otherwise all units'.
        discharged between baseline_from and baseline_to and (deaths.unit <> compared_with) is not true as is_usual,
        in_hospital
    from judged_periods
    inner join deaths using (indicator)
    where period = 'alert' and gap < 0 and (judged_periods.diagnosis_group <> deaths.diagnosis_group) is not true
),

death_counts as (
    select
        period_id,
        -- `inside` and `outside` are deaths in hospital and after discharge.
        count_if(is_within and in_hospital) as inside,
        count_if(is_within and not in_hospital) as outside,
        count_if(is_since) as since,
        count_if(is_since and in_hospital) as inside_since,
        count_if(is_usual and in_hospital) / nullif(count_if(is_usual), 0) as usually_inside
    from period_deaths
    group by period_id
)

select
    period_id,
    'unlinked_deaths' as doubt,
    format(
        'Deaths after discharge may be missing, as they make up {:,} of these deaths. With the usual share added',
        outside::bigint
    ) as words,
    round(inside / usually_inside) as observed_without,
    expected as expected_without
from death_counts
inner join judged_periods using (period_id)
where
    usually_inside > 0
    and greatest(
        (inside - usually_inside * observed) / sqrt(greatest(observed, 1)),
        (inside_since - usually_inside * since) / sqrt(greatest(since, 1))
    ) > 2 * sqrt(usually_inside * (1 - usually_inside))
