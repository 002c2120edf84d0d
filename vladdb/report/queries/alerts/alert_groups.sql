-- For each active alert on a whole unit, the diagnosis groups that add most to its gap, with the least expected
-- cases of each. A group is listed only if its gap is at least two, and at least two standard errors. The group
-- `other` is a mixture, so it stays with the rest.
with windows as (
    select
        alert_id,
        indicator,
        diagnosis_group,
        count(*) as cases,
        sum(vlad.observed)::bigint as observed,
        sum(vlad.expected::decimal(18, 17))::double as expected,
        if(direction = 'worse', 1, -1) as side,
        min_by(struct_pack(episode_id, expected := vlad.expected), (side * vlad.expected, episode_id), 3)
        filter (where vlad.observed = (direction = 'worse')::integer) as to_pull
    from alerts
    inner join vlad using (indicator, unit)
    inner join models using (indicator, model_id)
    where state = 'active' and case_number between from_case and to_case and diagnosis_group <> 'other'
    group by alert_id, indicator, diagnosis_group, direction
)

select windows.*, windows.observed - windows.expected as gap, title
from windows
inner join diagnosis_groups using (indicator, diagnosis_group)
qualify
    side * gap >= 2 * sqrt(greatest(windows.expected, 1))
    and row_number() over (partition by alert_id order by side * gap desc, title asc) <= 6
order by alert_id asc, side * gap desc, title asc
