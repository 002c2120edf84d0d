-- The published directory of hospitals, with one row per hospital in the hospitals input (`hospital_rows`) or in the
-- episodes (`hospital_months`). It has the name, any hospital that it was merged into, and any extra input columns.
with named as (
    select hospital, name from hospital_rows
    union all by name
    select hospital from hospital_months
),

known as (
    select hospital, coalesce(min(name), hospital) as name, min(merged_into) as merged_into
    from named
    left join input_mergers using (hospital)
    where hospital is not null
    group by hospital
)

select * from known
left join input_hospital_columns using (hospital)
order by hospital
