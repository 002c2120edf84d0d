-- Hospitals whose codes cannot be taken at face value.
with icd9 as (
    select episode_key, min(code) as code
    from episode_codes
    where
        code in (
            select code from code_dictionary
            where regexp_full_match(code, '[0-9]{3,5}')
        )
    group by episode_key
),

depths as (
    select hospital, sum(episodes)::bigint as episodes, sum(codes) as codes
    from coded_candidates
    group by hospital
),

beside_peers as (
    select *, (sum(codes) over () - codes) / nullif(sum(episodes) over () - episodes, 0) as peer_depth
    from depths
)

select
    'icd9_codes' as kind,
    null::varchar as indicator,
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

union all

select
    'low_coding' as kind,
    null as indicator,
    hospital as unit,
    episodes as affected,
    format(
        'It records {:.2f} secondary diagnoses per episode, against {:.2f} elsewhere. '
        || 'Its patients will look healthier than they are.',
        codes / episodes, peer_depth
    ) as message
from beside_peers
where hospital is not null and episodes * peer_depth >= 10 and codes < episodes * peer_depth / 3
