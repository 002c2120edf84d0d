-- Could a change in how a column is recorded explain a result? A result (`period_id`) is an alert, or a unit's
-- comparison with other units. There is one row per result and kind of problem (`doubt`), with a sentence for readers.
-- If the column is a risk factor, `expected_without` is the expected events as if it were still recorded as before. If
-- the column decides the outcome, there are no corrected figures. Columns that decide the cohort are in left_out.sql.
with risk_changes as (
    select
        period_id,
        list(distinct column_name) as changed_columns,
        -- The date, description and question of the clearest change, preferring one at this hospital alone.
        arg_min((changed_from, change_words, question), (is_everywhere, -evidence, what)) as clearest
    from changed_periods
    -- Changes of principal diagnosis have no description (`what`), and are checked in changed_coding.sql.
    where role = 'risk' and what is not null
    group by period_id
),

-- A pattern is a set of cases with the same risk factors. Count the unit's before the change, and in the result.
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
    -- Keep the results that are measured against a baseline. An alert on one diagnosis group takes only its cases.
    where against_baseline and (judged_periods.diagnosis_group <> scored_cases.diagnosis_group) is not true
    group by all
),

-- The factor by which the changed columns multiply each pattern's odds.
changed_odds as (
    select
        period_id,
        cases_before,
        cases_within,
        exp(coalesce(
            -- A term adds its coefficient (`effect`) times its value to the log odds. A risk supplied with the data has
            -- no coefficient, so its logarithm is added. The bounds of ±30 prevent overflow.
            sum(least(greatest(coalesce(effect * centred_value, ln(greatest(value, 1e-9))), -30), 30)::decimal(18, 9))
            filter (where if(kind in ('comorbidity', 'index'), 'secondary_diagnoses', variable) in changed_columns),
            0
        )) as odds
    from patterns
    left join pattern_terms using (indicator, pattern_id)
    left join term_effects using (indicator, model_id, term)
    group by period_id, model_id, pattern_id, cases_before, cases_within
),

-- The mean of that factor before the change, over its mean in the result, undoes the change.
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
        -- `returns` is the counts of emergencies, transfers and empty patient identifiers among all stays, and
        -- `coding_depth` is the secondary diagnoses per stay.
        role = 'outcome' and measure in ('returns', 'coding_depth')
        -- The change (`direction` 1 for a rise) must push observed minus expected events (`gap`) the way that was seen.
        -- More diagnoses or emergencies give more events. More transfers or empty identifiers give fewer.
        and sign(gap) = direction * if(measure = 'coding_depth' or (column_name, level) = ('emergency', 'yes'), 1, -1)
)

-- Where there are several, prefer a change that has no corrected figures, and then the clearest.
select * exclude (evidence) from caveats
qualify
    row_number() over (
        partition by period_id, doubt order by observed_without asc nulls first, evidence desc, words asc
    ) = 1
