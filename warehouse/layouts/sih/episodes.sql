-- One row per finished stay, from the SIH-RD bills (AIH) of Brazil's DATASUS. It has no patient identifier.
select
    -- The bill's number, or an ID column in an extract that has had it removed.
    coalesce(*columns('(?i)^(n_aih|id)$')) as episode_id,
    cnes as hospital,
    espec as ward,
    dt_inter as admitted,
    dt_saida as discharged,
    -- COD_IDADE is the unit of IDADE: 2 days, 3 months, 4 years, 5 years above a hundred.
    case
        when cod_idade in ('2', '3') then 0
        when cod_idade = '4' then try_cast(idade as integer)
        when cod_idade = '5' then try_cast(idade as integer) + 100
    end as age,
    case when sexo = '1' then 'male' when sexo in ('2', '3') then 'female' end as sex,
    diag_princ as principal_diagnosis,
    list_value(*columns('(?i)^diagsec[1-9]$')) as secondary_diagnoses,
    morte as died,
    -- COBRANCA is why the bill was closed: 2x the patient stays on, 3x a transfer.
    left(cobranca::varchar, 1) = '3' as transfer_out,
    try_cast(car_int as integer) <> 1 as emergency
from admissions
-- IDENT 5 is a further bill for a long stay.
where ident = '1' and left(cobranca::varchar, 1) is distinct from '2'
