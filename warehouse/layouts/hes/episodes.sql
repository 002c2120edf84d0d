-- One row per finished hospital spell, from HES Admitted Patient Care. HES has a row for each consultant's episode:
-- only a spell's last episode has its outcome, and the first says why and how the patient came in.
with dated as (
    -- HES writes 1800-01-01 for an empty date and 1801-01-01 for an invalid one.
    -- Older years have 1600-01-01 and 1582-10-15.
    select
        * exclude (admidate, disdate, epiend),
        if(
            regexp_matches(
                columns('(?i)^(admidate|disdate|epiend)$')::varchar,
                '(?i)^((1800|1801|1600)\W?01\W?01|1582\W?10\W?15'
                || '|0?1\W?(0?1|jan)\W?(1800|1801|1600)|15\W?(10|oct)\W?1582)(\D|$)'
            ),
            null,
            columns('(?i)^(admidate|disdate|epiend)$')
        )
    from apc
),

consultant_episodes as (
    select
        epikey,
        pseudo_hesid,
        procode3,
        tretspef,
        dismeth::varchar as discharge_method,
        disdest::varchar as destination,
        admidate as admitted,
        disdate as discharged,
        epiend as ended,
        try_cast(epiorder as integer) as place,
        -- Discharge method 8 is a patient still in hospital, and 5 a stillbirth.
        coalesce(spelend = 'Y' and coalesce(discharge_method, '9') not in ('5', '8'), false) as ends_spell,
        {
            'place': place,
            'age': startage,
            'sex': sex,
            'method': admimeth::varchar,
            'source': admisorc::varchar,
            'is_general': epitype = '1' and classpat in ('1', '2'),
            -- Day cases, and regular attenders by day or night.
            'is_day_case': classpat in ('2', '3', '4'),
            'principal': diag_4_01,
            'secondary': list_value(*columns('(?i)^diag_4_(0[2-9]|1[0-9]|20)$'))
        } as details
    from dated
    -- An episode that is unfinished at the year's end has no final codes, and comes again in the next year's file.
    where epistat = '3'
),

episodes_of_longer_spells as (
    -- A patient may have two spells at one hospital from one day. The earlier one's episodes all end on that day.
    select
        *,
        dense_rank() over (
            partition by pseudo_hesid, procode3, admitted, if(ends_spell, 0, place)
            order by ended is distinct from admitted, epikey
        ) as spell_of_the_day
    from consultant_episodes
    where not (ends_spell and place is not distinct from 1)
),

earlier_episodes as (
    -- For each place in a spell, the episode that fits it best. The admission method is the same throughout a spell.
    select ending.epikey, earlier.details
    from episodes_of_longer_spells as ending
    inner join episodes_of_longer_spells as earlier using (pseudo_hesid, procode3, admitted)
    where ending.ends_spell and not earlier.ends_spell and coalesce(earlier.place < ending.place, true)
    qualify row_number() over (
        partition by ending.epikey, earlier.place
        order by
            earlier.details.method is distinct from ending.details.method,
            abs(earlier.spell_of_the_day - ending.spell_of_the_day),
            earlier.epikey
    ) = 1
),

openings as (
    select epikey, list(details order by details.place) as episodes
    from earlier_episodes
    group by epikey
),

spells as (
    select consultant_episodes.*, coalesce(episodes[1], details) as arrival, coalesce(episodes[2], details) as later
    from consultant_episodes
    left join openings using (epikey)
    where ends_spell
),

diagnosed_spells as (
    -- As in the SHMI, a symptom (an R code) gives way to the second episode's diagnosis, unless that is one too.
    select
        *,
        arrival.principal like 'R%' and later.place = 2 and regexp_matches(later.principal, '^[A-QS-Z]') as gives_way,
        if(gives_way, later, arrival) as diagnosed
    from spells
)

select
    epikey as episode_id,
    pseudo_hesid as patient_id,
    procode3 as hospital,
    tretspef as specialty,
    admitted,
    coalesce(discharged, ended) as discharged,
    -- Ages 7001 to 7007 are infants.
    case when try_cast(arrival.age as integer) between 7001 and 7007 then '0' else arrival.age end as age,
    case arrival.sex when '1' then 'male' when '2' then 'female' end as sex,
    diagnosed.principal as principal_diagnosis,
    list_filter(diagnosed.secondary, lambda code: code <> '-') as secondary_diagnoses,
    -- Where the discharge method is not known (9) the destination decides: 79 is a death, and 98 and 99 say nothing.
    case
        when discharge_method <> '9' then discharge_method = '4'
        when destination not in ('98', '99') then destination = '79'
    end as died,
    -- 48 to 53, 84 and 87 are other hospitals.
    arrival.method in ('81', '2B') or arrival.source in ('48', '49', '50', '51', '52', '53', '87') as transfer_in,
    destination in ('48', '49', '50', '51', '52', '53', '84', '87') as transfer_out,
    arrival.is_general as acute,
    arrival.is_day_case as day_case,
    arrival.method like '2%' as emergency
from diagnosed_spells
