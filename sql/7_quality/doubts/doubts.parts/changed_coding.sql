-- Could a change in diagnosis coding explain an alert? There is one row per alert (`period_id`) whose unit has changed
-- how often it uses some principal diagnosis code, naming the code that explains most. The row has a sentence for
-- readers, a question for the hospital, and the alert's observed and expected events as they would be if the code still
-- had its earlier share of cases (`observed_without` and `expected_without`).
-- On a chart of one diagnosis group, recoding moves cases on or off the chart, so those figures are left empty. There
-- the row is given for the code's own group, and for any group where the recoded events could be a third of observed
-- minus expected (`gap`).
-- Empty unless an indicator uses: risk.by_diagnosis.
with coded_cases as (
    select
        period_id,
        level as category,
        changed_from,
        rest_rate as share_before,
        exact_expected,
        scored_cases.observed,
        candidates.discharged between from_date and to_date as is_within,
        starts_with(principal_code, level) is true as has_code,
        scored_cases.diagnosis_group = judged_periods.diagnosis_group as is_charted
    -- judged_periods lists the results to check, and changed_periods the changes in recording that affect each.
    from judged_periods
    inner join changed_periods using (period_id)
    -- Candidates are the stays with the indicator's diagnosis, before any exclusion.
    inner join candidates using (indicator, unit)
    inner join scored_cases using (indicator, case_key)
    where period = 'alert' and measure = 'principal_codes' and not is_everywhere and changed_from > baseline_from
),

code_risks as (
    select
        period_id,
        category,
        changed_from,
        -- The alert's cases that have the code, beyond the number that its earlier share would give.
        count_if(is_within and has_code) - share_before * count_if(is_within) as moved_cases,
        sum(exact_expected) filter (where is_within)::double as all_risks,
        sum(exact_expected) filter (where has_code)::double / count_if(has_code) as code_risk,
        avg(observed) filter (where has_code) as code_rate,
        avg(exact_expected) filter (where not has_code and observed = 1) as risk_with_event,
        avg(exact_expected) filter (where not has_code and observed = 0) as risk_without_event,
        -- The risk that such cases would have under other codes: the mean of other cases with the same outcomes.
        coalesce(code_rate * risk_with_event, 0) + (1 - code_rate) * risk_without_event as other_risk,
        bool_or(has_code and is_charted) as is_own_group
    from coded_cases
    group by period_id, category, changed_from, share_before
),

corrections as (
    select
        period_id,
        indicator,
        category,
        changed_from,
        case when diagnosis_group is null then observed end as observed_without,
        -- A case that loses the code takes that risk or the code's own event rate, whichever explains more of the
        -- alert.
        if(sign(gap) * moved_cases * (code_rate - other_risk) > 0, code_rate, other_risk) as true_risk,
        case
            when diagnosis_group is null then expected * (1 + moved_cases * (true_risk - code_risk) / all_risks)
        end as expected_without,
        sign(gap) * coalesce(expected_without - expected, if(is_own_group, gap, -moved_cases * code_rate)) as explained
    from code_risks
    inner join judged_periods using (period_id)
    where diagnosis_group is null or explained >= abs(gap) / 3
)

select
    period_id,
    'changed_coding' as doubt,
    coalesce(category || ' (' || nullif(trim(substring(title, 4)), '') || ')', category) as code,
    strftime(changed_from, '%B %Y') as month,
    format(
        if(
            observed_without is null,
            'Its use of the diagnosis code {} changed in {}',
            'Its use of the diagnosis code {} changed in {}. With the code used as before'
        ),
        code, month
    ) as words,
    format('Why did your use of {} as the principal diagnosis change in {}?', code, month) as question,
    observed_without,
    expected_without
from corrections
left join group_titles on corrections.indicator = group_titles.indicator and category = group_titles.diagnosis_group
qualify row_number() over (partition by period_id order by explained desc, category asc) = 1
