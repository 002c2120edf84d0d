-- One row per result that is checked for data problems (an alert's cases, or a unit's months in the comparison between
-- units) and kind of stay that the cohort leaves out. It gives the observed and expected events with those stays put
-- back (`observed_without` and `expected_without`), which shows whether leaving them out explains the result. The stays
-- come from left_out_episodes.
-- They are put back into the baseline too: that of all units, or the unit's own if it is compared with its own
-- baseline. All risks then move as a refitted intercept would move them. An outcome that is not known is taken as
-- whichever would explain most.
with left_out as (
    select * replace (if(doubt = 'rejected', 'lost_episodes', doubt) as doubt) from left_out_episodes
),

left_out_of_baselines as (
    select baseline_id, unit as compared_with, doubt, count_if(observed) as events, count_if(not observed) as others
    from left_out
    inner join baselines using (indicator)
    where discharged between baseline_from and baseline_to and unit is not null
    group by baseline_id, doubt, rollup (unit)
),

-- `scale` is how the baseline's observed over expected events changes with the stays put back. `risk_with_event` and
-- `risk_without_event` are the mean risks of cases with each outcome, which those stays are given.
rescaled as (
    select
        period_id,
        doubt,
        (1 + events / nullif(baseline_observed, 0))
        / (1 + (events * risk_with_event + others * risk_without_event) / baseline_expected) as scale,
        -- A unit's baseline effect moves the risks of the episodes that are put back too.
        if(judged_periods.compared_with is null, 1, baseline_observed / baseline_expected) as own_ratio
    from judged_periods
    inner join baseline_totals as totals
        on
            (indicator, judged_periods.baseline_id) = (totals.chart, totals.baseline_id)
            and judged_periods.compared_with is not distinct from totals.compared_with
    inner join left_out_of_baselines as back
        on totals.baseline_id = back.baseline_id and totals.compared_with is not distinct from back.compared_with
),

put_back as (
    select
        period_id,
        doubt,
        count(left_out.observed) as known,
        count_if(left_out.observed) as events,
        count_if(left_out.observed is null) as unknown
    from judged_periods
    inner join left_out using (indicator, unit)
    where
        (discharged between from_date and to_date or discharged is null)
        and (judged_periods.diagnosis_group is null or judged_periods.diagnosis_group = left_out.diagnosis_group)
    group by all
),

cohort_changes as (
    select period_id, 'changed_cohort' as doubt, change_words, question from changed_periods
    where role = 'cohort' and what is not null
    qualify row_number() over (partition by period_id order by is_everywhere asc, evidence desc, what asc) = 1
)

select
    period_id,
    doubt,
    question,
    case doubt
        when 'changed_cohort' then change_words || '. Counting the stays that are left out for this reason'
        when 'transfers' then 'Including the transferred patients whom we normally leave out'
        when 'length_of_stay' then 'Including the very short or long stays that we normally leave out'
        when 'exclusions' then 'Including the stays that we normally leave out for their diagnosis or type'
        else format(
            'With the {:,} episodes that have empty or unreadable values put back{}',
            known + unknown,
            case
                when unknown = 0 then ''
                when gap > 0 then format(', and no event in the {:,} of unknown outcome', unknown)
                else format(', and an event in each of the {:,} of unknown outcome', unknown)
            end
        )
    end as words,
    coalesce(events, 0) + if(gap < 0, unknown, 0) as events_back,
    observed + events_back as observed_without,
    events_back * risk_with_event + (known + unknown - events_back) * risk_without_event as expected_back,
    (expected + coalesce(own_ratio, 1) * expected_back) * coalesce(scale, 1) as expected_without
from put_back
inner join judged_periods using (period_id)
left join rescaled using (period_id, doubt)
left join cohort_changes using (period_id, doubt)
where doubt <> 'changed_cohort' or change_words is not null
