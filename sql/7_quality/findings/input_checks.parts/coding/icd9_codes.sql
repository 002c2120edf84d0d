-- One finding per hospital that has diagnosis codes of three to five digits, as in ICD-9. Only ICD-10 is recognised, so
-- these diagnoses are missed. The E and V codes of ICD-9 cannot be told from ICD-10 codes.
with icd9 as (
    select episode_key, min(code) as code
    from episode_codes
    where
        code in (
            select code from code_dictionary
            where regexp_full_match(code, '[0-9]{3,5}')
        )
    group by episode_key
)

select
    hospital as unit,
    count(*) as affected,
    format(
        'In {:,} of its stays, diagnoses such as {} seem to use the older ICD-9 codes, which are not recognised.',
        count(*), min(code)
    ) as message
from icd9
inner join episodes using (episode_key)
where exists (select 1 from code_lists) -- Codes matter only if some indicator lists diagnoses.
group by hospital
