-- Whether any of a list of ICD-10 codes is among some codes or ranges, such as ['I60-I69', 'G45'].
create or replace macro has_code(diagnosis_codes, listed_ranges) as (
    select (
        with code_dictionary as (select * from $given_codes),

        lettered_categories as (select * from $lettered_categories),

        ends as (
            select
                written,
                unnest([1, 2]) as side,
                regexp_replace(
                    unnest([split_part(tidy, '-', 1), split_part(tidy, '-', -1)]), '^([A-Z].*?)X*$', '\1'
                ) as prefix
            from (
                select written, regexp_replace(upper(replace(written, '–', '-')), '[.\s*+†]', '', 'g') as tidy
                from unnest(listed_ranges::varchar[]) as listed (written)
            ) as tidied
        ),

        sortable as (
            select
                written,
                side,
                case
                    when
                        regexp_full_match(prefix, '[A-Z]([0-9][0-9A-Z]{0,5})?|QA0[0-9]{0,4}') is not true
                        or written like '%-%-%'
                        then error(concat('"', written, '" is not an ICD-10 code or range, such as I21.0 or I60-I69.'))
                    when length(prefix) < 3 then prefix
                    else coalesce(sorts_as, left(prefix, 3) || '.') || substring(prefix, 4)
                end as in_order
            from ends
            left join lettered_categories on left(prefix, 3) = category
        ),

        code_ranges as (
            select 1 as list_id, arg_min(in_order, side) as first_code, arg_max(in_order, side) as last_code
            from sortable
            group by written
            having case
                when left(first_code, length(last_code)) <= last_code then true
                else error(concat('"', written, '" runs backwards and matches no code.'))
            end
        )

        select count(*) > 0 from $listed_codes
    )
    from $joined_codes
);
