-- A hospital records under a third as many secondary diagnoses per episode as the others.
with depths as (
    select hospital, sum(episodes)::bigint as episodes, sum(codes) as codes
    from coded_candidates
    group by hospital
),

beside_peers as (
    select *, (sum(codes) over () - codes) / nullif(sum(episodes) over () - episodes, 0) as peer_depth
    from depths
)

select
    hospital as unit,
    episodes as affected,
    format(
        'It records {:.2f} secondary diagnoses per episode, against {:.2f} elsewhere. '
        || 'Its patients will look healthier than they are.',
        codes / episodes, peer_depth
    ) as message
from beside_peers
where hospital is not null and episodes * peer_depth >= 10 and codes < episodes * peer_depth / 3
