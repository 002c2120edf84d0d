-- Could a broken link to the death records explain a good result? A broken link hides only deaths after discharge, but
-- better care would lower deaths in hospital too. There is one row per alert (`period_id`) for fewer deaths than
-- expected, in which too few of the deaths came after discharge. `observed_without` is the deaths that there would be
-- without the problem: with the usual share after discharge.
-- Empty unless an indicator uses: outcome.death_within.
with deaths as (
    select indicator, unit, discharged, diagnosis_group, died is true as in_hospital
    from cases
    semi join outcome_definitions on cases.indicator = outcome_definitions.indicator and outcome.kind = 'death_within'
    left join grouped_codes using (indicator, principal_code)
    where observed = 1
),

-- Mark each death as in the alert, at its unit at any time since the alert began, or in the baseline (`is_usual`).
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
    -- `gap` is observed minus expected deaths. An alert on one diagnosis group takes only that group's deaths.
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
    -- A later step ends this sentence with the corrected figures.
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
    -- The share of deaths that are in hospital must be two binomial standard errors above the usual share, either in
    -- the alert or in all cases since it began.
    and greatest(
        (inside - usually_inside * observed) / sqrt(greatest(observed, 1)),
        (inside_since - usually_inside * since) / sqrt(greatest(since, 1))
    ) > 2 * sqrt(usually_inside * (1 - usually_inside))
