-- Who needs each kind of finding. A `reader` must know it before acting on the results, so its message is in a
-- clinician's words, and what the analyst can do about it stands apart as `advice`. Any kind not listed here is a note
-- for the analyst.
select kind, 'reader' as audience, advice
from (
    values
    ('no_results', null),
    ('not_converged', 'Raise `draws` under mcmc. Under laplace, use fewer terms, or method = "mcmc".'),
    ('no_charts', 'Check [baseline] and [monitor].'),
    ('unscored_cases', 'Lengthen rolling_months.'),
    ('drift', null),
    ('new_diagnosis', 'Move the baseline so that it has them, or leave them out with cohort.exclude_diagnoses.'),
    ('unused_lookup', 'Check the lookup''s codes, and min_events.'),
    ('unpublished_level', 'Check how the coefficients file spells it.'),
    ('skipped_term', 'Add the column, or remove the term.'),
    ('model_corrected', null),
    ('large_odds_ratio', 'Remove the term, or supply present_on_admission.'),
    ('utc_times', 'At the top of vladdb.toml, name the hospitals'' zone, such as time_zone = "Europe/London".'),
    ('skipped_rule', 'Add the column, or remove the rule.'),
    ('unmatched_value', 'Check the spelling and the case in cohort.where or cohort.procedures.'),
    ('lost_zeros', 'Export procedure codes as text.'),
    ('repeated_episodes', 'If they were sent twice, drop the copies.'),
    ('never_true', 'Check the codes in its mapping.'),
    ('missing_months', 'Check that all were sent.'),
    ('incomplete_last_month', 'If records are still arriving, set monitor.provisional_months.'),
    ('extract_shrank', 'Each build needs the whole period.'),
    ('records_gone', 'Ask for the file. If the hospital has a new code, give merged_into in the hospitals input.'),
    ('unknown_restart', 'Check its identifier in monitor.restart.'),
    ('indicator_gone', 'If you renamed it, put the old key back to keep its model, alerts and reviews.'),
    ('deaths_stop_early', 'Set inputs.deaths.complete_to to a day by which all deaths are registered.'),
    ('open_stays', 'Set inputs.episodes.complete_to to a day by which nearly all stays then begun have ended.'),
    ('empty_values', 'The table exclusions lists them.'),
    ('rejected_episodes', 'The table rejected_rows lists them.'),
    ('no_principal_code', null),
    ('icd9_codes', null),
    ('low_coding', null),
    ('coding_fell', null),
    ('few_deaths', 'Check how its deaths are coded.'),
    ('similar_names', 'If they are one unit, spell it one way.'),
    ('volume_grew', 'Move the baseline, or set h for its present volume.'),
    ('unlinked_deaths', 'Check that both inputs write patient_id alike.'),
    ('shared_patient_ids', 'Mend patient_id at its source, or make it empty.'),
    ('ids_written_differently', 'Export patient_id as text, written alike in every input.'),
    ('ids_seldom_match', 'Check that patient_id is written alike in every input, hospital and year.'),
    ('deaths_not_registered', 'Check that patient_id is written alike in every input, hospital and year.'),
    ('admitted_after_death', 'Check patient_id and the dates.'),
    ('alive_after_death', 'Check patient_id, the dates and died.'),
    ('several_deaths', 'Check patient_id and the dates.')
) as kinds (kind, advice)  -- noqa: AL05

union all

select
    'short_look_back' as kind,
    'analyst' as audience,
    'Add earlier episodes, or set a baseline that starts later.' as advice
