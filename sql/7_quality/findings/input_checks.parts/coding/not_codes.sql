-- One note for the analyst if any secondary diagnoses hold text that is not a code, which may hide comorbidities.
with odd_codes as (
    select count(distinct episode_key) as episodes, min(code) as example
    from secondary_codes
    where
        code in (
            select code from code_dictionary
            -- The two patterns are those of ICD-10 and ICD-9 codes, without the dot.
            where not regexp_full_match(code, '[A-Z][0-9][0-9A-Z]{1,6}|[0-9]{3,5}')
        )
)

select
    episodes as affected,
    format(
        '{:,} episodes have secondary diagnoses that do not read as ICD-10 codes, such as {}. '
        || 'Strip any prefix or description in the mapping SQL.',
        -- A long number may be a patient's identifier in the wrong column.
        episodes, regexp_replace(left(example, 40), '\d{5,}', '#####', 'g')
    ) as note
from odd_codes
-- Codes matter only if some indicator lists diagnoses.
where episodes > 0 and exists (select 1 from code_lists)
