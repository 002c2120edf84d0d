-- Periods with too few events, in which a unit's hospitals left many more stays without a patient_id than is usual in
-- the baseline. Each could be a readmission, or a case whose death was not found, so this is bounded as links are.
-- Needs: patient_id.
with days as (
    select hospital, discharged, count(*) as stays, count_if(patient_id is null) as without_id
    from episodes
    where exists (select 1 from linking_indicators)
    group by all
),

usual as (
    select baseline_id, sum(without_id) / sum(stays) as usual_share
    from linking_indicators
    inner join baselines using (indicator)
    inner join days on discharged between baseline_from and baseline_to
    group by baseline_id
),

periods as (
    select period_id, gap, sum(without_id) as empty_ids, sum(stays) * usual_share as usually_empty
    from judged_periods
    inner join usual using (baseline_id)
    inner join unit_hospitals using (indicator, unit)
    inner join days using (hospital)
    where gap < 0 and discharged between from_date and to_date
    group by period_id, gap, usual_share
)

select
    period_id,
    'empty_patient_ids' as doubt,
    format(
        '{:,} stays have no patient identifier, where {:,.0f} would be usual, so events may have been missed',
        empty_ids::bigint, usually_empty
    ) as words
from periods
where empty_ids - usually_empty >= greatest(-gap / 3, 4 * sqrt(usually_empty))
