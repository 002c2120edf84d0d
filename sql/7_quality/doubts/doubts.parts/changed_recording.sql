-- A data caveat: one row per judged period that is affected by a change in how a column is recorded. If the column is a
-- risk factor, its effect on the odds is put back to the unit's mean before the change. If it decides the outcome, the
-- caveat cannot be quantified, and applies only if the change would push the result in the direction seen. Columns that
-- decide the cohort are handled in left_out.sql.
with risk_changes as (
    select
        period_id,
        list(distinct column_name) as changed_columns,
        arg_min((changed_from, change_words, question), (is_everywhere, -evidence, what)) as clearest
    from changed_periods
    where role = 'risk' and what is not null
    group by period_id
),

patterns as (
    select
        period_id,
        indicator,
        model_id,
        pattern_id,
        changed_columns,
        count_if(discharged < clearest[1]) as cases_before,
        count_if(discharged between from_date and to_date) as cases_within
    from risk_changes
    inner join judged_periods using (period_id)
    inner join scored_cases using (indicator, unit)
    where against_baseline and (judged_periods.diagnosis_group <> scored_cases.diagnosis_group) is not true
    group by all
),

changed_odds as (
    select
        period_id,
        cases_before,
        cases_within,
        exp(coalesce(
            sum(least(greatest(coalesce(effect * centred_value, ln(greatest(value, 1e-9))), -30), 30)::decimal(18, 9))
            filter (where if(kind in ('comorbidity', 'index'), 'secondary_diagnoses', variable) in changed_columns),
            0
        )) as odds
    from patterns
    left join pattern_terms using (indicator, pattern_id)
    left join term_effects using (indicator, model_id, term)
    group by period_id, model_id, pattern_id, cases_before, cases_within
),

corrections as (
    select
        period_id,
        weighted_avg(odds, cases_before) / nullif(weighted_avg(odds, cases_within), 0) as factor
    from changed_odds
    group by period_id
),

caveats as (
    select
        period_id,
        'changed_recording' as doubt,
        clearest[2] || '. Allowing for that change' as words,
        clearest[3] as question,
        observed as observed_without,
        least(expected * round(factor, 9), cases) as expected_without
    from risk_changes
    inner join corrections using (period_id)
    inner join judged_periods using (period_id)
    where isfinite(factor)

    union all by name

    select
        period_id,
        if(column_name = 'patient_id', 'empty_patient_ids', 'changed_recording') as doubt,
        change_words || '. So some ' || event_name || ' may have been missed or wrongly counted' as words,
        question,
        evidence
    from changed_periods
    inner join judged_periods using (period_id)
    where
        role = 'outcome' and measure in ('returns', 'coding_depth')
        and sign(gap) = direction * if(measure = 'coding_depth' or (column_name, level) = ('emergency', 'yes'), 1, -1)
)

select * exclude (evidence) from caveats
qualify
    row_number() over (
        partition by period_id, doubt order by observed_without asc nulls first, evidence desc, words asc
    ) = 1
