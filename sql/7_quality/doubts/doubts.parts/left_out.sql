-- Could the stays that an indicator leaves out explain a result? A result (`period_id`) is an alert, or a unit's
-- comparison with other units. There is one row per result and reason for leaving stays out (`doubt`), such as
-- transfer. `observed_without` and `expected_without` are its events without that problem: with the stays put back.
with left_out as (
    -- Unreadable rows ('rejected') are counted with the stays that were left out for an empty value.
    select * replace (if(doubt = 'rejected', 'lost_episodes', doubt) as doubt) from left_out_episodes
),

-- The stays go back into the baseline too. Count them for each unit, and for all units (an empty `compared_with`).
left_out_of_baselines as (
    select baseline_id, unit as compared_with, doubt, count_if(observed) as events, count_if(not observed) as others
    from left_out
    inner join baselines using (indicator)
    where discharged between baseline_from and baseline_to and unit is not null
    group by baseline_id, doubt, rollup (unit)
),

-- `scale` is the factor by which the baseline's observed/expected ratio then changes. It moves all risks, much as a
-- refitted intercept would. A stay that is put back takes the mean risk of the cases with the same outcome:
-- `risk_with_event` or `risk_without_event`.
rescaled as (
    select
        period_id,
        doubt,
        (1 + events / nullif(baseline_observed, 0))
        / (1 + (events * risk_with_event + others * risk_without_event) / baseline_expected) as scale,
        -- If a unit is compared with its own baseline, its ratio there also scales the risks of the added stays.
        if(judged_periods.compared_with is null, 1, baseline_observed / baseline_expected) as own_ratio
    from judged_periods
    inner join baseline_totals as totals
        on
            (indicator, judged_periods.baseline_id) = (totals.chart, totals.baseline_id)
            and judged_periods.compared_with is not distinct from totals.compared_with
    inner join left_out_of_baselines as back
        on totals.baseline_id = back.baseline_id and totals.compared_with is not distinct from back.compared_with
),

-- The left-out stays in each result's own period, by whether their outcome is known.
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

-- The clearest change in the recording of a column that decides the cohort, for the sentence.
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
        when 'transfers' then 'Allowing for the transferred patients whom we normally leave out'
        when 'length_of_stay' then 'Allowing for the very short or long stays that we normally leave out'
        when 'exclusions' then 'Allowing for the stays that we normally leave out for their diagnosis or type'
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
    -- Unknown outcomes explain as much as they can: they are events if observed minus expected (`gap`) is negative.
    coalesce(events, 0) + if(gap < 0, unknown, 0) as events_back,
    observed + events_back as observed_without,
    events_back * risk_with_event + (known + unknown - events_back) * risk_without_event as expected_back,
    (expected + coalesce(own_ratio, 1) * expected_back) * coalesce(scale, 1) as expected_without
from put_back
inner join judged_periods using (period_id)
left join rescaled using (period_id, doubt)
left join cohort_changes using (period_id, doubt)
where doubt <> 'changed_cohort' or change_words is not null
