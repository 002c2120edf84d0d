-- For each unit, the diagnosis groups that add most to its excess over the compared months, with the least expected
-- events of each. A group is listed only if its excess is at least two, and at least two standard errors. The
-- group `other` is a mixture, so it stays with the rest.
with leading_groups as (
    select
        *,
        observed - expected as gap,
        cases / sum(cases) over (partition by indicator, unit) as share,
        (sum(cases) over (partition by indicator, diagnosis_group) - cases)
        / nullif(sum(cases) over (partition by indicator) - sum(cases) over (partition by indicator, unit), 0)
            as share_elsewhere,
        abs(ln(share / greatest(share_elsewhere, 1e-9))) >= greatest(ln(2), 3 / sqrt(cases)) as is_unusual_share
    from group_outcomes
    qualify
        gap >= 2 * sqrt(greatest(expected, 1)) and diagnosis_group <> 'other'
        and row_number() over (partition by indicator, unit order by gap desc, diagnosis_group asc) <= 8
),

periods as (
    select distinct indicator, from_date, to_date from funnel
),

events as (
    select
        indicator,
        unit,
        case_risks.diagnosis_group,
        min_by(struct_pack(episode_id, expected), (expected, episode_id), 3) as to_pull
    from case_risks
    inner join periods using (indicator)
    where case_risks.diagnosis_group is not null and observed = 1 and discharged between from_date and to_date
    group by all
)

select leading_groups.*, title, to_pull
from leading_groups
inner join diagnosis_groups using (indicator, diagnosis_group)
inner join events using (indicator, unit, diagnosis_group)
order by indicator asc, unit asc, gap desc, diagnosis_group asc
