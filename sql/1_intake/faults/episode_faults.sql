-- One row per fault in a row of the extract. A fault in an identifier or the dates rejects the row for every
-- indicator. Any other spoils one value, and costs only the indicators that read its column in that way.
with horizon as (
    -- One mistyped year would close every follow-up window. De-identified data may lie wholly in the future, though.
    select case when avg((discharged > current_date + 1)::integer) < 0.5 then current_date + 1 end as last_possible
    from episode_rows
),

suspects as (
    select rowid as episode_key, file_id, episode_id, hospital, discharged, list_any_value(details) as detail
    from episode_rows
    where
        is_faulty
        or discharged > (select last_possible from horizon)
        or rowid in (select episode_key from repeated_rows)
        or hospital in (select hospital from doubtful_hospitals)
),

unreadable_values as (
    select
        episode_key,
        generate_subscripts(detail.unreadable, 1) as column_order,
        unnest(detail.unreadable, recursive := true)  -- noqa: AL03
    from suspects
),

impossible_values as (
    select
        episode_key,
        case
            when episode_id is null then { 'column_name': 'episode_id', 'value': null, 'reason': 'is empty' }
            when discharged is null then { 'column_name': 'discharged', 'value': null, 'reason': 'is empty' }
            when discharged >= date '2300-01-01'
                then {
                    'column_name': 'discharged',
                    'value': discharged::varchar,
                    'reason': if(
                        year(discharged) >= 2999,
                        'says still in hospital', 'is centuries ahead, as in the Buddhist calendar'
                    )
                }
            when discharged < date '1901-01-02'
                then {
                    'column_name': 'discharged',
                    'value': discharged::varchar,
                    'reason': 'is a placeholder, not a real date'
                }
            when detail.admitted not between date '1901-01-02' and date '2299-12-31'
                then {
                    'column_name': 'admitted',
                    'value': detail.admitted::varchar,
                    'reason': 'is a placeholder, not a real date'
                }
            when discharged < detail.admitted
                then { 'column_name': 'discharged', 'value': discharged::varchar, 'reason': 'is before the admission' }
        end as fault
    from suspects
),

faults as (
    select
        *,
        1 as fault_order,
        case when column_name not in ('admitted', 'discharged') then column_name end as spoilt_column
    from unreadable_values

    union all by name

    select episode_key, 2 as fault_order, fault.column_name, fault.value, fault.reason
    from impossible_values
    where fault is not null

    union all by name

    select
        episode_key,
        3 as fault_order,
        'age' as column_name,
        -- A large number may be an identifier in the wrong column, so only its form is shown.
        if(
            abs(detail.age) < 1000,
            printf('%.15g', detail.age),
            regexp_replace(printf('%.15g', detail.age), '\d', '#', 'g')
        ) as value,
        'is not an age in years, from 0 to 125' as reason,
        'age' as spoilt_column
    from suspects
    where detail.age not between 0 and 125

    union all by name

    select
        episode_key,
        4 as fault_order,
        'episode_id' as column_name,
        episode_id as value,
        if(copies_differ, 'is repeated, on rows that differ', 'is repeated; the first copy is kept') as reason,
        spoilt_column
    from suspects
    inner join repeated_rows using (episode_key)

    union all by name

    select
        episode_key,
        5 as fault_order,
        'discharged' as column_name,
        discharged::varchar as value,
        'is in the future' as reason
    from suspects
    where discharged > (select last_possible from horizon)

    union all by name

    select
        episode_key,
        6 as fault_order,
        'hospital' as column_name,
        form as value,
        'looks like a patient''s identifier. If it is a hospital, list it in the hospitals input' as reason
    from suspects
    inner join doubtful_hospitals using (hospital)
)

select
    episode_key,
    file_id,
    episode_id,
    column_name,
    value,
    reason,
    row_number() over (partition by episode_key order by fault_order, column_order) = 1 as is_first_fault,
    bool_or(spoilt_column is null) over (partition by episode_key) as is_rejected_for_all,
    spoilt_column,
    kind,
    case when doubtful_hospitals.form is null then hospital end as hospital
from faults
inner join suspects using (episode_key)
left join doubtful_hospitals using (hospital)
