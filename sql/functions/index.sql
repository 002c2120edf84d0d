-- The $name score of a list of ICD-10 codes, as a build works it out from an episode's secondary diagnoses.
create or replace macro $name(diagnosis_codes) as (
    select (
        with code_dictionary as (select * from $given_codes),

        lettered_categories as (select * from $lettered_categories),

        code_ranges as (select * from $code_ranges),

        case_conditions as (
            select 1 as case_key, 1 as variable_order, 'index' as kind, family, weight
            from $listed_codes as matched
            inner join $code_lists as lists using (list_id)
        )

        select coalesce(sum(score), 0) from $index_scores
    )
    from $joined_codes
);
