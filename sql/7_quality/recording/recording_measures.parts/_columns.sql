-- What a measure's file may give, beside its indicator, unit, month, column_name and total. See recording_series.
select
    null::varchar as level,
    null::varchar as what,
    null::decimal(38, 9) as cases,
    null::bigint as squares,
    null::boolean as is_watched
where false
