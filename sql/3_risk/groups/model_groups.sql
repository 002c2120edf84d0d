-- One row per diagnosis group. A category with min_events events in the baseline is a group, and so are the other
-- categories of a chapter, if together they have that many. What remains is `other`. Groups are kept with their models,
-- and a published model brings its own.
-- Source: the Dutch HSMR and England's SHMI have a model for each group. The rule is this project's.
-- Empty unless an indicator uses: risk.by_diagnosis.
with kept as (
    select * from stored_model_groups
    semi join kept_models using (indicator, model_hash)
),

baseline_codes as (
    select indicator, principal_code, sum(observed) as events
    from cases
    inner join indicator_dates using (indicator)
    anti join kept using (indicator)
    where indicator in (select indicator from code_classes) and discharged between baseline_from and baseline_to
    group by all
),

categories as (
    select
        *,
        case
            when sum(events) over (partition by indicator, own_group) >= min_group_events then own_group
        end as large_group
    from baseline_codes
    inner join code_classes using (indicator, principal_code)
    inner join risk_definitions using (indicator)
    where not is_published
),

placed as (
    select
        indicator,
        category,
        events,
        case
            when large_group is not null then large_group
            when sum(events) over (partition by indicator, large_group, chapter) < min_group_events then 'other'
            else coalesce(chapter, 'other')
        end as diagnosis_group
    from categories

    union all by name

    select indicator, 'other' as diagnosis_group from risk_definitions
    where min_group_events is not null

    union all by name

    select indicator, diagnosis_group from published_terms
    where diagnosis_group is not null
),

by_category as (
    select indicator, diagnosis_group, category, sum(events) as events
    from placed
    anti join kept using (indicator)
    group by all
)

select * from kept

union all by name

select
    indicator,
    model_hash,
    diagnosis_group,
    list(category order by category) filter (where category is not null) as categories,
    first(category order by events desc, category asc) as leading_category
from by_category
inner join risk_definitions using (indicator)
group by all
