-- Each period with the episodes of left_out_episodes put back. All risks then move as a refitted intercept would move
-- them, with every unit's episodes put back into the baseline.
-- An outcome that is not known is taken as whichever would explain most.
with left_out as (
    select * replace (if(doubt = 'rejected', 'lost_episodes', doubt) as doubt) from left_out_episodes
),

baselines as (
    select indicator, sum(observed) as baseline_observed, sum(expected)::double as baseline_expected
    from unit_months
    where in_baseline
    group by indicator
),

mean_risks as (
    select distinct indicator, risk_with_event, risk_without_event from judged_periods
),

rescaled as (
    select
        indicator,
        doubt,
        (1 + count_if(observed) / nullif(baseline_observed, 0))
        / (1 + (count_if(observed) * risk_with_event + count_if(not observed) * risk_without_event) / baseline_expected)
            as scale
    from left_out
    inner join indicator_dates using (indicator)
    inner join baselines using (indicator)
    inner join mean_risks using (indicator)
    where discharged between baseline_from and baseline_to
    group by indicator, doubt, baseline_observed, baseline_expected, risk_with_event, risk_without_event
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
    where discharged between from_date and to_date or discharged is null
    group by all
)

select
    period_id,
    doubt,
    case doubt
        when 'transfers' then 'With transfers kept'
        when 'length_of_stay' then 'With stays of any length kept'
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
    (expected + events_back * risk_with_event + (known + unknown - events_back) * risk_without_event)
    * coalesce(scale, 1) as expected_without
from put_back
inner join judged_periods using (period_id)
left join rescaled using (indicator, doubt)
