-- One row per alert on a whole unit in which one diagnosis group accounts for more than half of observed minus expected
-- events, so that reviewers know where to look. The group `other` is a mixture, so it is never named.
-- Empty unless an indicator uses: risk.by_diagnosis.
with gaps as (
    select
        found_id,
        signal_groups.indicator,
        model_id,
        sum(observed - expected::decimal(18, 17)) as gap,
        gap / sum(gap) over (partition by found_id) as share_of_gap
    from signal_groups
    inner join chart_cases using (chart_id)
    where case_number between from_case and to_case
    group by found_id, signal_groups.indicator, model_id
)

select found_id, arg_max(title, (share_of_gap, title)) as main_diagnosis
from gaps
inner join scoring_models using (indicator, model_id)
inner join group_titles using (indicator, diagnosis_group)
where share_of_gap > 0.5 and diagnosis_group <> 'other'
group by found_id
