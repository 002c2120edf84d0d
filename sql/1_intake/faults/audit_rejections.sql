-- An input with more rejected rows than max_rejected allows, with its commonest faults. Harmless ones do not count.
with faults as (
    select
        input,
        count(*) as faulty,
        format(
            '{:,} where {} {}, such as {}in {}',
            count(*),
            column_name,
            reason,
            arg_min(concat('"' || left(value, 60) || '" ', '(episode ' || left(episode_id, 60) || ') '), rejection_id),
            arg_min(file, rejection_id)
        ) as in_words
    from rejected_rows
    anti join harmless_rejections using (rejection_id)
    group by input, column_name, reason
)

select
    format(
        '{:,} of the {:,} rows of {} cannot be used ({:.2f}%), and max_rejected allows {:g}%. '
        || 'Mend them, leave them out in mapping SQL, or raise max_rejected in vladdb.toml.{}',
        sum(faulty)::bigint, rows_read, input, 100 * sum(faulty) / rows_read, 100 * max_rejected,
        array_to_string(list(chr(10) || '  ' || in_words order by faulty desc, in_words asc)[1:20], '')
    ) as problem
from input_counts
cross join settings
inner join faults using (input)
group by input, rows_read, max_rejected
having sum(faulty) / rows_read > max_rejected

union all

select 'The episodes input has no rows. Check its path in vladdb.toml, and any mapping SQL.' as problem
from input_counts
where input = 'episodes' and rows_read = 0
