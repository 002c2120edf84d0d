-- One row per code and indicator with diagnosis groups: the group that it falls in if that has enough events, and the
-- chapter that it falls back on. That group is its three-character category, or the lookup's for its longest prefix.
-- Empty unless an indicator uses: risk.by_diagnosis.
with with_groups as (
    select indicator, has_lookup from risk_definitions
    where min_group_events is not null
),

codes as (
    select distinct code, left(code, 3) as category, is_icd10
    from code_dictionary
    where exists (select 1 from with_groups)
),

chaptered as (
    select code, category, is_icd10, max(chapter) as chapter
    from codes
    left join chapters on is_icd10 and category >= first_category
    group by all
),

prefixes as (
    select code, unnest(list_transform(range(1, least(length(code), 7) + 1), lambda size: left(code, size))) as prefix
    from codes
),

looked_up as (
    select indicator, code, arg_max(diagnosis_group, length(prefix)) as listed_group
    from prefixes
    inner join group_lookups using (prefix)
    group by all
)

select
    indicator,
    code as principal_code,
    category,
    chapter,
    if(has_lookup, listed_group, if(is_icd10, category, null)) as own_group
from with_groups
cross join chaptered
left join looked_up using (indicator, code)
