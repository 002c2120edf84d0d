-- Every warning about the extract itself.
select
    'skipped_rule' as kind,
    indicator,
    null::varchar as unit,
    null::bigint as affected,
    format('The extract has no {} column, so the rule on it is skipped.', column_name) as message
from cohort_rules
where is_skipped

union all

select
    'skipped_rule' as kind,
    indicator,
    null as unit,
    null as affected,
    'The extract has no emergency column, so every admission counts as one.' as message
from outcome_descriptions
where
    outcome_kind = 'readmission'
    and 'emergency' not in (
        select column_name from input_columns
        where input = 'episodes'
    )

union all

select distinct
    'skipped_term' as kind,
    indicator,
    null as unit,
    null as affected,
    format('The extract has no {} column, so the expected risks do not allow for it.', column_name) as message
from used_columns
where
    not required and starts_with(used_by, 'risk.') and used_by <> 'risk.by_diagnosis'
    and column_name <> 'principal_diagnosis'
    and column_name not in (
        select column_name from input_columns
        where input = 'episodes'
    )

union all

select
    'rejected_rows' as kind,
    null as indicator,
    null as unit,
    rows_rejected as affected,
    format('{:,} of the {:,} rows of {} were rejected. See rejected_rows.', rows_rejected, rows_read, input) as message
from input_counts
where rows_rejected > 0

union all
select * from file_findings
union all
select * from month_findings
union all
select * from date_findings
union all
select * from history_findings
union all
select * from lost_findings
union all
select * from value_findings
union all
select * from procedure_findings
union all
select * from coding_findings
union all
select * from depth_findings
union all
select * from death_findings
union all
select * from name_findings
union all
select * from linkage_findings
