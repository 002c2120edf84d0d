-- Could the recording of risk factors explain a result? This check works out the expected events again (as
-- `expected_without`) under a basic model of diagnosis group, age and sex, which the recording of emergencies and
-- comorbidities cannot affect. There is one row per result (`period_id`) whose expected events come from a baseline. A
-- result is an alert, or a unit's comparison with other units.
with basic_risks as (
    -- The basic model's risk for each diagnosis group, decade of age and sex.
    select baseline_id, diagnosis_group as cell_group, decade, sex, refitted_risk
    from check_cells
    inner join refitted_cells using (cell_id)
    where baseline_id is not null
),

-- The unit's cases in the result's period, and in its baseline if it is compared with its own (`compared_with`).
period_cases as (
    select
        period_id,
        discharged between from_date and to_date as is_within,
        compared_with is not null and discharged between baseline_from and baseline_to as is_own_baseline,
        -- The case's risk under the full model, which also stands in where the basic model has none.
        exact_expected,
        coalesce(refitted_risk::decimal(18, 17), exact_expected) as basic_risk
    from judged_periods
    semi join basic_risks as refitted using (baseline_id)
    inner join scored_cases using (indicator, unit)
    inner join case_traits using (case_key)
    left join basic_risks
        on
            judged_periods.baseline_id = basic_risks.baseline_id
            and coalesce(scored_cases.diagnosis_group, '') = cell_group
            and (case_traits.decade, case_traits.sex) = (basic_risks.decade, basic_risks.sex)
    where
        against_baseline and (is_within or is_own_baseline)
        -- An alert on one diagnosis group takes only that group's cases.
        and (judged_periods.diagnosis_group <> scored_cases.diagnosis_group) is not true
),

-- The basic model's expected events over the full model's, in the result's period and in the unit's own baseline.
risk_ratios as (
    select
        period_id,
        sum(basic_risk) filter (where is_within)::double
        / nullif(sum(exact_expected) filter (where is_within), 0)::double as in_period,
        sum(basic_risk) filter (where is_own_baseline)::double
        / nullif(sum(exact_expected) filter (where is_own_baseline), 0)::double as in_own_baseline
    from period_cases
    group by period_id
)

select
    period_id,
    'basic_model' as doubt,
    difference as cause,
    'Using only the main diagnosis, age and sex, and not the other illnesses and details recorded' as words,
    observed as observed_without,
    -- For a unit that is compared with its own baseline, only the change in the ratio since then counts.
    least(expected * in_period / coalesce(in_own_baseline, 1), cases) as expected_without
from judged_periods
inner join risk_ratios using (period_id)
-- Add a sentence on the likely cause (`difference`), if the unit's recording differs in the matching direction. `side`
-- is 1 if its recording makes its patients look healthier, and -1 if sicker.
left join recording_differences as differences
    on
        (judged_periods.indicator, judged_periods.unit) = (differences.indicator, differences.unit)
        and side = sign(in_period - coalesce(in_own_baseline, 1))
where in_period is not null
