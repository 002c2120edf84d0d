-- Alerts with too few deaths, in which those after discharge are short of their usual share by two standard errors:
-- in the window, or from its start on. Better care would lower deaths in hospital too, and a link that broke does not.
-- The usual share is the baseline's.
-- Needs: outcome.death_within.
with deaths as (
    select indicator, unit, discharged, diagnosis_group, died is true as in_hospital
    from cases
    semi join outcome_definitions on cases.indicator = outcome_definitions.indicator and outcome.kind = 'death_within'
    left join grouped_codes using (indicator, principal_code)
    where observed = 1
),

counted as (
    select
        period_id,
        deaths.unit = judged_periods.unit and discharged between from_date and to_date as is_within,
        deaths.unit = judged_periods.unit and discharged >= from_date as is_since,
        discharged between baseline_from and baseline_to and (deaths.unit <> compared_with) is not true as is_usual,
        in_hospital
    from judged_periods
    inner join deaths using (indicator)
    where period = 'alert' and gap < 0 and (judged_periods.diagnosis_group <> deaths.diagnosis_group) is not true
),

shares as (
    select
        period_id,
        count_if(is_within and in_hospital) as inside,
        count_if(is_within and not in_hospital) as outside,
        count_if(is_since) as since,
        count_if(is_since and in_hospital) as inside_since,
        count_if(is_usual and in_hospital) / nullif(count_if(is_usual), 0) as usually_inside
    from counted
    group by period_id
)

select
    period_id,
    'unlinked_deaths' as doubt,
    format('Only {:,} of these deaths came after discharge. With their usual share', outside::bigint) as words,
    round(inside / usually_inside) as observed_without,
    expected as expected_without
from shares
inner join judged_periods using (period_id)
where
    usually_inside > 0
    and greatest(
        (inside - usually_inside * observed) / sqrt(greatest(observed, 1)),
        (inside_since - usually_inside * since) / sqrt(greatest(since, 1))
    ) > 2 * sqrt(usually_inside * (1 - usually_inside))
