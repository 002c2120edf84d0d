-- One row per unit of an indicator with diagnosis groups, with figures that help a reader to judge its mortality ratio.
-- They show where its patients died and how it codes them, over the months in which units are compared. England's
-- Summary Hospital-level Mortality Indicator (SHMI) publishes similar ones.
-- Empty unless an indicator uses: risk.by_diagnosis.
with extract_has as (
    select count(*) > 0 as has_codes from input_episode_columns
    where column_name = 'secondary_diagnoses'
)

select
    indicator,
    unit,
    count(*) as cases,
    case when event_name = 'deaths' then count_if(observed = 1 and died)::bigint end as deaths_in_hospital,
    case when event_name = 'deaths' then count_if(observed = 1 and died is not true)::bigint end
        as deaths_after_discharge,
    -- Palliative care is the code Z51.5. These figures are empty if the extract has no secondary diagnoses.
    case when has_codes then count_if(is_palliative) / count(*) end as palliative_share,
    case when has_codes then count_if(is_palliative and observed = 1) / nullif(sum(observed), 0) end
        as palliative_share_of_events,
    -- ICD-10 chapter R holds symptoms and signs, which say little about a patient's risk.
    count_if(starts_with(principal_code, 'R')) / count(*) as symptom_share,
    -- The mean number of secondary diagnoses.
    case when has_codes then sum(cases.coding_depth) / count(*) end as coding_depth
from cases
inner join compared_periods using (indicator)
inner join outcome_descriptions using (indicator)
inner join risk_definitions using (indicator)
cross join extract_has
-- `min_group_events` is set only for indicators with diagnosis groups.
where min_group_events is not null and discharged between from_date and to_date
group by indicator, unit, event_name, has_codes
order by indicator, unit
