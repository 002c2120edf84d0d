-- The cases that each VLAD draws. A long series is cut into stretches, and each keeps its highest and lowest case,
-- so the outline is exact. Every signal, the reset after it and each segment's ends stay. So do the review windows:
-- whole if they are short, and otherwise their starts and the steps of their least expected cases.
with cases as (
    select
        *,
        max(case_number) over (partition by unit) as cases,
        case_number = min(case_number) over (partition by unit, segment) as opens,
        case_number = max(case_number) over (partition by unit, segment) as closes,
        case_number * ($most // 4) // max(case_number) over (partition by unit) as stretch
    from vlad
    where indicator = $indicator and ($units::varchar[] is null or unit in (select unnest($units::varchar[])))
),

windows as (
    select unnest(  -- noqa: AL03
        $windows::struct(unit varchar, direction varchar, from_case bigint, to_case bigint)[], max_depth := 2
    )
),

to_review as (
    select unit, case_number
    from cases
    inner join windows using (unit)
    where cases > $most and case_number between from_case and to_case
    qualify
        count(*) over (partition by unit) <= $most
        or row_number() over (
            partition by unit, direction, from_case
            order by (expected - observed) * if(direction = 'worse', 1, -1), case_number
        ) <= $least_expected
),

landmarks as (
    select unit, unnest([case_number - 1, case_number]) as case_number from to_review
    union
    select unit, unnest([review_from_case, case_number - 1, case_number, case_number + 1]) as case_number
    from signals
    where indicator = $indicator
    union
    select
        unit,
        unnest([arg_min(case_number, (vlad, case_number)), arg_max(case_number, (vlad, case_number))]) as case_number
    from cases
    where cases > $most
    group by unit, stretch
),

drawn as (
    select cases.*
    from cases
    left join landmarks using (unit, case_number)
    where cases <= $most or opens or closes or landmarks.unit is not null
),

limits as (
    select
        unit,
        case_number,
        list((level, round(limit_value::double, 2))) filter (direction = 'worse') as worse,
        list((level, round(limit_value::double, 2))) filter (direction = 'better') as better
    from vlad_limits
    semi join drawn using (indicator, unit, case_number)
    where indicator = $indicator
    group by unit, case_number
)

select
    unit,
    case_number,
    segment,
    opens::integer as opens,
    episode_id::varchar as episode_id,
    discharged::varchar as discharged,
    observed::integer as observed,
    round(expected::double, 4) as expected,
    round(vlad::double, 2) as vlad,
    [pair[2] for pair in list_sort(coalesce(worse, []))] as worse,
    [pair[2] for pair in list_sort(coalesce(better, []))] as better
from drawn
left join limits using (unit, case_number)
order by unit, case_number
