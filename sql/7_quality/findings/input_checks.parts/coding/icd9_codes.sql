-- A hospital has codes of three to five digits. ICD-9's E and V codes cannot be told from ICD-10's.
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
        '{:,} episodes have diagnoses that look like the older ICD-9 codes, such as {}. Those are not recognised.',
        count(*), min(code)
    ) as message
from icd9
inner join episodes using (episode_key)
where exists (select 1 from code_lists)
group by hospital
