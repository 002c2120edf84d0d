-- In some six months a hospital records 30% fewer secondary diagnoses per episode than in all the time before, by over
-- six standard errors. The month from which the fall is clearest is named.
with split as (
    select
        hospital,
        month,
        sum(episodes) over earlier as episodes_before,
        sum(episodes) over later as episodes_after,
        sum(codes) over earlier / episodes_before as depth_before,
        sum(codes) over later / episodes_after as depth_after,
        sum(squares) over earlier / episodes_before - depth_before ^ 2 as variance_before
    from coded_candidates
    window
        earlier as (partition by hospital order by month rows between unbounded preceding and 1 preceding),
        later as (partition by hospital order by month range between current row and interval 5 months following)
),

falls as (
    select
        *,
        (depth_before - depth_after)
        / sqrt(greatest(variance_before, depth_before) * (1 / episodes_before + 1 / episodes_after)) as z
    from split
    where depth_before > 0 and depth_after <= 0.7 * depth_before and least(episodes_before, episodes_after) >= 20
)

select
    hospital as unit,
    episodes_after::bigint as affected,
    format(
        'It has recorded far fewer secondary diagnoses since {} ({:.2f} per stay, against {:.2f} before), so its '
        || 'patients look healthier than they are.',
        strftime(month, '%B %Y'), depth_after, depth_before
    ) as message
from falls
where hospital is not null and z > 6
qualify row_number() over (partition by hospital order by z desc, month asc) = 1
