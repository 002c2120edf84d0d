-- Chooses the indicators that are added up to rank units, for each kind of event (such as deaths) and type of unit. One
-- row per chosen indicator. If an indicator covers the whole hospital, it is used alone, so that a hospital has one
-- observed and one expected figure. If several do, the largest is used. If none does, all are used.
with described as (
    select
        event_kinds.*,
        -- An indicator covers the whole hospital if it has no rule on diagnoses, procedures or other columns, and its
        -- ages overlap those of every other. 0 and 999 stand for no age limit.
        cohort.principal_diagnosis is null and cohort.procedures is null and cohort['where'] is null
        and coalesce(cohort.age.highest, 999) >= max(coalesce(cohort.age.lowest, 0)) over of_kind
        and coalesce(cohort.age.lowest, 0) <= min(coalesce(cohort.age.highest, 999)) over of_kind as is_whole
    from event_kinds
    inner join cohort_definitions using (indicator)
    semi join compared_periods using (indicator)
    window of_kind as (partition by event_kind, unit_type)
)

select * exclude (is_whole) from described
window of_kind as (partition by event_kind, unit_type)
qualify
    not bool_or(is_whole) over of_kind
    or row_number() over (of_kind order by is_whole desc, cases desc, indicator asc) = 1
