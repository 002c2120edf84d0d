-- One row per finished hospital spell, from HES Admitted Patient Care. HES has a row for each consultant's episode:
-- only a spell's last episode has its outcome, and the first says why and how the patient came in.
with consultant_episodes as (
    select
        epikey,
        pseudo_hesid,
        procode3,
        admidate,
        disdate,
        epiend,
        dismeth,
        disdest,
        tretspef,
        coalesce(pseudo_hesid, epikey) as person,
        try_cast(epiorder as integer) as place,
        -- Discharge method 8 is a patient still in hospital, and 5 a stillbirth.
        epistat = '3' and spelend = 'Y' and coalesce(dismeth, '9') not in ('5', '8') as ends_spell,
        {
            'age': startage,
            'sex': sex,
            'method': admimeth,
            'source': admisorc,
            'is_general': epitype = '1' and classpat in ('1', '2'),
            'principal': diag_4_01,
            'secondary': list_value(*columns('(?i)^diag_4_(0[2-9]|1[0-9]|20)$'))
        } as arrival
    from apc
),

first_episodes as (
    select person, procode3, admidate, first(arrival order by place, epikey) as arrival
    from consultant_episodes
    where not ends_spell
    group by all
),

spells as (
    -- A spell of one episode keeps its own details, even if the patient has another spell that day.
    select
        ending.* exclude (arrival),
        case when ending.place = 1 then ending.arrival else coalesce(opening.arrival, ending.arrival) end as arrival
    from consultant_episodes as ending
    left join first_episodes as opening using (person, procode3, admidate)
    where ending.ends_spell
)

select
    epikey as episode_id,
    pseudo_hesid as patient_id,
    procode3 as hospital,
    tretspef as specialty,
    admidate as admitted,
    coalesce(disdate, epiend) as discharged,
    -- Ages 7001 to 7007 are infants.
    case when try_cast(arrival.age as integer) between 7001 and 7007 then '0' else arrival.age end as age,
    case arrival.sex when '1' then 'male' when '2' then 'female' end as sex,
    arrival.principal as principal_diagnosis,
    arrival.secondary as secondary_diagnoses,
    -- Discharge method 9 is not known, which leaves `died` empty.
    nullif(dismeth, '9') = '4' as died,
    arrival.method in ('81', '2B') or arrival.source in ('49', '51', '52', '53', '87') as transfer_in,
    disdest in ('49', '50', '51', '52', '53', '87') as transfer_out,
    arrival.is_general as acute,
    arrival.method like '2%' as emergency
from spells
