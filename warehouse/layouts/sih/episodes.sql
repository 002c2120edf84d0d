-- One row per finished stay, from the SIH-RD bills (AIH) of Brazil's DATASUS. It has no patient identifier.
-- A long stay has a first bill (IDENT 1) and continuation bills (IDENT 5), all under one number.
with bills_of_any_year as (
    select
        -- The bill's number, or an ID column in an extract that has had it removed.
        coalesce(*columns('(?i)^(n_aih|id)$')) as stay,
        ident,
        cnes,
        espec,
        dt_inter,
        dt_saida,
        cod_idade,
        idade,
        sexo,
        car_int,
        diag_princ,
        morte,
        cobranca::varchar as closure,
        -- Older files have one secondary code, in DIAG_SECUN. Newer ones have nine, each with its type.
        columns('(?i)^(diag_secun|diagsec[1-9]|tpdisec[1-9])$')
    from admissions
    union all by name
    -- This adds, as empty, any of those columns that no file has.
    select
        unnest(null::struct(
            diag_secun text,
            diagsec1 text, diagsec2 text, diagsec3 text, diagsec4 text, diagsec5 text,
            diagsec6 text, diagsec7 text, diagsec8 text, diagsec9 text,
            tpdisec1 text, tpdisec2 text, tpdisec3 text, tpdisec4 text, tpdisec5 text,
            tpdisec6 text, tpdisec7 text, tpdisec8 text, tpdisec9 text
        ))
    where false
),

bills as (
    select
        *,
        -- COBRANCA is why the bill was closed. With 2x the patient stays on, so the bill has no ending.
        if(closure like '2%', null, { 'day': dt_saida, 'died': morte, 'closure': closure }) as ending
    from bills_of_any_year
),

opening_bills as (
    select * from bills
    where ident = '1'
    union all
    -- A stay may have begun before the extract does.
    select * from bills
    where
        ident <> '1'
        and not exists (
            select 1 from bills as opening
            where opening.ident = '1' and opening.stay = bills.stay and opening.cnes = bills.cnes
        )
    qualify row_number() over (partition by stay, cnes order by dt_saida, closure) = 1
),

later_endings as (
    select stay, cnes, first(ending order by morte desc, dt_saida desc, closure asc) as later_ending
    from bills
    where ident <> '1' and ending is not null
    group by stay, cnes
),

stays as (
    select opening_bills.*, coalesce(later_ending, ending) as outcome
    from opening_bills
    left join later_endings using (stay, cnes)
)

select
    stay as episode_id,
    cnes as hospital,
    espec as ward,
    dt_inter as admitted,
    outcome.day as discharged,
    -- COD_IDADE is the unit of IDADE: 2 days, 3 months, 4 years, 5 years above a hundred.
    case
        when cod_idade in ('2', '3') then 0
        when cod_idade = '4' then try_cast(idade as integer)
        when cod_idade = '5' then try_cast(idade as integer) + 100
    end as age,
    case when sexo = '1' then 'male' when sexo in ('2', '3') then 'female' end as sex,
    diag_princ as principal_diagnosis,
    -- Type 2 arose in hospital, so it is no comorbidity. diagnoses.sql hands those on.
    [
        nullif(diag_secun, '0000'),
        if(tpdisec1 = '2', null, diagsec1),
        if(tpdisec2 = '2', null, diagsec2),
        if(tpdisec3 = '2', null, diagsec3),
        if(tpdisec4 = '2', null, diagsec4),
        if(tpdisec5 = '2', null, diagsec5),
        if(tpdisec6 = '2', null, diagsec6),
        if(tpdisec7 = '2', null, diagsec7),
        if(tpdisec8 = '2', null, diagsec8),
        if(tpdisec9 = '2', null, diagsec9)
    ] as secondary_diagnoses,
    -- An administrative closure (51) does not say how the stay ended, which leaves `died` empty.
    if(outcome.closure = '51' and outcome.died = '0', null, outcome.died) as died,
    left(outcome.closure, 1) = '3' as transfer_out,
    -- ESPEC 09 to 14 are day beds.
    try_cast(espec as integer) between 9 and 14 as day_case,
    try_cast(car_int as integer) <> 1 as emergency
from stays
where outcome is not null
