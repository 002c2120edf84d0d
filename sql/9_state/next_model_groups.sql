-- This run's diagnosis groups, and those of the indicators that it does not define.
with defined as (
    select * from model_groups
    union all
    select * from varied_model_groups
)

select * from defined
union all
select * from stored_model_groups
anti join defined using (indicator)
